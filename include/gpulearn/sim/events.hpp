// All that an observer may know of the engine. The checker is one.
//
// The engine tells it of everything that happens, as typed events. Host events come one at a time.
// Blocks run in batches, several at once, with the same outcome as one after another: see Batch.
#pragma once

#include <gpulearn/sim/api/bits.hpp>
#include <gpulearn/sim/api/copies.hpp>
#include <gpulearn/sim/api/device_facts.hpp>
#include <gpulearn/sim/api/library_call.hpp>
#include <gpulearn/sim/api/written.hpp>
#include <gpulearn/sim/engine.hpp>
#include <gpulearn/sim/one_of.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gpulearn::detail::sim {

// The call of the API that is in progress, as far as it helps to explain a refusal.
struct Call {
  enum class Kind { other, allocate, release, copy, launch };
  enum class Reason {
    other,
    null_pointer,
    no_room,
    past_symbol,
    bad_pitch,
    bad_layer,
    no_graph,
    empty_launch,
    grid_too_large,
    block_too_large,
    not_resident,
    too_much_shared,
    heap_in_use
  };
  Kind kind = Kind::other;
  const void* to = nullptr;  // Also the pointer to release.
  const void* from = nullptr;
  std::size_t bytes = 0;
  Space space = Space::pageable;
  cudaMemcpyKind direction = cudaMemcpyDefault;
  Reason reason = Reason::other;  // Why it was refused.
  bool about_source = false;      // That reason is about `from`, and not `to`.
  std::size_t room = 0;           // The bytes that are there, if they are too few.
  const char* cure = nullptr;     // If only the engine knows it.
};

// A variable, or registered host memory.
struct Existing {
  const void* address;
  std::size_t bytes;
  Space space;
  const char* name = nullptr;
  Element element{};
  Site site{nullptr, 0};
};

// Why a GPU does not print what a kernel's printf asks for.
struct FormatFault {
  enum class Problem { unsupported, too_few_arguments, too_many_arguments, wrong_type };
  Problem problem;
  std::string_view conversion;  // Such as "%5d".
  std::size_t argument;         // Counted from 0, after the format.
};

// Consecutive blocks that one core runs. A batch has the *turn* once all earlier ones have ended.
// In company it may run ahead of its turn, if the observer can undo all that it does there.
class Batch {
 public:
  // Each of these two may find the batch cancelled. Then it does not return: the batch is undone,
  // and its blocks run again later.
  virtual void take_turn() = 0;
  // Also cancels every later batch, and waits until they are undone.
  virtual void run_alone() = 0;
  // Ends the launch without a fault, because it cannot safely go on. It does not return.
  virtual void stop_launch() = 0;

  std::uint64_t blocks = 0;
  bool has_company = false;
  std::atomic<bool> is_first{false};      // take_turn() would not have to wait.
  std::atomic<bool> is_cancelled{false};  // take_turn() should be called soon.

 protected:
  ~Batch() = default;
};

// What the engine or one of its libraries finds wrong by itself.
enum class Mistake {
  failed_call,
  risky_launch,  // It goes on.
  bad_launch,
  host_pointer,
  device_pointer,
  dead_handle,
  misaligned,
  out_of_bounds,
  divergence,
  fragment,  // Of wmma.
};

