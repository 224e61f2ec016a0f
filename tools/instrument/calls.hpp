// The chain of calls that led to an instruction. Each platform has its own way to find it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace gpulearn::checker {

// An address inside each calling instruction: the innermost first, and then zeros. Thrust's
// calls are dozens deep.
using Calls = std::array<std::uintptr_t, 80>;

// Works on any stack, a fiber's too. The first is the call of this function.
Calls calls_here();

// Whether an instruction is in the user's own checked code, which always keeps a frame pointer.
using IsUsers = std::function<bool(std::uintptr_t instruction)>;
// For a signal's handler, given its third argument: the interrupted instruction, and its callers.
// Between two fibers' stacks there are no callers.
Calls interrupted_calls(const void* signal_context, const IsUsers& is_users);
// The size of the calling thread's stack, if the interrupted code had used it up. Otherwise 0.
std::size_t overflowed_stack_bytes(const void* signal_context);

}  // namespace gpulearn::checker
