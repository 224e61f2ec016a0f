// How fast can an array be summed?
//
// Every element is read once, so memory is the limit, if the threads spend little time meeting.
// Each rung makes them meet less. Try `reduce 1000003`.
#include <gpulearn/gpulearn.hpp>

#include <cmath>
#include <vector>

#include "ladder.hpp"

#ifdef GPULEARN_BACKEND_CUDA
#include <cub/device/device_reduce.cuh>
#endif

namespace gl = gpulearn;

using In = gl::Span<const float>;
constexpr unsigned block_size = 512;

__device__ float element_or_zero(In x, gl::Index i) { return i < x.size() ? x[i] : 0.0f; }

// 1. Every thread adds its element to the total. Atomics on one address go one after another.
__global__ void atomics(In x, float* total) {
  const gl::Index i = gl::global_index();
  if (i < x.size()) atomicAdd(total, x[i]);
}

// 2. Each block sums its elements as a tree in shared memory, so it needs only one atomic.
__global__ void shared_tree(In x, float* total) {
  __shared__ float part[block_size];
  const unsigned t = threadIdx.x;
  part[t] = element_or_zero(x, gl::global_index());
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (t % (2 * step) == 0) part[t] += part[t + step];
  }
  if (t == 0) atomicAdd(total, part[0]);
}

// 3. The first half of the threads take in the second half. The working threads are neighbours,
//    so whole warps rest instead of diverging; and so are their words, so no banks conflict.
__global__ void halving_tree(In x, float* total) {
  __shared__ float part[block_size];
  const unsigned t = threadIdx.x;
  part[t] = element_or_zero(x, gl::global_index());
  for (unsigned half = block_size / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) atomicAdd(total, part[0]);
}

// 4. A warp's lanes read each other's registers with shuffles. One barrier is left, of nine.
__device__ float warp_sum(float value) {
  for (unsigned half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
  return value;  // The sum, in lane 0.
}

__device__ void add_block_sum(float value, float* total) {
  __shared__ float of_warp[block_size / 32];
  const unsigned t = threadIdx.x;
  value = warp_sum(value);
  if (t % 32 == 0) of_warp[t / 32] = value;
  __syncthreads();
  if (t >= 32) return;
  value = warp_sum(t < block_size / 32 ? of_warp[t] : 0.0f);
  if (t == 0) atomicAdd(total, value);
}

__global__ void shuffles(In x, float* total) {
  add_block_sum(element_or_zero(x, gl::global_index()), total);
}

// 5. Each thread first sums many elements by itself, 16 bytes at a time. The threads now meet once
//    for thousands of elements, and half a million atomics have become 16,384.
constexpr int loads_each = 8;

__global__ void many_each(In x, float* total) {
  const auto* fours = reinterpret_cast<const float4*>(x.data());
  const gl::Index count = x.size() / 4;
  const gl::Index first = gl::Index{blockIdx.x} * block_size * loads_each + threadIdx.x;
  float sum = element_or_zero(x, 4 * count + gl::global_index());  // The last 0 to 3 elements.
#pragma unroll
  for (int load = 0; load < loads_each; ++load) {
    const gl::Index i = first + load * block_size;
    const float4 v = i < count ? fours[i] : make_float4(0, 0, 0, 0);
    sum += v.x + v.y + v.z + v.w;
  }
  add_block_sum(sum, total);
}

example::Table climb(gl::Index n) {
  // Small whole numbers of both signs add up exactly in any order, so one lost element shows.
  std::vector<float> values = example::random_floats(n, 1);
  std::vector<double> expected = {0};
  for (float& value : values) {
    value = value < 0.5f ? std::floor(value * 8) - 4 : std::floor(value * 8) - 3;
    expected[0] += value;
  }
  const gl::DeviceBuffer<float> x = gl::to_device(values);
  gl::DeviceBuffer<float> total(1);
  const auto time = [&](const char* name, auto queue) {
    const double ms = example::kernel_ms(queue);
    example::require(gl::verify(total, expected, gl::Tolerance{}), name, n);
    return ms;
  };

  example::Table table = example::table_under_a_copy(n);
  const double bytes = 4.0 * static_cast<double>(n);
  const auto rung = [&](const char* name, void (*kernel)(In, float*), gl::Index each) {
    const gl::Grid grid = gl::cover(gl::ceil_div(n, each), gl::Threads{block_size});
    const auto queue = [&] {
      gl::check(cudaMemsetAsync(total.data(), 0, sizeof(float)));
      gl::launch_async(nullptr, kernel, grid, x, total);
    };
    table.add(name, time(name, queue), bytes);
  };
  rung("1. atomics", atomics, 1);
  rung("2. a shared tree", shared_tree, 1);
  rung("3. no divergence or conflicts", halving_tree, 1);
  rung("4. shuffles", shuffles, 1);
  rung("5. many elements a thread", many_each, 4 * loads_each);

#ifdef GPULEARN_BACKEND_CUDA
  size_t room = 0;
  gl::check(cub::DeviceReduce::Sum(nullptr, room, x.data(), total.data(), static_cast<int>(n)));
  gl::DeviceBuffer<char> storage(room);
  const auto by_cub = [&] {
    gl::check(
        cub::DeviceReduce::Sum(storage.data(), room, x.data(), total.data(), static_cast<int>(n)));
  };
  total.fill(0.5f);
  table.add_vendor("cub::DeviceReduce::Sum", time("CUB", by_cub), bytes);
#endif
  return table;
}

int main(int argc, char** argv) try {
  gl::Index n = gl::simulated ? 1 << 15 : 1 << 28;
  example::read_arguments(argc, argv, {{"elements", n, 1, 1 << 30}});
  example::heading("reduce", "how fast can an array be summed?");
  if (argc == 1) {
    for (const gl::Index awkward : {1, 258, 16387}) climb(awkward);
  }
  climb(n).print("The sum of " + std::to_string(n) + " floats", "1024");
  return 0;
} catch (const std::exception& error) {
  return example::report(error);
}
