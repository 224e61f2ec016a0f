// What code that gpulearn-cc has rewritten calls. It is included in front of every .cu file.
#pragma once

#include <gpulearn/sim/api/casts.hpp>
#include <gpulearn/sim/api/children.hpp>
#include <gpulearn/sim/api/printf.hpp>
#include <gpulearn/sim/cuda_runtime.hpp>
#include <gpulearn/sim/host_loops.hpp>
#ifdef GPULEARN_SIM_OBSERVED
#include <gpulearn/sim/value_marks.hpp>
#endif

#include <cstddef>
#include <cstdio>
#include <type_traits>

#ifdef GPULEARN_SIM_OBSERVED
#include <gpulearn/sim/api/written.hpp>
#endif

namespace gpulearn::detail::sim {

// Launches that go through a pointer share one copy of this for each type of kernel. It is static,
// or the linker would give checked and fast files the same one.
template <class Call, class... Params>
static void launch_typed(const Config& config, const void* kernel, const char* name, Call call,
                         const Params&... arguments) {
  const auto unwrap = [call](const Held<Params>&... held)
                          GPULEARN_SIM_GLUE { call(held.value...); };
  launch_call(config, kernel, name, unwrap, Held<Params>{arguments}...);
}

// What `kernel<<<config>>>` evaluates to. Calling it with the arguments runs the kernel.
// `Find` is that of chevrons() if the kernel's type is not known, and otherwise std::nullptr_t.
template <class Call, class Find, class... Params>
struct Launcher {
  template <class... Args>
  static constexpr bool goes_by_name =
      !std::is_null_pointer_v<Find> || sizeof...(Args) != sizeof...(Params);

  // If the kernel's type is known, the arguments convert once, on the host, as they do with nvcc.
  template <bool Known = std::is_null_pointer_v<Find>, std::enable_if_t<Known, int> = 0>
  void operator()(Params... arguments) const {
    using Kernel = void (*)(Params...);
    if constexpr (has_own_copying<Params...>) {
      launch_bytes(config, reinterpret_cast<Kernel>(const_cast<void*>(kernel)), name, true,
                   arguments...);
    } else if constexpr (observed || !std::is_empty_v<Call>) {
      // The name may be a host variable that holds the kernel, which an observed thread must not
      // read. Or it may be gone when the launch runs, as a child or in a graph.
      launch_typed<Kernel, Params...>(
          config, kernel, name, reinterpret_cast<Kernel>(const_cast<void*>(kernel)), arguments...);
    } else {
      launch_typed<Call, Params...>(config, kernel, name, call, arguments...);
    }
  }

  // Otherwise, or with default arguments, the call by name decides.
  template <class... Args,
            std::enable_if_t<goes_by_name<Args...> && !has_own_copying<Args...>, int> = 0>
  void operator()(Args... arguments) const {
    launch_call(config, kernel, name, call, arguments...);
  }

  // A call by name would copy such arguments in each thread, so that is the last resort.
  template <
      class... Args,
      std::enable_if_t<goes_by_name<Args...> && has_own_copying<std::decay_t<Args>...>, int> = 0>
  void operator()(Args&&... arguments) const {
    [[maybe_unused]] const auto guessed =
        guess_kernel<0, std::decay_t<Args>...>(find, std::index_sequence_for<Args...>{});
    if constexpr (std::is_null_pointer_v<decltype(guessed)>) {
      launch_held(config, kernel, name, call, hold<std::decay_t<Args>>(arguments, false)...);
    } else {
      launch_converted(config, guessed, name, std::forward<Args>(arguments)...);
    }
  }

