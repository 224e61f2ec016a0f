// Every row of docs/plain-cuda.md, done in plain CUDA and with gpulearn. The two must agree.
#include <gpulearn/gpulearn.hpp>

#include <cstdio>
#include <vector>

namespace gl = gpulearn;

namespace comparison {

using Floats = std::vector<float>;

int disagreements = 0;

void agree(const char* topic, bool same) {
  std::printf("%s: %s\n", topic, same ? "the same" : "DIFFERENT");
  if (!same) ++disagreements;
}

// Each kernel adds i to element i, so an element that is missed or done twice shows.
namespace plain {

__global__ void one_each(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] += i;
}

__global__ void striding(float* x, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) x[i] += i;
}

__global__ void through_shared(float* x, int n) {
  extern __shared__ float tile[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) tile[n - 1 - i] = i;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[n - 1 - i] += tile[i];
}

__global__ void matrix(float* m, int rows, int cols) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && col < cols) m[row * cols + col] += row * cols + col;
}

}  // namespace plain

constexpr int rows = 21;
constexpr int cols = 37;
constexpr int n = rows * cols;
constexpr size_t bytes = n * sizeof(float);

// first, first + step, ...
Floats ramp(float first, float step) {
  Floats values(n);
  for (int i = 0; i < n; ++i) values[i] = first + step * static_cast<float>(i);
  return values;
}

namespace plain {

Floats in_an_array(Floats host) {
  float* x;
  cudaMalloc(&x, bytes);
  cudaMemcpy(x, host.data(), bytes, cudaMemcpyHostToDevice);
  auto* kernel = one_each;
  kernel<<<(n + 255) / 256, 256>>>(x, n);
  gl::check(cudaGetLastError());
  gl::check(cudaDeviceSynchronize());
  kernel = striding;
  kernel<<<4, 64>>>(x, n);
  kernel = through_shared;
  kernel<<<1, 64, bytes>>>(x, n);
  cudaMemcpy(host.data(), x, bytes, cudaMemcpyDeviceToHost);
  cudaFree(x);
  return host;
}

Floats in_a_matrix() {
  float* m;
  cudaMalloc(&m, rows * cols * sizeof(float));
  cudaMemset(m, 0, bytes);
  dim3 blocks((cols + 15) / 16, (rows + 15) / 16);
  matrix<<<blocks, dim3(16, 16)>>>(m, rows, cols);
  Floats host(n);
  cudaMemcpy(host.data(), m, bytes, cudaMemcpyDeviceToHost);
  cudaFree(m);
  return host;
}

Floats in_streams() {
  float* x;
  cudaMalloc(&x, bytes);
  float* pinned;
  cudaMallocHost(&pinned, bytes);
  for (int i = 0; i < n; ++i) pinned[i] = 5;
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaStream_t other;
  cudaStreamCreate(&other);
  cudaEvent_t e;
  cudaEventCreate(&e);

  auto* kernel = striding;
  cudaMemcpyAsync(x, pinned, bytes, cudaMemcpyHostToDevice, s);
  kernel<<<4, 64, 0, s>>>(x, n);
  cudaEventRecord(e, s);
  cudaStreamWaitEvent(other, e, 0);
  cudaMemcpyAsync(pinned, x, bytes, cudaMemcpyDeviceToHost, other);
  cudaStreamSynchronize(s);
  cudaStreamSynchronize(other);
  Floats host(pinned, pinned + n);

  cudaEventDestroy(e);
  cudaStreamDestroy(other);
  cudaStreamDestroy(s);
  cudaFreeHost(pinned);
  cudaFree(x);
  return host;
}

}  // namespace plain

