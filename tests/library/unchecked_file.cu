#define GPULEARN_UNCHECKED
#include "other_files.hpp"

namespace {

__global__ void write_one(gpulearn::Span<int> values, gpulearn::Index index) { values[index] = 1; }

}  // namespace

int read_unchecked(gpulearn::Span<const int> values, gpulearn::Index index) {
  return values[index];
}

void write_unchecked_in_kernel(gpulearn::Span<int> values, gpulearn::Index index) {
  gpulearn::launch(write_one, gpulearn::cover(1, gpulearn::Threads{1}), values, index);
}
