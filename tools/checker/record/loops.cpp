// Follows each thread through the loops that gpulearn-cc has marked.
#include "checker/record/requests.hpp"

namespace gpulearn::checker::record {
namespace {

struct Loops {
  std::array<std::vector<std::uint64_t>, 1024> outside;  // The passes as each open loop began.
  long long unfinished = 0;
};

thread_local Loops* loops = nullptr;

}  // namespace

void reset_loops() {
  if (loops == nullptr) loops = new Loops;
  if (loops->unfinished == 0) return;
  *loops = {};  // A launch was stopped in the middle of some.
  block_log->threads = {};
}

unsigned enter_loop() {
  const unsigned rank = running_rank();
  loops->outside[rank].push_back(block_log->threads[rank].passes);
  ++loops->unfinished;
  return loops->outside[rank].size();
}

void next_pass(unsigned depth) {
  ThreadState& thread = block_log->threads[running_rank()];
  thread.passes += mix(0, depth);
  if (depth == 1 && thread.outermost_pass < INT32_MAX) ++thread.outermost_pass;
}

void leave_loop(unsigned depth) {
  const unsigned rank = running_rank();
  ThreadState& thread = block_log->threads[rank];
  thread.passes = loops->outside[rank].back();
  if (depth == 1) thread.outermost_pass = -1;
  loops->outside[rank].pop_back();
  --loops->unfinished;
}

}  // namespace gpulearn::checker::record
