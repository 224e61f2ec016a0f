// Follows each thread through the loops that gpulearn-cc has marked.
#include "checker/record/record.hpp"

namespace gpulearn::checker::record {
namespace {

struct OpenLoop {
  Passes outside;
  int pass = -1;
};

struct Loops {
  std::array<Passes, 1024> current;
  std::array<std::vector<OpenLoop>, 1024> open;
  long long unfinished = 0;
};

// A block that waits for another keeps its own core, and so its own loops.
thread_local Loops* loops = nullptr;

void move_to(unsigned rank, const OpenLoop& loop, unsigned depth) {
  passes[rank] = {mix(loop.outside.all + 1, loop.pass),
                  depth == 1 ? loop.pass : loop.outside.outermost};
}

}  // namespace

void reset_loops() {
  if (loops == nullptr) loops = new Loops;
  if (loops->unfinished != 0) *loops = {};  // A launch was stopped in the middle of some.
  passes = loops->current.data();
}

unsigned enter_loop() {
  const unsigned rank = running_rank();
  std::vector<OpenLoop>& open = loops->open[rank];
  open.push_back({passes[rank]});
  ++loops->unfinished;
  move_to(rank, open.back(), open.size());
  return open.size();
}

void next_pass(unsigned depth) {
  const unsigned rank = running_rank();
  OpenLoop& loop = loops->open[rank][depth - 1];
  loop.pass += loop.pass < INT32_MAX ? 1 : 0;
  move_to(rank, loop, depth);
}

void leave_loop(unsigned depth) {
  const unsigned rank = running_rank();
  passes[rank] = loops->open[rank][depth - 1].outside;
  loops->open[rank].pop_back();
  --loops->unfinished;
}

}  // namespace gpulearn::checker::record