  Config config;
  const void* kernel;
  const char* name;
  Call call;
  Find find;
};

struct Probe {
  template <class... Params>
  auto operator()(void (*kernel)(Params...)) const {
    return kernel;
  }
};

template <class Call, class... Params>
Launcher<Call, std::nullptr_t, Params...> typed_launcher(void (*kernel)(Params...), Call call,
                                                         const char* name, const Config& config) {
  return {config, address_of(kernel), name, call, nullptr};
}

// For a kernel given by name. `find(Probe{})` compiles only if the name means one function.
template <class Find, class Call>
auto chevrons(Find find, Call call, const char* name, const Config& config) {
  if constexpr (std::is_invocable_v<Find, Probe>) {
    return typed_launcher(find(Probe{}), call, name, config);
  } else {
    return Launcher<Call, Find>{config, nullptr, name, call, find};
  }
}

// For a kernel given by any other expression.
template <class... Params>
auto chevrons(void (*kernel)(Params...), const char* name, const Config& config) {
  return typed_launcher(kernel, kernel, name, config);
}

template <class Call, class... Params>
void announce_typed([[maybe_unused]] void (*kernel)(Params...), [[maybe_unused]] Call call) {
  if constexpr (!has_own_copying<Params...>) {
    static const Call by_name = call;
    Announced<Params...>::kernel = kernel;
    Announced<Params...>::launch = [](const Config& config, const Params&... arguments) {
      return launch_call(config, address_of(Announced<Params...>::kernel), nullptr, by_name,
                         arguments...);
    };
  }
}

// Runs before `gpulearn::launch(kernel, ...)`, with the same two lambdas as chevrons. If `call`
// has captured something, the name is a variable that hides the kernel.
template <class Find, class Call>
void announce([[maybe_unused]] Find find, [[maybe_unused]] Call call) {
  if constexpr (std::is_invocable_v<Find, Probe> && std::is_empty_v<Call>)
    announce_typed(find(Probe{}), call);
}

inline void enter_kernel(Site site = {}) {
  if (!in_kernel()) reject_program(called_without_launch, site);
}

inline void launch_bounds(long long max_threads, long long /*min_blocks*/ = 0) {
  if (threadIdx.x == 0) check_launch_bounds(max_threads);
}

constexpr long long max_threads_of(long long max_threads, long long /*min_blocks*/ = 0) {
  return max_threads;
}

// `Params` choose among overloads. Gives null if they cannot.
template <class... Params, class Find>
auto find_kernel([[maybe_unused]] Find find) {
  if constexpr (std::is_invocable_v<Find, Probe>) {
    return find(Probe{});
  } else if constexpr (std::is_invocable_v<Find, ProbeFor<Params...>>) {
    return find(ProbeFor<Params...>{});
  } else {
    return static_cast<void (*)()>(nullptr);
  }
}

template <class... Params>
bool declare_parameters([[maybe_unused]] void (*kernel)(Params...)) {
  if constexpr (((std::is_object_v<Params> && std::is_copy_constructible_v<Params>)&&...)) {
    const Starter start = [](const Config& config, const void* untyped, void** arguments) {
      return launch_with(config, reinterpret_cast<void (*)(Params...)>(const_cast<void*>(untyped)),
                         arguments, std::index_sequence_for<Params...>{});
    };
    return kernel != nullptr && declare_starter(address_of(kernel), start);
  }
  return false;
}

// Stands for a device function, by a hash of its name.
template <unsigned Hash>
struct Helper {
  static const void* address() {
    static char key;
    return &key;
  }
};

// A function only has to mention one of these. It is then initialised before main.
template <class Kernel, long long MaxThreads>
inline const bool bounds_declared = declare_launch_bounds(Kernel::address(), MaxThreads);
template <class Function, int Part, std::size_t Bytes>
inline const bool shared_declared = declare_shared(Function::address(), Part, Bytes);
template <class Kernel>
inline const bool starter_declared = declare_parameters(Kernel::find());
template <class Caller, class Callee>
inline const bool call_declared = declare_call(Caller::address(), Callee::address());

// `seen` is the last launch in which this core met the declaration.
template <std::size_t Bytes>
void use_shared(unsigned long long& seen, const char* file = __builtin_FILE(),
                int line = __builtin_LINE()) {
  static_assert(Bytes <= default_shared_limit,
                "gpulearn: nvcc allows 48 KiB of __shared__ arrays, so use a smaller tile");
  // Observed, each of these two reads would be a call of its own.
  if (observed || seen != running_launch) count_shared_bytes(seen, Bytes, file, line);
}

// Inlined, or the linker would give checked and fast files the same one.
template <class Reference>
[[gnu::always_inline]] inline Reference dynamic_shared(const char* name, Site site = {}) {
  using Array = std::remove_reference_t<Reference>;
  return *static_cast<Array*>(observed
                                  ? observed_shared(nullptr, 0, name, element_of<Array>(), site)
                                  : dynamic_shared_memory());
}

// Observed, a __shared__ variable is a reference to memory that has space around it.
// `declaration` is the same on every core.
template <class T>
[[gnu::noinline]] T& place_shared(T& storage, const void* declaration, const char* name,
                                  Site site = {}) {
  return *static_cast<T*>(
      observed_shared(declaration, sizeof storage, name, element_of<T>(), site));
}

template <class T>
bool declare_variable(T& variable, Space space, const char* name, Site site = {}) {
  declare_symbol(address_of_variable(variable), sizeof variable, space, name, element_of<T>(),
                 site);
  if (std::is_const_v<T>) declare_read_only(address_of_variable(variable));
  return true;
}

template <class T>
bool declare_extern(T& variable, Space space, const char* name, Site site = {}) {
  return declare_extern_symbol(address_of_variable(variable), sizeof variable, space, name,
                               element_of<T>(), site);
}

// Of a variable template.
struct Declaration {
  Space space;
  const char* name;
  Site site;
};

template <auto& Instance, const Declaration& Of>
inline const bool instance_declared = declare_variable(Instance, Of.space, Of.name, Of.site);

// Whether the arguments of a function of <cmath> are numbers, but not of one floating-point type.
template <class First, class... Rest>
std::bool_constant<(std::is_arithmetic_v<First> && ... && std::is_arithmetic_v<Rest>)&&!(
    std::is_floating_point_v<First> && ... && std::is_same_v<First, Rest>)>
mixes_types(First, Rest...);
char nvcc_refuses(std::false_type);
[[deprecated(
    "nvcc refuses this call in device code: cast each argument to float, or each to double, as in "
    "sqrt(float(n))")]] char nvcc_refuses(std::true_type);

// `cudaMalloc(Naming("a", &a).slot, bytes)` names the new buffer when the call has returned.
template <class Slot>
struct Naming {
  Naming(const char* text, Slot where) : name(text), slot(where) {}
  Naming(const Naming&) = delete;
  Naming& operator=(const Naming&) = delete;
  ~Naming() {
    if constexpr (std::is_pointer_v<std::remove_pointer_t<Slot>>) label_buffer(slot, {name});
  }

