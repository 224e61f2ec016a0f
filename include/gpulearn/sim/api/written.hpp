// What the source says of a call, and its values no longer do: that 8 was `sizeof` of a pointer, or
// that a void* was a float*. In a checked build, gpulearn-cc passes that on to the observer.
#pragma once

#include <gpulearn/sim/engine.hpp>

#include <cstddef>
#include <type_traits>

namespace gpulearn::detail::sim {

// There is one for each C++ type, whatever its const and its array bounds.
struct Type {
  enum class Sort { unknown, integer, floating, pointer, container, other };

  // Its values lie elsewhere.
  bool is_indirect() const { return sort == Sort::pointer || sort == Sort::container; }

  Sort sort = Sort::unknown;
  Element (*describe)() = nullptr;
  const Type* inner = nullptr;  // What a pointer, or a container such as std::vector, leads to.
  bool is_unsigned = false;
};

// What a pointer leads to. It has no type if that is not known.
struct Target {
  const Type* type = nullptr;
  std::size_t bytes = 0;  // With all its array bounds.
};

// One of a call's pointers, without its casts.
struct Operand {
  enum class Form {
    value,
    variable,  // `&name`
    member,    // `&name.member`, or `&member` in its class.
    symbol,    // The variable of cudaMemcpyToSymbol or cudaMemcpyFromSymbol.
  };

  Target target{};
  Form form = Form::value;
  Target row{};       // For `rows[0]`, `&rows[0][0]` and `rows[0].data()`, it is `rows[0]`.
  int parameter = 0;  // Which pointer parameter of the calling function it is, from 1.
};

// A `sizeof` that is a factor of a size.
struct Measure {
  Target pointee{};  // It has no type unless a pointer is measured.
  const char* operand = "";
  bool is_type = false;  // As in sizeof(float*), and not sizeof(p).
  Site site{nullptr, 0};
};

// One argument of a call, and the pointers that go with it.
struct Written {
  enum class Role {
    allocation,  // A size. `to` is the address of the new pointer.
    transfer,    // The size of a copy or a memset.
    wrapper,     // A size for a function of the program, which hands it on to one of those.
    fill_value,  // A memset's.
    release,     // What is freed, if it starts with `&`.
  };
  enum class Spelling {
    other,
    parameter,  // Just a parameter of the calling function.
    decimal,
    bit_pattern,  // Hexadecimal, binary or a character, or a name for one of those.
    swapped,      // A memset's value, in front of a size of 0.
  };

  Role role;
  Spelling spelling;
  Operand to, from;
  Measure measure;
  unsigned long long exact_product;  // Of its factors, in 64 bits; 0 if it is not known.
  long long call;                    // It is the same for two arguments of one call.
  Site site{};

  // The argument's value, before it converts to the parameter's type.
  bool is_passed = false;
  long long whole = 0;
  double real = 0;
  bool is_real = false;
  const Written* outer = nullptr;
};

// The innermost of the calls that this host thread is making.
inline thread_local const Written* written_call = nullptr;
// The object whose destructor this host thread is running.
inline thread_local const void* destroyed_object = nullptr;

inline constexpr Measure no_measure{};

// `cudaMalloc(&p, Watch(...).pass(bytes))`. It lasts until the call has returned.
// The engine fills in the Written: in the program, each store would be a check to compile.
class Watch {
 public:
  GPULEARN_SIM_API Watch(Written::Role role, Written::Spelling spelling, long long call,
                         const Operand& to, const Operand& from,
                         unsigned long long exact_product = 0, const Measure& measure = no_measure,
                         const char* file = __builtin_FILE(), int line = __builtin_LINE());
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  GPULEARN_SIM_API ~Watch();

  template <class Value, std::enable_if_t<std::is_scalar_v<Value>, int> = 0>
  Value pass(Value value) {
    if constexpr (std::is_floating_point_v<Value>) {
      note_real(static_cast<double>(value));
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      note_whole(static_cast<long long>(value));
    } else {
      note_whole(0);
    }
    return value;
  }

  template <class Object, std::enable_if_t<!std::is_scalar_v<std::decay_t<Object>>, int> = 0>
  Object&& pass(Object&& object) {
    return static_cast<Object&&>(object);
  }

 private:
  GPULEARN_SIM_API void note_real(double value);
  GPULEARN_SIM_API void note_whole(long long value);

  Written call_;
};

// The first variable of a destructor.
class Destroying {
 public:
  explicit Destroying(const void* object) : outer_(destroyed_object) {
    if (outer_ == nullptr) destroyed_object = object;
  }
  Destroying(const Destroying&) = delete;
  Destroying& operator=(const Destroying&) = delete;
  ~Destroying() { destroyed_object = outer_; }

 private:
  const void* outer_;
};

// ---- How rewritten code fills in a Written

template <class T, class = void>
inline constexpr bool is_container = false;
template <class T>
inline constexpr bool is_container<
    T, std::void_t<typename T::value_type, typename T::allocator_type, typename T::iterator>> =
    true;

template <class T>
struct TypeOf {
  static const Type type;
};

template <class T>
constexpr const Type* type_of() {
  return &TypeOf<std::remove_cv_t<std::remove_all_extents_t<T>>>::type;
}

template <class T>
constexpr Type make_type() {
  using Sort = Type::Sort;
  if constexpr (std::is_pointer_v<T>) {
    return {Sort::pointer, element_of<T>, type_of<std::remove_pointer_t<T>>()};
  } else if constexpr (!has_size<T>) {
    return {Sort::unknown, element_of<T>};
  } else if constexpr (is_container<T>) {
    return {Sort::container, element_of<T>, type_of<typename T::value_type>()};
  } else {
    return {std::is_integral_v<T>         ? Sort::integer
            : std::is_floating_point_v<T> ? Sort::floating
                                          : Sort::other,
            element_of<T>, nullptr, std::is_unsigned_v<T>};
  }
}

template <class T>
const Type TypeOf<T>::type = make_type<T>();

// These are overloads, and used as `decltype(target_of(p))`, because an array of variable
// length cannot be a template's argument.
template <class T>
struct Known {
  static constexpr Target get() {
    if constexpr (has_size<T>) {
      return {type_of<T>(), sizeof(T)};  // NOLINT(bugprone-sizeof-expression)
    } else {
      return {type_of<T>()};
    }
  }
};
struct Unknown {
  static constexpr Target get() { return {}; }
};

template <class T>
Known<T> target_of(T* pointer);
Unknown target_of(const volatile void* pointer);
template <class T, std::enable_if_t<!std::is_pointer_v<T> && !std::is_array_v<T>, int> = 0>
Unknown target_of(const T& other);

template <class Pointee = Unknown, Operand::Form Form = Operand::Form::value, class Row = Unknown,
          int Parameter = 0>
inline constexpr Operand operand{Pointee::get(), Form, Row::get(), Parameter};

// It is given a pointer to what `sizeof` measures.
template <class T>
Known<T> pointee_of(T* const volatile* measured);
Unknown pointee_of(const volatile void* measured);

inline Measure either(const Measure& first, const Measure& second) {
  return first.pointee.type != nullptr ? first : second;
}

// 0 for anything but a whole number. A constant goes by value, since it may have no address.
template <class T, std::enable_if_t<std::is_scalar_v<T>, int> = 0>
constexpr unsigned long long factor([[maybe_unused]] T value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<unsigned long long>(value);
  } else {
    return 0;
  }
}
template <class T, std::enable_if_t<!std::is_scalar_v<std::decay_t<T>>, int> = 0>
constexpr unsigned long long factor(const T& /*other*/) {
  return 0;
}

}  // namespace gpulearn::detail::sim
