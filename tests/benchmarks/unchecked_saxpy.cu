#define GPULEARN_UNCHECKED
#include <gpulearn/gpulearn.hpp>

namespace gl = gpulearn;

__global__ void unchecked_saxpy(float a, gl::Span<const float> x, gl::Span<float> y) {
  for (const gl::Index i : gl::grid_stride(y.size())) y[i] = a * x[i] + y[i];
}