  const char* name;
  Slot slot;
};

#ifdef GPULEARN_SIM_OBSERVED
// Calls `visit(name, find)` for each name that a member of the user's structs has. `find` takes a
// pointer to a struct, and compiles if that struct has the name. The rewriter defines this.
template <class Visit>
void try_member_names(Visit visit);

template <class T>
void list_pointers_in(const T& value, const char* path, PointerList& list) {
  [[maybe_unused]] char longer[256];
  if constexpr (std::is_pointer_v<T> || is_view<T>) {
    list.add(path, describe_argument(value).pointer);
  } else if constexpr (std::is_array_v<T> && !std::is_arithmetic_v<std::remove_all_extents_t<T>>) {
    for (std::size_t i = 0; i != std::extent_v<T>; ++i) {
      if (std::snprintf(longer, sizeof longer, "%s[%zu]", path, i) > 0)
        list_pointers_in(value[i], longer, list);
    }
  } else if constexpr (std::is_class_v<T>) {
    try_member_names([&]([[maybe_unused]] const char* name, [[maybe_unused]] auto find) {
      if constexpr (std::is_invocable_v<decltype(find), T*>) {
        if constexpr (std::is_member_object_pointer_v<std::invoke_result_t<decltype(find), T*>>) {
          if (std::snprintf(longer, sizeof longer, "%s.%s", path, name) > 0)
            list_pointers_in(value.*find(static_cast<T*>(nullptr)), longer, list);
        }
      }
    });
  }
}

template <class T>
void list_pointers(const void* object, PointerList& list) {
  list_pointers_in(*static_cast<const T*>(object), "", list);
}
#else
inline const bool unobserved_file_declared = declare_unobserved_file();
#endif

inline clock_t device_clock() {
  return in_kernel() ? static_cast<clock_t>(nanoseconds()) : clock();
}

// The rewriter turns a kernel's `new T` into `new (DeviceHeap{}) T`.
struct DeviceHeap {};

}  // namespace gpulearn::detail::sim

inline void* operator new(std::size_t bytes, gpulearn::detail::sim::DeviceHeap /*heap*/) noexcept {
  return gpulearn::detail::sim::device_malloc(bytes);
}
inline void* operator new[](std::size_t bytes,
                            gpulearn::detail::sim::DeviceHeap /*heap*/) noexcept {
  return gpulearn::detail::sim::device_malloc(bytes);
}
