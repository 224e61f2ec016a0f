#include <gpulearn/gpulearn.hpp>

__global__ void triple(gpulearn::Span<int> values) {
  for (const gpulearn::Index i : gpulearn::grid_stride(values.size())) values[i] *= 3;
}

void triple_all(gpulearn::DeviceBuffer<int>& values) {
  gpulearn::launch(triple, gpulearn::cover(values.size()), values);
}
