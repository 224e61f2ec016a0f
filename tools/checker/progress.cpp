// A line on the terminal while a launch takes more than two seconds.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <thread>

#include "checker/checks.hpp"

namespace gpulearn::checker::progress {
namespace {

using Timer = std::chrono::steady_clock;

struct Progress {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  std::mutex mutex;
  bool watching = false;
  bool shown = false;
  std::uint64_t blocks = 0;  // 0 between launches.
  Timer::time_point began;
};

std::atomic<std::uint64_t> current_block{0};

// A thread of its own, because one block alone may take that long.
[[noreturn]] void watch() {
  const sim::Unobserved unobserved;
  for (auto& state = the<Progress>();;
       std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    const std::lock_guard lock(state.mutex);
    const auto seconds =
        std::chrono::duration_cast<std::chrono::seconds>(Timer::now() - state.began).count();
    if (state.blocks == 0 || seconds < 2) continue;
    state.shown = true;
    std::fprintf(stderr, "\rgpulearn: checking block %llu of %llu, %lld s; --fast skips the checks",
                 static_cast<unsigned long long>(current_block) + 1,
                 static_cast<unsigned long long>(state.blocks), static_cast<long long>(seconds));
  }
}

}  // namespace

void begin_launch(std::uint64_t blocks) {
  auto& state = the<Progress>();
  if (!state.on_terminal) return;
  const std::lock_guard lock(state.mutex);
  state.blocks = blocks;
  state.began = Timer::now();
  if (!state.watching) std::thread(watch).detach();
  state.watching = true;
}

void begin_block(std::uint64_t number) { current_block.store(number, std::memory_order_relaxed); }

void end_launch() {
  auto& state = the<Progress>();
  const std::lock_guard lock(state.mutex);
  if (state.shown) std::fputs("\r\033[K", stderr);
  state.shown = false;
  state.blocks = 0;
}

}  // namespace gpulearn::checker::progress