namespace library {

__global__ void one_each(gl::Span<float> x) {
  gl::Index i = gl::global_index();
  if (i < x.size()) x[i] += i;
}

__global__ void striding(gl::Span<float> x) {
  for (gl::Index i : gl::grid_stride(x.size())) x[i] += i;
}

__global__ void through_shared(gl::Span<float> x) {
  extern __shared__ float tile[];
  for (gl::Index i : gl::block_stride(n)) tile[n - 1 - i] = i;
  __syncthreads();
  for (gl::Index i : gl::block_stride(n)) x[n - 1 - i] += tile[i];
}

__global__ void matrix(gl::Span2D<float> m) {
  gl::Index2D at = gl::global_index_2d();
  if (m.shape().contains(at)) m[at] += m.shape().flat(at);
}

Floats in_an_array(Floats host) {
  gl::DeviceBuffer<float> x(n);
  x.copy_from(host);
  auto* kernel = one_each;
  gl::launch(kernel, gl::cover(n), x);
  kernel = striding;
  gl::Grid grid{gl::Blocks{4}, gl::Threads{64}};
  gl::launch(kernel, grid, x);
  kernel = through_shared;
  gl::Grid one{gl::Blocks{1}, gl::Threads{64}};
  gl::launch(kernel, one.with_shared_bytes(bytes), x);
  x.copy_to(host);
  return host;
}

Floats in_a_matrix() {
  gl::Shape shape{gl::Rows{rows}, gl::Cols{cols}};
  gl::DeviceBuffer2D<float> m(shape);
  m.fill(0);
  gl::launch(matrix, gl::cover(shape), m);
  return m.to_host();
}

Floats in_streams() {
  gl::DeviceBuffer<float> x(n);
  gl::PinnedBuffer<float> pinned(n);
  pinned.fill(5);
  gl::Stream s;
  gl::Stream other;
  gl::Event e;

  auto* kernel = striding;
  const gl::Grid grid{gl::Blocks{4}, gl::Threads{64}};
  gl::copy_async(s, x, pinned);
  gl::launch_async(s, kernel, grid, x);
  e.record(s);
  other.wait(e);
  gl::copy_async(other, pinned, x);
  s.synchronize();
  other.synchronize();
  return {pinned.begin(), pinned.end()};
}

}  // namespace library

// Both calls fail on purpose, so the checker warns of them.
void compare_errors() {
  bool plain_failed = false;
  if (cudaSetDevice(-1) != cudaSuccess) plain_failed = true;
  const cudaError_t code = cudaGetLastError();
  cudaError_t thrown = cudaSuccess;
  try {
    gl::check(cudaSetDevice(-1));
  } catch (const gl::Error& error) {
    thrown = error.code();
  }
  agree("errors", plain_failed && thrown == code);
}

// Two runs never take the same time, so both sides read one run.
void compare_times() {
  gl::DeviceBuffer<float> x = gl::to_device(ramp(0, 1));
  auto* kernel = library::striding;
  const gl::Grid grid = gl::cover(n);
  gl::Event start;
  gl::Event stop;
  gl::Timer timer;
  cudaEventRecord(start);
  gl::Timing t = timer.measure([&] { timer.launch(kernel, grid, x); });
  cudaEventRecord(stop);
  float ms = 0;
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&ms, start, stop);
  agree("events", stop.ms_since(start) == ms);
  agree("the timer", 0 < t.kernel_ms && t.kernel_ms <= t.end_to_end_ms && t.end_to_end_ms <= ms);
}

void compare_devices() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  gl::Device device = gl::current_device();
  agree("the device", device.name == p.name && device.multiprocessors == p.multiProcessorCount);

  auto* kernel = plain::striding;
  int each = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, 256, 0);
  agree("occupancy", gl::resident_blocks(kernel, gl::Threads{256}) == each * p.multiProcessorCount);
}

void mix_the_two() {
  const Floats host = ramp(1, 1);
  gl::DeviceBuffer<float> x = gl::to_device(host);
  const gl::Grid grid = gl::cover(n);
  plain::one_each<<<grid.blocks, grid.threads>>>(x.data(), n);
  library::one_each<<<4, 256>>>(x);
  gl::launch(plain::one_each, grid, x, n);

  float* raw;
  cudaMalloc(&raw, bytes);
  cudaMemcpy(raw, x.data(), bytes, cudaMemcpyDeviceToDevice);
  gl::launch(library::one_each, grid, gl::Span<float>(raw, n));
  agree("mixed", static_cast<bool>(gl::verify(gl::Span<float>(raw, n), ramp(1, 5))));
  cudaFree(raw);
}

int compare_all() {
  const auto both_give = [](const Floats& a, const Floats& b, const Floats& expected) {
    return a == expected && b == expected;
  };
  agree("arrays",
        both_give(plain::in_an_array(ramp(1, 1)), library::in_an_array(ramp(1, 1)), ramp(1, 4)));
  agree("matrices", both_give(plain::in_a_matrix(), library::in_a_matrix(), ramp(0, 1)));
  agree("streams", both_give(plain::in_streams(), library::in_streams(), ramp(5, 1)));
  compare_errors();
  compare_times();
  compare_devices();
  mix_the_two();
  return disagreements == 0 ? 0 : 1;
}

}  // namespace comparison

int main() { return comparison::compare_all(); }