namespace events {

// ---- Memory
struct Adopted {
  Existing memory;
};
struct Labelled {
  const void* address;
  Label label;
  const volatile void* slot = nullptr;  // Where the program keeps that address.
};
struct RowsDeclared {
  const void* address;
  std::size_t width, pitch;
};
// The call at `written_call` is about to be made, with a size of 0.
struct CallIsEmpty {};
// The allocation at `address` is a CUDA array.
struct ArrayDeclared {
  const void* address;
  std::size_t texel_bytes;
};
struct SubscriptListed {
  Subscript subscript;
};
struct SymbolAddressTaken {
  const void* address;
};
struct Released {
  const void* address;
  Queue queue;
};
struct Transferred {
  Place to;
  const Place* from;  // Null for a memset.
  Box box;
  Queue queue;
  const char* name = nullptr;  // For a write that is no memset.
};
struct LibraryCalled {
  const LibraryCall* call;
};

// ---- The device
struct Refused {
  cudaError_t code;
  const char* why;
  const Call* call;
};
// By the host or by a kernel.
struct MistakeMade {
  Mistake mistake;
  const char* problem;
  const char* cure;
  Site site{nullptr, 0};         // It may have no file.
  const void* memory = nullptr;  // That the mistake is about.
};
struct DeviceReset {};
struct OutputNeverAwaited {};
struct ProgramRejected {};

// ---- Streams and CUDA's events
struct StreamCreated {
  cudaStream_t stream;
  unsigned flags;
};
struct StreamDestroyed {
  cudaStream_t stream;
};
struct EventRecorded {
  cudaEvent_t event;
  cudaStream_t stream;
};
struct EventTimed {
  cudaEvent_t event;
};
struct StreamWaited {
  cudaStream_t stream;
  cudaEvent_t event;
};
struct HostWaitedForStream {
  cudaStream_t stream;
};
struct HostWaitedForEvent {
  cudaEvent_t event;
};
struct HostWaitedForDevice {};
struct CallbackBegan {
  cudaStream_t stream;
};
struct CallbackEnded {};

// ---- Graphs. Between GraphBegan and GraphEnded, the nodes come as work in streams, and the edges
// as waits for events.
struct GraphBegan {};
struct NodeBegan {
  Site site;  // Of the call that made the node. It has no file for a host function.
  bool was_captured;
};
struct GraphEnded {};
// A graph keeps a buffer's address, to allocate it at each launch, or gives that up.
struct AddressKept {
  const void* address;
  bool is_kept;
};
// A new buffer, or one whose address is kept.
struct AllocatedInStream {
  const void* address;
  cudaStream_t stream;
};
struct CaptureFailed {
  enum class Problem {
    host_waited,
    memory_changed,
    default_stream_used,
    default_stream_captured,
    callback_added,
    graph_launched,
    event_only_captured,
    event_from_outside,
    merged,
    not_joined,
    begun_twice,
    never_begun,
    ended_in_other_stream,
    ended_in_other_thread
  };
  cudaError_t code;
  Problem problem;
  Site began;  // These two have no file if there is no such place.
  Site work;   // That was not joined.
};

// ---- Launches
struct LaunchBegan {
  const Launch* launch;
  int resident_blocks = 0;  // On one multiprocessor. It is given only if times are estimated.
};
// Only for a kernel that gpulearn-cc has rewritten for checking.
struct KernelEntered {
  const char* parameters;  // Their names, with commas between them.
};
struct LaunchEnded {
  bool completed;
};

// ---- Batches. These and all below come on the core that runs the batch.
// They begin one at a time, in the order of their blocks.
struct BatchBegan {
  Batch* batch;
};
struct TurnTaken {};
struct CompanyLeft {};
struct BatchEnded {};
struct BatchUndone {};

// ---- Blocks
struct BlockBegan {
  std::uint64_t number;
};
// It is alone, and lets other blocks run because it waits for one of them.
struct BlockSuspended {};
struct BlockResumed {};
struct BlockEnded {};

// ---- A kernel's threads
// Only for the first thread at a barrier, the last, and any that waits at another place.
struct BarrierReached {
  Site site;
};
struct BarrierReleased {
  int arrived;
};
// It comes in the last block to arrive. All others are suspended.
struct GridBarrierReleased {};
// With cooperative_groups::memcpy_async.
struct GroupCopyBegan {};
struct TexelRead {
  const void* address;
  std::size_t bytes;
  const void* instruction;
};
struct WarpMet {
  unsigned warp;
  unsigned group;
  const WarpRequest* const* requests;  // An entry for each lane of `group`.
  Site site;
};
struct BadMask {
  const char* problem;
  Site site;
};
struct TileMisaligned {
  TilePlace place;
  Site site;
};
struct BadSpanIndex {
  const SpanFault* fault;
};
struct Printed {
  const PrintfCall* call;
  const FormatFault* fault;  // Null if there is none.
  std::size_t buffer_bytes;  // What a GPU would have for all of the launch's calls.
};
struct AtomicUsed {
  const void* address;
  std::size_t bytes;
  Atomic kind;
  const void* instruction;
};
// The running function names types such as float4.
struct VectorTypesUsed {
  unsigned sizes;  // In bytes, or-ed.
};
struct Fenced {
  bool whole_device;
};

using Event = OneOf<
    // The host's calls.
    Adopted, Labelled, SymbolAddressTaken, RowsDeclared, ArrayDeclared, AllocatedInStream, Released,
    Transferred, CallIsEmpty, LibraryCalled, Refused, DeviceReset, OutputNeverAwaited,
    ProgramRejected,
    // Streams and graphs.
    StreamCreated, StreamDestroyed, EventRecorded, EventTimed, StreamWaited, HostWaitedForStream,
    HostWaitedForEvent, HostWaitedForDevice, CallbackBegan, CallbackEnded, GraphBegan, NodeBegan,
    GraphEnded, AddressKept, CaptureFailed,
    // Launches and their blocks.
    LaunchBegan, KernelEntered, LaunchEnded, BatchBegan, TurnTaken, CompanyLeft, BatchEnded,
    BatchUndone, BlockBegan, BlockSuspended, BlockResumed, BlockEnded,
    // Threads.
    BarrierReached, BarrierReleased, GridBarrierReleased, WarpMet, BadMask, BadSpanIndex,
    SubscriptListed, AtomicUsed, VectorTypesUsed, Fenced, Printed, GroupCopyBegan, TexelRead,
    MistakeMade, TileMisaligned>;

}  // namespace events

