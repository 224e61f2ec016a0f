// twin_plain.cu, written with gpulearn.
#include <gpulearn/gpulearn.hpp>
namespace gl = gpulearn;

__global__ void saxpy(float a, gl::Span<const float> x, gl::Span<float> y) {
  for (gl::Index i : gl::grid_stride(y.size())) y[i] = a * x[i] + y[i];
}

int main() {
  const gl::Index n = 1000;
  std::vector<float> host_x(n, 1.0f), host_y(n, 2.0f);
  gl::DeviceBuffer<float> x = gl::to_device(host_x), y = gl::to_device(host_y);
  gl::launch(saxpy, gl::cover(n), 3.0f, x, y);
  y.copy_to(host_y);
  std::printf("y[999] = %g\n", host_y[999]);
}
