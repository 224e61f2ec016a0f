// What the API headers ask of the engine. The definitions are in engine/.
#pragma once

#include <gpulearn/sim/api/errors.hpp>
#include <gpulearn/sim/api/types.hpp>
#include <gpulearn/sim/api/vector_types.hpp>
#include <gpulearn/sim/context.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef GPULEARN_SIM_LIBRARY
#define GPULEARN_SIM_API
#define GPULEARN_SIM_RARE
#define GPULEARN_SIM_RARE_BODY
#else
#define GPULEARN_SIM_API inline
// To declare and to define a rarely used call. As a template it is compiled only where it is used.
#define GPULEARN_SIM_RARE template <class = void>
#define GPULEARN_SIM_RARE_BODY template <class>
#endif

GPULEARN_SIM_API const char* cudaGetErrorName(cudaError_t error);
GPULEARN_SIM_API const char* cudaGetErrorString(cudaError_t error);

namespace gpulearn::detail::sim {

// A place in the program. As a last parameter, `Site site = {}` holds the caller's.
struct Site {
  constexpr Site(const char* file_name = __builtin_FILE(), int line_number = __builtin_LINE(),
                 int place_on_line = 0)
      : file(file_name), line(line_number), place(place_on_line) {}
  const char* file;
  int line;
  // Tells apart the barriers of one line. With it the whole second word is stored at once, and
  // reloads without a stall.
  int place;
};

// Whether this source file is built for an observer to see its every access.
#ifdef GPULEARN_SIM_OBSERVED
constexpr bool observed = true;
#else
constexpr bool observed = false;
#endif

// The type of an array's elements. `signature` names it after "T = ", as compilers spell that.
struct Element {
  std::size_t bytes = 0;
  const char* signature = nullptr;
  std::size_t alignment = 0;
};

template <class T>
Element describe_type() {
  return {sizeof(T), __PRETTY_FUNCTION__, alignof(T)};
}

template <class T, class = void>
inline constexpr bool has_size = false;
template <class T>
inline constexpr bool
    has_size<T, std::void_t<std::enable_if_t<std::is_object_v<T>>, decltype(sizeof(T))>> = true;

template <class Array>
Element element_of() {
  using T = std::remove_cv_t<std::remove_all_extents_t<Array>>;
  if constexpr (has_size<T>) {
    return describe_type<T>();
  } else {
    return {};
  }
}

// ---- The device (engine/device.hpp)

// What cudaGetLastError will return.
inline thread_local cudaError_t last_error = cudaSuccess;

// Records that a call failed, and returns `code`. `why` says what was wrong with it.
GPULEARN_SIM_API cudaError_t refuse(cudaError_t code, const char* why);
inline cudaError_t refuse_flags() {
  return refuse(cudaErrorInvalidValue, "its flags are not ones that this call takes");
}
// cudaSuccess, or the fault of an earlier kernel, which every later call returns.
GPULEARN_SIM_API cudaError_t device_status();
GPULEARN_SIM_API std::size_t total_memory();
GPULEARN_SIM_API std::size_t free_memory();
GPULEARN_SIM_API std::size_t& limit(cudaLimit which);
GPULEARN_SIM_API cudaError_t set_limit(cudaLimit which, std::size_t value);
GPULEARN_SIM_API cudaError_t reset_device();
// Says, once for each `told`, that a time of observed host code means nothing.
GPULEARN_SIM_API void note_slow_host(bool& told);

// ---- Memory (engine/memory.hpp)

// Only a declaration says `constant`. The engine treats it as any other symbol.
enum class Space { pageable, pinned, registered, device, managed, symbol, constant };

// `layers` of `rows` of `width` bytes.
struct Box {
  std::size_t width;
  std::size_t rows = 1;
  std::size_t layers = 1;
};

// Where a Box lies. The pitches are the bytes from one row, and one layer, to the next.
struct Place {
  const void* address;
  std::size_t pitch = 0;
  std::size_t layer_pitch = 0;
  cudaPos at{};  // In its 3-D array. The address includes this.
};

// The stream that work goes to, and whether the host waits for it.
struct Queue {
  cudaStream_t stream = nullptr;
  bool waits = true;
  bool is_in_graph = false;  // Then the host never waits, whatever memory it uses.
};

enum class Direction { to_symbol, from_symbol };

GPULEARN_SIM_API cudaError_t allocate(void** pointer, std::size_t bytes, Space space);
GPULEARN_SIM_API cudaError_t allocate_async(void** pointer, std::size_t bytes, cudaStream_t stream);
GPULEARN_SIM_API cudaError_t allocate_pinned(void** pointer, std::size_t bytes, unsigned flags);
// `space` is Space::device for cudaFree, and otherwise the one space that the call may free.
GPULEARN_SIM_API cudaError_t release(void* pointer, Space space, Queue queue = {});
// What reports call a buffer. They leave out bookkeeping, which is the library's own.
struct Label {
  const char* name;
  bool is_bookkeeping = false;
};
// `slot` is where the program keeps the buffer's address.
GPULEARN_SIM_API void label_buffer(const volatile void* slot, Label label);
// The allocation at `address` has rows of `width` bytes, which start `pitch` bytes apart.
GPULEARN_SIM_API void declare_rows(const void* address, std::size_t width, std::size_t pitch);
GPULEARN_SIM_API cudaError_t register_host(void* pointer, std::size_t bytes);
GPULEARN_SIM_API Space space_of(const void* pointer);
GPULEARN_SIM_API cudaError_t copy(Place to, Place from, Box box, cudaMemcpyKind kind, Queue queue);
// engine/arrays.hpp sets this when it allocates a CUDA array.
inline cudaError_t (*copy_with_array)(const cudaMemcpy3DParms& copy, Queue queue) = nullptr;
GPULEARN_SIM_API cudaError_t fill(Place to, int byte, Box box, Queue queue);

// A __device__, __constant__ or __managed__ variable. The rewriter declares each one. Without the
// rewriter nothing tells them from host variables, and any variable is taken for a symbol.
struct Symbol {
  const void* address;
  std::size_t bytes;
  bool declared;
};
GPULEARN_SIM_API bool declare_symbol(const volatile void* address, std::size_t bytes, Space space,
                                     const char* name, Element element, Site site);
// For an `extern` variable, which kernels may read and copies cannot name, unless a file defines
// it.
GPULEARN_SIM_API bool declare_extern_symbol(const volatile void* address, std::size_t bytes,
                                            Space space, const char* name, Element element,
                                            Site site);
// A copy may change a const variable too, which the linker has put in read-only memory.
GPULEARN_SIM_API void declare_read_only(const volatile void* address);
GPULEARN_SIM_API cudaError_t find_symbol(Symbol symbol, void** address, std::size_t* bytes);
GPULEARN_SIM_API cudaError_t copy_symbol(Direction direction, Symbol symbol, std::size_t offset,
                                         const void* other, std::size_t bytes, cudaMemcpyKind kind,
                                         Queue queue);

// ---- Streams and events (engine/streams.hpp)

// Whether any file was built with `--default-stream per-thread`, and any without it.
inline bool has_per_thread_files = false;
inline bool has_legacy_files = false;

struct HostCall {
  cudaHostFn_t function;
  void* data;
  bool is_callback = false;  // From cudaStreamAddCallback, which a graph cannot hold.
};

GPULEARN_SIM_API cudaError_t create_stream(cudaStream_t* stream, unsigned flags);
GPULEARN_SIM_API cudaError_t destroy_stream(cudaStream_t stream);
GPULEARN_SIM_API cudaError_t wait_for_stream(cudaStream_t stream);
GPULEARN_SIM_API cudaError_t wait_for_device();
GPULEARN_SIM_API cudaError_t call_on_host(cudaStream_t stream, HostCall call);
GPULEARN_SIM_API cudaError_t create_event(cudaEvent_t* event, unsigned flags);
GPULEARN_SIM_API cudaError_t destroy_event(cudaEvent_t event);
GPULEARN_SIM_API cudaError_t record_event(cudaEvent_t event, cudaStream_t stream,
                                          bool is_external = false);
GPULEARN_SIM_API cudaError_t wait_for_event(cudaEvent_t event);
GPULEARN_SIM_API cudaError_t stream_waits_for_event(cudaStream_t stream, cudaEvent_t event,
                                                    bool is_external = false);
GPULEARN_SIM_API bool times_are_estimates();
GPULEARN_SIM_API cudaError_t elapsed_ms(float* ms, cudaEvent_t start, cudaEvent_t stop);

// ---- Launches (engine/launches.hpp)

// What goes between <<< and >>>.
struct Config {
  Config(dim3 grid, dim3 block, std::size_t shared = 0, cudaStream_t on = nullptr)
      : blocks(grid), threads(block), shared_bytes(shared), stream(on) {}
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes;
  cudaStream_t stream;
  bool is_cooperative = false;  // All its blocks must run at the same time.
};

// Hears of each pointer inside a struct. Its path is like ".x" or ".parts[1].x".
class PointerList {
 public:
  virtual void add(const char* path, const volatile void* pointer) = 0;

