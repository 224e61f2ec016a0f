// Decides who reports, and when, if a signal is about to end the program.
//
// A signal may arrive on any thread, and in the middle of the checker's own work. So it is only
// noted, and a timer interrupts the program again until it is caught at a safe point.
#pragma once

#include <atomic>
#include <chrono>

#include "checker/progress.hpp"

namespace gpulearn::checker {

class Ending {
 public:
  explicit Ending(const Progress& progress) : progress_(progress) {}

  static void watch_signals();

  // Whether the caller is the one to report. If another thread is, this waits for it.
  bool begin_report();
  // If a signal has arrived by now, this ends the program with it.
  void end_report();
  // The signal that is ending the program, or 0.
  int signal() const { return signal_; }

  // No block may start to change what another thread is reporting.
  void on(const events::CoreAdded& event) { event.bus.subscribe(*this); }
  void on(const events::BlockBegan& /*event*/) const { wait_for_report(); }
  void on(const events::BlockResumed& /*event*/) const { wait_for_report(); }

 private:
  using Clock = std::chrono::steady_clock;

  static void try_again(const void* context);
  void on_fatal_signal(int number, bool can_resume, const void* context);
  void try_to_report(const void* context);
  bool awaits_place(const void* context);
  void report_and_die(const void* context) const;
  bool is_safe_point() const;
  void wait_for_report() const;

  const Progress& progress_;
  std::atomic<int> signal_{0};
  std::atomic<Clock::time_point> signalled_{Clock::time_point::max()};
  std::atomic<int> tries_without_place_{0};
  std::atomic<platform::ThreadId> reporter_{platform::no_thread};
  std::atomic<bool> reported_{false};
};

}  // namespace gpulearn::checker
