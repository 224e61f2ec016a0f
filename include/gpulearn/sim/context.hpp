// Switching between fibers: the stacks on which a block's threads wait for each other.
//
// x86-64 and AArch64 switch in a few instructions. Other processors, and any build that defines
// GPULEARN_SIM_UCONTEXT, use POSIX ucontext, which is hundreds of times slower.
#pragma once

#include <cstddef>

#if !defined(GPULEARN_SIM_UCONTEXT) && !defined(__x86_64__) && !defined(__aarch64__)
#define GPULEARN_SIM_UCONTEXT 1
#endif
#ifdef GPULEARN_SIM_UCONTEXT
#include <ucontext.h>
#endif

#if defined(__SANITIZE_ADDRESS__)
#define GPULEARN_SIM_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GPULEARN_SIM_ASAN 1
#endif
#endif
#ifdef GPULEARN_SIM_ASAN
#include <sanitizer/asan_interface.h>
#endif

// A note for an unwinder. A signal's handler may start one halfway between two stacks, and it must
// find no caller there.
#if defined(__ELF__) && defined(__GCC_HAVE_DWARF2_CFI_ASM)
#define GPULEARN_SIM_UNWIND(directives) directives "\n"
#else
#define GPULEARN_SIM_UNWIND(directives)
#endif

namespace gpulearn::detail::sim {

// Where a suspended fiber goes on. The assembly below knows the order of the members.
struct Context {
#ifdef GPULEARN_SIM_UCONTEXT
  ucontext_t saved;
#else
  void* stack_pointer = nullptr;
  void* frame_pointer = nullptr;
  void* resume_at = nullptr;
#ifdef __x86_64__
  void* kept_registers[2] = {};
#endif
#endif
#ifdef GPULEARN_SIM_ASAN
  const void* stack = nullptr;
  std::size_t stack_bytes = 0;
#endif
};

// The scheduler's decision: suspend `from`, and run `to`.
struct Handover {
  Context* from;
  Context* to;
};

// The assembly declares every other register clobbered, so the compiler saves just the live ones.
// On x86-64 it keeps a few itself, so that a loop around a barrier need not touch its stack.
// It is inlined and ends in a jump, because a `ret` to another call site is always mispredicted.
[[gnu::always_inline]] inline void swap_registers(Context* from, Context* to) {
#if defined(GPULEARN_SIM_UCONTEXT)
  swapcontext(&from->saved, &to->saved);
#elif defined(__x86_64__)
  asm volatile(
      "leaq 1f(%%rip), %%rcx\n\t"
      "movq %%rsp, 0(%0)\n\t"
      "movq %%rbp, 8(%0)\n\t"
      "movq %%rcx, 16(%0)\n\t"
      "movq %%rbx, 24(%0)\n\t"
      "movq %%r12, 32(%0)\n\t"
      GPULEARN_SIM_UNWIND(".cfi_remember_state; .cfi_undefined rip")
      "movq 24(%1), %%rbx\n\t"
      "movq 32(%1), %%r12\n\t"
      "movq 0(%1), %%rsp\n\t"
      "movq 8(%1), %%rbp\n\t"
      "jmpq *16(%1)\n\t"
      GPULEARN_SIM_UNWIND(".cfi_restore_state")
      "1:"
      : "+a"(from), "+d"(to)
      :
      : "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r13", "r14", "r15",  //
        "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
#ifdef __AVX512F__
        "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",
        "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5",
        "k6", "k7",
#endif
        "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc", "memory");
#else
  register Context* x0 asm("x0") = from;
  register Context* x1 asm("x1") = to;
  asm volatile(
      "adr x16, 1f\n\t"
      "mov x17, sp\n\t"
      "stp x17, x29, [x0]\n\t"
      "str x16, [x0, #16]\n\t"
      GPULEARN_SIM_UNWIND(".cfi_remember_state; .cfi_undefined x30")
      "ldp x17, x29, [x1]\n\t"
      "ldr x16, [x1, #16]\n\t"
      "mov sp, x17\n\t"
      "mov x30, xzr\n\t"  // A new fiber has no caller: its backtrace ends here.
      "br x16\n\t"
      GPULEARN_SIM_UNWIND(".cfi_restore_state")
      "1: hint #36"  // `bti j`, where branch targets are checked.
      : "+r"(x0), "+r"(x1)
      :
      : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
        "x16", "x17",
#if !defined(__APPLE__) && !defined(__ANDROID__)  // These reserve x18.
        "x18",
#endif
        "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30",  //
        "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13",
        "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26",
        "v27", "v28", "v29", "v30", "v31",
#ifdef __ARM_FEATURE_SVE
        "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12", "p13",
        "p14", "p15",
#endif
        "cc", "memory");
#endif
}

#undef GPULEARN_SIM_UNWIND

// A block's stacks do not fit in the nearest cache, so fetch one a little before its turn.
// Unless it is inlined at once, g++ takes it for a function that does nothing, and drops the call.
[[gnu::always_inline]] inline void prefetch_stack([[maybe_unused]] const Context& context) {
#ifndef GPULEARN_SIM_UCONTEXT
  __builtin_prefetch(static_cast<const char*>(context.stack_pointer) - 16);
  __builtin_prefetch(static_cast<const char*>(context.stack_pointer) + 48);
#endif
}

// Returns when another fiber hands over to this one.
[[gnu::always_inline]] inline void switch_fibers(Handover handover) {
#ifdef GPULEARN_SIM_ASAN
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, handover.to->stack, handover.to->stack_bytes);
  swap_registers(handover.from, handover.to);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#else
  swap_registers(handover.from, handover.to);
#endif
}

// The scheduler may choose the fiber that is running already.
[[gnu::always_inline]] inline void hand_over(Handover handover) {
  if (handover.from != handover.to) switch_fibers(handover);
}

}  // namespace gpulearn::detail::sim