 protected:
  ~PointerList() = default;
};

// A kernel argument that is a pointer, a view with data(), an integer or a struct.
struct Argument {
  const volatile void* pointer = nullptr;
  Element element{};
  long long number = 0;
  long long row_length = 0;      // Of a view that has a shape().
  const void* object = nullptr;  // A struct, which lasts as long as the launch.
  void (*list_pointers)(const void* object, PointerList& list) = nullptr;
  // The copy of a struct that the launch made on the host, if it has a destructor to run.
  const void* host_copy = nullptr;
  std::size_t host_copy_bytes = 0;
};

// What a graph copies, to keep a launch. For a kernel, that is the body and then each argument.
// A library may give any values, and a function that does its work with their copies.
using Relauncher = cudaError_t (*)(const Config& config, const void* kernel, const char* name,
                                   void* const* values);
struct Recipe {
  Relauncher relaunch;  // Null for a kernel.
  const void* const* values;
  const std::size_t* sizes;  // A 0 ends them.
};

struct Launch {
  Config config;
  const void* kernel;                // Null for an overloaded or deduced kernel.
  const char* name;                  // As the launch spells it; null if it is not known.
  void (*run_threads)(const void*);  // Runs threads of the current block, given `body`.
  void (*run_thread)(const void*);   // Runs just the one at threadIdx.
  const void* body;
  std::size_t body_bytes;
  bool observed = false;
  const Argument* arguments = nullptr;  // Only if it is observed.
  std::size_t argument_count = 0;
  Site site_in_parent{nullptr, 0};  // Of an observed launch that a kernel made.
  Recipe recipe{};
};

GPULEARN_SIM_API cudaError_t run(const Launch& launch);
// What gpulearn-cc knows of kernels and the functions that they call. `part` tells apart a
// function's __shared__ declarations. Each returns a value, so that it can initialise a static.
GPULEARN_SIM_API bool declare_launch_bounds(const void* kernel, long long max_threads);
GPULEARN_SIM_API bool declare_shared(const void* function, int part, std::size_t bytes);
GPULEARN_SIM_API bool declare_call(const void* caller, const void* callee);
GPULEARN_SIM_API bool declare_unobserved_file();
GPULEARN_SIM_API cudaFuncAttributes attributes_of(const void* kernel);
GPULEARN_SIM_API cudaError_t allow_shared_bytes(const void* kernel, int bytes);
// How many blocks of a kernel one multiprocessor holds at a time.
GPULEARN_SIM_API int resident_blocks(const void* kernel, int threads,
                                     std::size_t dynamic_shared_bytes);
// Starts a kernel whose type a cast to void* has lost.
using Starter = cudaError_t (*)(const Config& config, const void* kernel, void** arguments);
GPULEARN_SIM_API bool declare_starter(const void* kernel, Starter starter);
GPULEARN_SIM_API cudaError_t launch_untyped(const Config& config, const void* kernel,
                                            void** arguments);

// ---- A kernel's printf (engine/printing.hpp)

inline constexpr std::size_t max_printf_arguments = 32;

// An argument that follows the format.
struct PrintfValue {
  enum class Type : unsigned char { integer, unsigned_integer, real, string, pointer, object };
  Type type;
  unsigned bytes;
  std::uint64_t bits;
};

struct PrintfCall {
  const char* pattern;
  const PrintfValue* values;
  std::size_t count;
  unsigned position;  // Later code has higher positions.
  Site site;
};

#if defined(GPULEARN_SIM_LIBRARY) || defined(GPULEARN_SIM_REWRITE)
GPULEARN_SIM_API int device_printf(const PrintfCall& call);
GPULEARN_SIM_API int host_printf(const char* pattern, ...);
// These say where the thread is among the loops and calls that lead to a printf.
GPULEARN_SIM_API void enter_print_scope(unsigned position);
GPULEARN_SIM_API void next_print_pass();
GPULEARN_SIM_API void leave_print_scope();
#endif

// ---- Inside a kernel (engine/kernel_calls.hpp)

// Which launch this core is running, counted from 1; 0 in host code.
inline thread_local std::uint64_t running_launch = 0;
// Set once the block's threads run as fibers. Until then they are the passes of a plain loop.
inline thread_local bool block_has_fibers = false;
// Counts for this core: atomics that changed memory, and steps that a spinning thread would take.
inline thread_local unsigned changing_atomics = 0;
inline thread_local unsigned possible_spins = 0;
// A thread may have taken a lock, or seen a flag, since this core's last printf.
inline thread_local bool may_have_waited = false;

// Above zero while the engine or the observer works on a thread's behalf. What they touch then is
// not the program's doing.
inline thread_local int unobserved_depth = 0;

inline bool in_kernel() { return running_launch != 0; }

// A thread's place in the queue of those that are ready to run. All that a barrier needs lies in
// one cache line, so that a whole block's turns stay in the nearest cache.
struct Turn {
  Context context;
  Turn* next = nullptr;
  uint3 index{};
  unsigned rank = 0;
  const char* stack_top = nullptr;
};

inline Turn no_turn;

// At most barriers a thread only has to pass the core on to the next in the queue. It does that
// inline, and the scheduler later sees from this how far the core has been passed.
inline thread_local Turn* current_turn = &no_turn;

// What an atomic function does with the old value.
enum class Atomic : unsigned char {
  none,
  counts,     // atomicAdd, atomicSub, atomicInc, atomicDec and atomicXor
  selects,    // atomicMin, atomicMax, atomicAnd and atomicOr
  compares,   // atomicCAS
  exchanges,  // atomicExch
};

enum class WarpOp : unsigned char { sync, shuffle, ballot, match, converge };

// One lane's part in a warp operation.
struct WarpRequest {
  WarpOp op;
  unsigned mask;
  std::uint64_t value;
  unsigned source_lane;
  bool is_wmma = false;
};

// The memory that a warp loads a wmma fragment from, or stores one to.
struct TilePlace {
  const void* start;
  unsigned stride;  // In elements.
  std::size_t element_bytes;
  bool is_input;
  bool has_pairs;  // Each lane's elements lie in memory as pairs.
  bool is_observed;
};

// While a thread does that, this is running_launch.
inline thread_local std::uint64_t tile_access_launch = 0;
inline bool in_tile_access() { return in_kernel() && tile_access_launch == running_launch; }

struct BarrierResult {
  int arrived;
  int votes;
};

// Suspends the calling thread: pass the result to hand_over().
GPULEARN_SIM_API Handover arrive_at_barrier(bool vote, Site site);
GPULEARN_SIM_API BarrierResult vote_at_barrier(bool vote, Site site);
GPULEARN_SIM_API void sync_grid(Site site);
GPULEARN_SIM_API std::uint64_t meet_warp(WarpRequest request, Site site);
// For a thread that is waiting for memory to change: lets the others of its block run.
GPULEARN_SIM_API void let_others_run();
// Ends the calling thread, as if its kernel had returned.
[[noreturn]] GPULEARN_SIM_API void exit_thread();

GPULEARN_SIM_API void* dynamic_shared_memory();
GPULEARN_SIM_API void count_shared_bytes(unsigned long long& seen, std::size_t bytes,
                                         const char* file, int line);
GPULEARN_SIM_API void check_launch_bounds(long long max_threads);
GPULEARN_SIM_API long long nanoseconds();
[[noreturn]] GPULEARN_SIM_API void trap();

// A bad index into `data`, in the library's words.
struct SpanFault {
  const void* data;
  const char* problem;
  const char* cure;
  Site site;
  long long index = 0;  // From `data`, if it is one element that was asked for.
  bool has_index = false;
};

// Fails the launch. The message is printed like a kernel's printf,
// unless there is an observer or the host listens for it.
[[noreturn]] GPULEARN_SIM_API void trap_bad_index(const SpanFault& fault);
GPULEARN_SIM_API void listen_for_bad_index(bool on);
// The message that was not printed, or "". It lasts until this host thread's next call.
GPULEARN_SIM_API const char* take_bad_index();
// What observed code calls, so that the observer hears of it.
GPULEARN_SIM_API void enter_observed_kernel(const char* parameters, const char* file, int line);
GPULEARN_SIM_API Handover arrive_at_observed_barrier(const char* file, int line, int place);
GPULEARN_SIM_API void wait_at_observed_barrier(const char* file, int line, int place);
GPULEARN_SIM_API void observe_atomic(const void* address, std::size_t bytes, Atomic kind);
GPULEARN_SIM_API void observe_group_copy();
GPULEARN_SIM_API void observe_fence(bool whole_device);
GPULEARN_SIM_API void* observed_shared(const void* declaration, std::size_t bytes, const char* name,
                                       Element element, Site site);
// A place where a __shared__ array is indexed. A list of them ends with one that has no file.
struct Subscript {
  const char* file;
  int line;
  int column;
  const char* array;
  int declared_on_line;
};
GPULEARN_SIM_API bool observe_subscripts(const Subscript* list);
GPULEARN_SIM_API void observe_vector_types(unsigned sizes);
GPULEARN_SIM_API void* device_malloc(std::size_t bytes);

inline constexpr const char* called_without_launch =
    "this kernel was called without a launch: add <<<blocks, threads>>> to the call";
// Ends the program for something that nvcc would not have compiled.
[[noreturn]] GPULEARN_SIM_API void reject_program(const char* problem, Site site);

}  // namespace gpulearn::detail::sim
