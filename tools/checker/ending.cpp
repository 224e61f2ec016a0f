#include "checker/ending.hpp"

#include <thread>

#include "checker/checker.hpp"
#include "instrument/private_heap.hpp"

namespace gpulearn::checker {

using namespace std::chrono_literals;
using platform::no_thread;

void Ending::watch_signals() {
  platform::catch_fatal_signals([](int number, bool can_resume, const void* context) {
    Checker::instance->ending().on_fatal_signal(number, can_resume, context);
  });
}

void Ending::try_again(const void* context) { Checker::instance->ending().try_to_report(context); }

void Ending::on_fatal_signal(int number, bool can_resume, const void* context) {
  if (int none = 0; signal_.compare_exchange_strong(none, number)) signalled_ = Clock::now();
  if (can_resume) return try_to_report(context);
  platform::interrupt_after(1000, try_again);
  report_and_die(context);
  platform::die_of(signal_);  // It was the report that crashed.
}

void Ending::try_to_report(const void* context) {
  constexpr auto patience_for_safe_point = 3s;
  constexpr auto patience_for_report = 20s;  // A crash may have left a lock held.
  const auto waited = Clock::now() - signalled_.load();
  if (reported_ || waited > patience_for_report) platform::die_of(signal_);
  const bool is_due = reporter_ == no_thread &&
                      (is_safe_point() || waited > patience_for_safe_point) &&
                      !awaits_place(context);
  platform::interrupt_after(is_due || reporter_ != no_thread ? 1000 : 1, try_again);
  if (is_due) return report_and_die(context);
  const platform::ThreadId leader = progress_.leader().thread;
  if (reporter_ == no_thread && leader != no_thread && leader != platform::this_thread())
    platform::interrupt(leader, try_again);
}

// Between two of a kernel's threads there is no place, and in an unchecked kernel there never is.
// The tries are counted, because on a busy machine any length of time may hold only one.
bool Ending::awaits_place(const void* context) {
  constexpr int most_tries = 100;
  return sim::in_kernel() && progress_.place_of(context).file == nullptr &&
         ++tries_without_place_ < most_tries;
}

void Ending::report_and_die(const void* context) const {
  private_heap::start_afresh();
  platform::guard_last_work();
  Checker::instance->finish(128 + signal_, false, context);
}

// If it is, other threads can change no finding either: they wait for their turn, or the device.
bool Ending::is_safe_point() const {
  if (sim::unobserved_depth != 0) return false;
  if (sim::in_kernel()) return Progress::is_in_leading_thread();
  // The thread that launched has the device, but may be waiting for the other cores.
  if (sim::device_locks != 0 && progress_.has_launch()) return false;
  return sim::DeviceMutex().try_lock();
}

bool Ending::begin_report() {
  if (auto none = no_thread; reporter_.compare_exchange_strong(none, platform::this_thread()))
    return true;
  wait_for_report();
  return false;
}

void Ending::end_report() {
  reported_ = true;
  if (signal_ != 0) platform::die_of(signal_);
}

void Ending::wait_for_report() const {
  if (reporter_ == no_thread || reporter_ == platform::this_thread()) return;
  while (!reported_ || signal_ != 0) std::this_thread::sleep_for(1ms);
}

}  // namespace gpulearn::checker