// The engine calls it inside an Unobserved.
class Observer {
 public:
  virtual void on(const events::Event& event) = 0;

  // The observer supplies all memory, so that it can keep space around each buffer.
  virtual char* allocate(std::size_t bytes, Space space) = 0;
  virtual void* allocate_in_kernel(std::size_t bytes) = 0;
  // Each core asks for a copy of its own. The address stands for the declaration, and is null for
  // dynamic shared memory.
  virtual void* place_shared(const Existing& variable) = 0;
  // A kernel makes a launch, which will begin later. Gives the place of that call.
  virtual Site place_child(const Launch& child) = 0;
  // The bytes of ordinary host memory that start here, or SIZE_MAX if that is not known.
  virtual std::size_t host_room(const void* address) = 0;
  // The place in the program's own code that has called the runtime.
  virtual Site caller() = 0;
  // If the calling thread is at `site` inside a library such as CUB, where the user called that.
  virtual Site users_site(Site site) = 0;
  // These two are called only if it `estimates` the times of some GPU.
  virtual void describe(cudaDeviceProp& properties) = 0;
  virtual double estimated_ms(cudaEvent_t start, cudaEvent_t stop) = 0;

  bool estimates = false;
  bool may_call_libraries = false;  // The running kernel, which is the user's.

 protected:
  ~Observer() = default;
};

inline Observer* observer = nullptr;

struct Unobserved {
  Unobserved() { ++unobserved_depth; }
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved() { --unobserved_depth; }
};

// Above zero while this thread is in a call of the API.
inline thread_local int device_locks = 0;

// Keeps other host threads, and so all events, away while it is locked.
struct DeviceMutex {
  GPULEARN_SIM_API void lock();
  GPULEARN_SIM_API bool try_lock();
  GPULEARN_SIM_API void unlock();
};

// Whether a kernel's fault makes every later call fail.
GPULEARN_SIM_API bool device_has_failed();

}  // namespace gpulearn::detail::sim
