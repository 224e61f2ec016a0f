// Keeps and follows the program's chain of frames.
#include "instrument/calls.hpp"

#include "instrument/address.hpp"
#include "instrument/wasm/frames.hpp"
#include "instrument/wasm/signals.hpp"

namespace gpulearn::checker {
namespace {

Calls calls_from(const wasm::Frame* frame) {
  Calls calls{};
  // The program may have overwritten its frames.
  const Address end_of_memory = __builtin_wasm_memory_size(0) << 16;
  for (Address& call : calls) {
    if (frame == nullptr || address_of(frame) > end_of_memory - sizeof *frame) break;
    call = address_of(frame->site);
    frame = frame->caller;
  }
  return calls;
}

constexpr int steps_between_pauses = 1 << 14;
int steps_left = steps_between_pauses;

}  // namespace

Calls calls_here() { return calls_from(wasm::innermost_frame); }

Calls interrupted_calls(const void* signal_context, const IsUsers& /*is_users*/) {
  return calls_from(static_cast<const wasm::Interruption*>(signal_context)->frame);
}

std::size_t overflowed_stack_bytes(const void* signal_context) {
  return static_cast<const wasm::Interruption*>(signal_context)->overflowed_stack_bytes;
}

extern "C" {

// Each pass of a loop calls this, so that an endless one can be stopped.
void gpulearn_step() {
  if (--steps_left > 0) return;
  steps_left = steps_between_pauses;
  wasm::pause_for_signals(0);
}

// The first thing that a function does. It gives the caller's frame.
wasm::Frame* gpulearn_enter(wasm::Frame* frame, const void* site) {
  static wasm::Frame spare;
  const bool fits =
      address_of(wasm::stack_pointer()) - wasm::running_stack.lowest <= wasm::running_stack.bytes;
  if (!fits) frame = &spare;
  wasm::Frame* const caller = wasm::innermost_frame;
  *frame = {site, caller};
  wasm::innermost_frame = frame;
  if (!fits) {
    wasm::stack_has_overflowed = true;
    __builtin_trap();
  }
  gpulearn_step();
  return caller;
}

}  // extern "C"

}  // namespace gpulearn::checker
