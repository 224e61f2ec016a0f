// Follows frame pointers, on x86-64 and AArch64. Checked code keeps them, and so does most of
// the engine and the checker. Other code may leave anything in that register, so no address is read
// on trust. A signal can arrive in such code, and the compiler's unwinder finds the way out of it.
#include "instrument/calls.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <cerrno>
#include <cstddef>

namespace gpulearn::checker {
namespace {

using StackWord = std::uintptr_t;

class StackReader {
 public:
  // `readable` is an address that is known to be so, or 0.
  explicit StackReader(StackWord readable) : page_(readable / page_bytes) {}

  // Gives 0 if the word cannot be read.
  StackWord at(StackWord address) {
    if (address < page_bytes || address % sizeof(StackWord) != 0) return 0;
    if (address / page_bytes != page_ && !can_read(address)) return 0;
    page_ = address / page_bytes;
    return *reinterpret_cast<const volatile StackWord*>(address);
  }

  // Linux reads the signal mask before it refuses the unknown operation, and so changes nothing.
  static bool can_read(StackWord address) {
    const int earlier_error = errno;
    syscall(SYS_rt_sigprocmask, -1, address, nullptr, sizeof(StackWord));
    const bool was_read = errno == EINVAL;
    errno = earlier_error;
    return was_read;
  }

 private:
  static constexpr StackWord page_bytes = 4096;  // Or a multiple of it.

  StackWord page_;
};

struct Registers {
  StackWord instruction, stack;
};

#if defined(__x86_64__)

StackWord without_signature(StackWord address) { return address; }

constexpr int frame_register = 6;  // As DWARF numbers them.

Registers registers_in(const mcontext_t& context) {
  return {static_cast<StackWord>(context.gregs[REG_RIP]),
          static_cast<StackWord>(context.gregs[REG_RSP])};
}

#elif defined(__aarch64__)

// With -mbranch-protection, a saved return address has a signature in its top bits.
StackWord without_signature(StackWord address) {
  register StackWord x30 asm("x30") = address;
  asm("hint #7" : "+r"(x30));  // `xpaclri`, where there is such an instruction.
  return x30;
}

constexpr int frame_register = 29;

Registers registers_in(const mcontext_t& context) { return {context.pc, context.sp}; }

#else
#error "The checker needs x86-64 or AArch64"
#endif

class CallList {
 public:
  const Calls& calls() const { return calls_; }
  bool is_full() const { return size_ == calls_.size(); }

  void add(StackWord instruction) {
    if (instruction != 0 && !is_full()) calls_[size_++] = instruction;
  }
  void add_caller(StackWord return_address) {
    if (return_address != 0) add(without_signature(return_address) - 1);
  }

  // A frame starts with its caller's frame pointer, and then its return address.
  void add_frames(StackWord frame, StackReader reader) {
    while (!is_full()) {
      const StackWord outer = reader.at(frame);
      add_caller(reader.at(frame + sizeof frame));
      if (outer <= frame) break;
      frame = outer;
    }
  }

 private:
  Calls calls_{};
  std::size_t size_ = 0;
};

// The unwinder trusts the stack, which the program may have overrun. An overrun damages only outer
// calls, so the unwinder goes no further than the innermost of the user's.
struct Unwinding {
  static _Unwind_Reason_Code step(_Unwind_Context* context, void* self) {
    return static_cast<Unwinding*>(self)->goes_past(context) ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

  bool goes_past(_Unwind_Context* context) {
    int was_interrupted = 0;
    const StackWord address = _Unwind_GetIPInfo(context, &was_interrupted);
    is_in_handler &= was_interrupted == 0 || address != interrupted;
    if (is_in_handler || address == 0) return is_in_handler;
    const StackWord instruction = was_interrupted != 0 ? address : address - 1;
    list.add(instruction);
    if (!is_users(instruction)) return !list.is_full();
    list.add_frames(_Unwind_GetGR(context, frame_register), StackReader(0));
    return false;
  }

  const IsUsers& is_users;
  StackWord interrupted;
  bool is_in_handler = true;
  CallList list{};
};

}  // namespace

[[gnu::noinline]] Calls calls_here() {
  const auto frame = reinterpret_cast<StackWord>(__builtin_frame_address(0));
  CallList list;
  list.add_frames(frame, StackReader(frame));
  return list.calls();
}

std::size_t overflowed_stack_bytes(const void* signal_context) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  const StackWord stack =
      registers_in(static_cast<const ucontext_t*>(signal_context)->uc_mcontext).stack;
  // A function may probe a little below the stack pointer, or move that far in one step.
  constexpr StackWord probed = 4096;
  constexpr StackWord largest_frame = StackWord{1} << 36;
  if (reinterpret_cast<StackWord>(lowest) + probed - stack > largest_frame) return 0;
  // The program's arguments and environment have taken a little of it.
  constexpr std::size_t step = 256 << 10;
  return (bytes + step - 1) / step * step;
}

Calls interrupted_calls(const void* signal_context, const IsUsers& is_users) {
  const StackWord instruction =
      registers_in(static_cast<const ucontext_t*>(signal_context)->uc_mcontext).instruction;
  Unwinding unwinding{is_users, instruction};
  // The program may have jumped to nowhere.
  if (instruction != 0 && StackReader::can_read(instruction))
    _Unwind_Backtrace(Unwinding::step, &unwinding);
  return unwinding.list.calls();
}

}  // namespace gpulearn::checker
