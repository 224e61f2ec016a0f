// Signals, as POSIX and Linux have them.
#include <poll.h>
#include <pthread.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <utility>

#include "instrument/platform.hpp"

namespace gpulearn::checker::platform {
namespace {

using Action = struct sigaction;

// The code that causes one of these cannot go on.
constexpr int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
// With the real-time signals, these are all the others that end a process and can be caught.
constexpr int requests[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGPIPE, SIGALRM, SIGUSR1,
                            SIGUSR2, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR};
// Programs hardly use it, and a debugger lets it pass.
constexpr int visit_signal = SIGURG;

// A handler has no argument that could carry these.
struct Handlers {
  void (*fatal)(int signal, bool can_resume, const void* context) = nullptr;
  std::atomic<Visit> visit{nullptr};
  std::atomic<Visit> alarm{nullptr};
  Action earlier[NSIG] = {};
} handlers;

sigset_t blocked_in_handlers() {
  sigset_t set;
  sigfillset(&set);
  for (const int crash : crashes) {
    if (crash != SIGABRT) sigdelset(&set, crash);  // abort() unblocks that itself.
  }
  return set;
}

Action install(int signal, void (*handler)(int, siginfo_t*, void*), int flags = 0) {
  Action action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | flags;
  action.sa_mask = blocked_in_handlers();
  Action earlier{};
  sigaction(signal, &action, &earlier);
  return earlier;
}

template <bool CanResume>
void on_signal(int signal, siginfo_t* info, void* context) {
  const int error = errno;
  // The engine's handler passes crashes on to this one, and blocks nothing.
  const sigset_t blocked = blocked_in_handlers();
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  handlers.fatal(signal, CanResume || info->si_code == SI_USER, context);
  errno = error;
}

void on_call(int signal, siginfo_t* /*info*/, void* context) {
  const int error = errno;
  (signal == visit_signal ? handlers.visit : handlers.alarm).load()(context);
  errno = error;
}

void unblock(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

// A stack that has overflowed has no room for a handler.
void provide_signal_stack() {
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  stack.ss_size = std::size_t{256} << 10;
  stack.ss_sp = reserve_pages(stack.ss_size);
  stack.ss_flags = 0;
  if (stack.ss_sp != nullptr) sigaltstack(&stack, nullptr);
}

}  // namespace

void catch_fatal_signals(void (*handler)(int, bool, const void*)) {
  handlers.fatal = handler;
  provide_signal_stack();
  for (const int signal : crashes) {
    sigaction(signal, nullptr, &handlers.earlier[signal]);
    if (handlers.earlier[signal].sa_handler != SIG_IGN) install(signal, on_signal<false>);
  }
  const auto catch_if_fatal = [](int signal) {
    Action present{};
    if (sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_DFL)
      install(signal, on_signal<true>);
  };
  for (const int signal : requests) catch_if_fatal(signal);
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) catch_if_fatal(signal);
}

void guard_last_work() {
  for (const int signal : crashes) install(signal, on_signal<false>);
  unblock(SIGALRM);
}

void die_of(int signal) {
  sigaction(signal, &handlers.earlier[signal], nullptr);
  unblock(signal);
  raise(signal);
  std::signal(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);  // The first process of a container is spared by its own signals.
}

ThreadId this_thread() { return static_cast<ThreadId>(pthread_self()); }

void interrupt(ThreadId thread, Visit visit) {
  handlers.visit = visit;
  install(visit_signal, on_call, SA_RESTART);
  pthread_kill(static_cast<pthread_t>(thread), visit_signal);
}

void interrupt_after(int milliseconds, Visit visit) {
  handlers.alarm = visit;
  install(SIGALRM, on_call, SA_RESTART);
  itimerval timer{};
  timer.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000L};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void refuse_signals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

void flush_output_without_waiting() {
  if (ftrylockfile(stdout) != 0) return;
  pollfd output{STDOUT_FILENO, POLLOUT, 0};
  if (poll(&output, 1, 100) == 1) std::fflush(stdout);
  funlockfile(stdout);
}

void without_write_signals(const std::function<void()>& write) {
  const auto ignore = [](int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {};
  const Action for_pipes = install(SIGPIPE, ignore);
  const Action for_files = install(SIGXFSZ, ignore);
  write();
  sigaction(SIGPIPE, &for_pipes, nullptr);
  sigaction(SIGXFSZ, &for_files, nullptr);
}

}  // namespace gpulearn::checker::platform
