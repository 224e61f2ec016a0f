// A trap becomes the signal that Linux would have sent, and the page's Stop button SIGINT.
#include "instrument/wasm/signals.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "instrument/platform.hpp"
#include "instrument/sites.hpp"
#include "instrument/wasm/host.hpp"
#include "instrument/wasm/layout.hpp"
#include "instrument/wasm/posix.hpp"
#include "instrument/wasm/threads.hpp"

namespace gpulearn::checker {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

struct sigaction actions[NSIG];
void (*fatal_handler)(int signal, bool can_resume, const void* context) = nullptr;
platform::Visit alarm_visit = nullptr;
constexpr Clock::time_point no_time{};
Clock::time_point alarm_time = no_time;
bool was_interrupted = false;

void deliver(int signal, std::size_t overflowed_bytes = 0, Address address = 0) {
  wasm::Interruption context{wasm::innermost_frame, overflowed_bytes};
  siginfo_t info{bytes_at(address)};
  if (actions[signal].sa_sigaction == nullptr) platform::die_of(signal);
  actions[signal].sa_sigaction(signal, &info, &context);
}

// There is no debugger here, so this gives the last place that the program has noted.
void say_where(const char* words, const void* context) {
  Sites sites;
  sites.add(wasm::program_sites);
  const detail::sim::Site site = sites.first_of(sites.calls_of(context));
  std::fflush(stdout);
  if (site.file != nullptr)
    std::fprintf(stderr, "%s:%d: note: %s\n", site.file + 1, site.line, words);
}

// The engine has taken a kernel's crashes by now. The checker itself explains an overflow, and
// names a kernel that is stopped.
void on_signal(int signal, siginfo_t* /*info*/, void* context) {
  if (!detail::sim::in_kernel() && overflowed_stack_bytes(context) == 0 && signal != SIGABRT) {
    const detail::sim::Unobserved unobserved;
    say_where(signal == SIGINT ? "the program was still running here"
                               : "the program crashed here, or soon after",
              context);
  }
  fatal_handler(signal, signal == SIGINT, context);
}

}  // namespace

void wasm::pause_for_signals(double milliseconds) {
  if (host::pause(milliseconds) && !std::exchange(was_interrupted, true)) deliver(SIGINT);
  if (alarm_visit == nullptr || Clock::now() < alarm_time) return;
  const Interruption context{innermost_frame, 0};
  std::exchange(alarm_visit, nullptr)(&context);
}

namespace platform {

void catch_fatal_signals(void (*handler)(int, bool, const void*)) {
  fatal_handler = handler;
  actions[SIGINT] = {on_signal, SA_SIGINFO};
  guard_last_work();
}

void guard_last_work() {
  for (const int signal : crashes) actions[signal] = {on_signal, SA_SIGINFO};
}

void die_of(int signal) {
  std::fflush(stdout);
  std::_Exit(128 + signal);
}

void use_null_page(Address address) {
  deliver(SIGSEGV, 0, address);
  die_of(SIGSEGV);
}

ThreadId this_thread() { return wasm::running_thread(); }

// Threads take turns, so the alarm comes to that one soon enough.
void interrupt(ThreadId /*thread*/, Visit /*visit*/) {}

void interrupt_after(int milliseconds, Visit visit) {
  alarm_visit = visit;
  alarm_time = Clock::now() + std::chrono::milliseconds(milliseconds);
}

void refuse_signals() {}

void flush_output_without_waiting() { std::fflush(stdout); }

void without_write_signals(const std::function<void()>& write) { write(); }

}  // namespace platform

extern "C" {

int sigaction(int signal, const struct sigaction* action, struct sigaction* earlier) {
  if (earlier != nullptr) *earlier = actions[signal];
  if (action != nullptr) actions[signal] = *action;
  return 0;
}

void abort() {
  deliver(SIGABRT);
  platform::die_of(SIGABRT);
}

// JavaScript calls this on a new stack. `browser_stack_bytes` is 0 unless that one has overflowed.
[[clang::export_name("trapped")]] void gpulearn_trapped(int signal,
                                                        std::size_t browser_stack_bytes) {
  const wasm::StackBounds stack = std::exchange(wasm::running_stack, {0, SIZE_MAX});
  const std::size_t overflowed =
      std::exchange(wasm::stack_has_overflowed, false) ? stack.bytes : browser_stack_bytes;
  // The engine knows an overflow by an address just below the stack.
  overflowed != 0 ? deliver(SIGSEGV, overflowed, stack.lowest - 1) : deliver(signal);
  platform::die_of(signal);
}

}  // extern "C"

}  // namespace gpulearn::checker
