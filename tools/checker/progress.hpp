// Follows the running launch, to say where it is: on a terminal, and when a signal ends it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

#include "analysis/block.hpp"
#include "instrument/sites.hpp"

namespace gpulearn::checker {

class Progress {
 public:
  // The first block that is running, and the thread of the operating system that runs it.
  struct Leader {
    std::uint64_t block = UINT64_MAX;
    platform::ThreadId thread = platform::no_thread;
  };

  Progress(const Launch& launch, const Sites& sites, const SourceFiles& files)
      : launch_(launch), sites_(sites), files_(files) {}

  void on(const events::CoreAdded& event);
  void on(const events::LaunchBegan& event);
  void on(const events::LaunchEnding& /*event*/) { end(nullptr); }
  // Given a signal's context in the leading thread, it gives the lines that say where that was.
  std::string end(const void* interrupted);

  // A signal's handler may call these four.
  bool has_launch() const { return launch_.is_running; }
  Leader leader() const;
  // It has no file unless it is in the running kernel, or in what that calls.
  Spot place_of(const void* interrupted) const;
  // Whether the caller is inside one of the leading block's threads.
  static bool is_in_leading_thread();

 private:
  using Clock = std::chrono::steady_clock;

  // Which block one core is running.
  struct Position {
    void on(const events::BlockBegan& event) {
      block.store(event.number, std::memory_order_relaxed);
    }
    void on(const events::BlockSuspended& /*event*/) { suspended = block.exchange(UINT64_MAX); }
    void on(const events::BlockResumed& /*event*/) { block = suspended; }
    void on(const events::BatchEnded& /*event*/) { block = UINT64_MAX; }
    void on(const events::BatchUndone& /*event*/) { block = UINT64_MAX; }

    std::atomic<std::uint64_t> block{UINT64_MAX};
    std::uint64_t suspended = 0;
    const platform::ThreadId thread = platform::this_thread();
    const Position* next = nullptr;
  };

  // Where a kernel was at one moment. Taking it allocates nothing, so a signal's handler can.
  struct Sighting {
    Spot spot;
    Thread thread{};
  };

  Sighting sight(const void* interrupted) const;
  std::string describe(const Sighting& seen, const char* tense) const;
  // For an exercise, whose answer may loop for ever outside a kernel too.
  std::string describe_host(const void* interrupted) const;
  std::string quote(const Spot& spot, const std::string& note) const;
  static void visit(const void* interrupted);
  void name_kernel(platform::ThreadId thread);
  [[noreturn]] void watch();

  const Launch& launch_;
  const Sites& sites_;
  const SourceFiles& files_;
  std::atomic<const Position*> positions_{nullptr};
  const char* kernel_name_ = nullptr;
  Address kernel_ = 0;

  // The rest is only for a terminal.
  const bool on_terminal_ = platform::errors_go_to_terminal();
  std::mutex mutex_;
  bool watching_ = false;
  bool shown_ = false;
  bool named_ = false;
  std::uint64_t blocks_ = 0;  // 0 between launches.
  Clock::time_point began_;
  Sighting sighting_;
  std::atomic<bool> sighted_{false};
};

}  // namespace gpulearn::checker
