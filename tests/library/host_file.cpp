#include "other_files.hpp"

gpulearn::DeviceBuffer<int> filled_in_host_file(gpulearn::Index size, int value) {
  gpulearn::DeviceBuffer<int> buffer(size);
  buffer.fill(value);
  return buffer;
}

void launch_from_host_file(void (*kernel)(gpulearn::Span<int>, gpulearn::Index),
                           gpulearn::Span<int> values, gpulearn::Index index) {
  gpulearn::launch(kernel, gpulearn::cover(1, gpulearn::Threads{1}), values, index);
}

bool host_file_is_simulated() { return gpulearn::simulated; }
