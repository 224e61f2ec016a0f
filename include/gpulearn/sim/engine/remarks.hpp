// Facts that change nothing in the engine, and are only passed on to the observer.
#pragma once

#include <gpulearn/sim/api/written.hpp>
#include <gpulearn/sim/engine/state.hpp>

namespace gpulearn::detail::sim {

GPULEARN_SIM_API Watch::Watch(Written::Role role, Written::Spelling spelling, long long call,
                              const Operand& to, const Operand& from,
                              unsigned long long exact_product, const Measure& measure,
                              const char* file, int line)
    : call_{role, spelling, to, from, measure, exact_product, call, {file, line}} {
  call_.outer = written_call;
  written_call = &call_;
}

GPULEARN_SIM_API Watch::~Watch() { written_call = call_.outer; }

GPULEARN_SIM_API void Watch::note_real(double value) {
  call_.is_real = true;
  call_.real = value;
  note_whole(0);
}

GPULEARN_SIM_API void Watch::note_whole(long long value) {
  call_.is_passed = true;
  call_.whole = value;
  const bool is_empty = call_.spelling == Written::Spelling::swapped ||
                        (value == 0 && call_.role <= Written::Role::transfer);
  if (!is_empty) return;
  // The observer would hear nothing else of a call whose size is 0.
  const LockedDevice device;
  tell(events::CallIsEmpty{});
}

GPULEARN_SIM_API void declare_rows(const void* address, std::size_t width, std::size_t pitch) {
  const LockedDevice device;
  tell(events::RowsDeclared{address, width, pitch});
}

}  // namespace gpulearn::detail::sim
