// Was the GPU worth it?
//
// Three times answer that: the CPU loop, the kernel alone, and the whole trip with its copies.
// Try `vector_add 5000000 128`: 5,000,000 elements, in blocks of 128 threads.
#include <gpulearn/gpulearn.hpp>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "../support.hpp"

namespace gl = gpulearn;

// A kernel as an exam wants it, with plain pointers. Its launch in plain CUDA is:
//   add<<<(n + 255) / 256, 256>>>(a, b, c, n);
__global__ void add(const float* a, const float* b, float* c, int n, gl::ThreadMap::Marker map) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);  // 1. The global index.
  if (i < n) {           // 2. The guard, because the grid is rounded up.
    c[i] = a[i] + b[i];  // 3. The assignment.
    if (blockIdx.x == gridDim.x - 1) map.mark(threadIdx.x);
  }
}

void show_last_block(gl::Index n, gl::Index threads) {
  const gl::Grid grid = gl::cover(n, gl::Threads{threads});
  const gl::DeviceBuffer<float> a = gl::to_device(example::random_floats(n, 1));
  gl::DeviceBuffer<float> c(n);
  gl::ThreadMap last_block(threads);
  gl::launch(add, grid, a, a, c, n, last_block);

  std::printf(
      "%lld elements need %u blocks of %lld threads. In the last block, + works and . is spare:", n,
      grid.blocks.x, threads);
  int thread = 0;
  for (const gl::Index count : last_block.counts()) {
    std::printf("%s%c", thread++ % 64 == 0 ? "\n  " : "", count > 0 ? '+' : '.');
  }
  std::printf("\nThe guard stopped %zu spare threads.\n", last_block.untouched().size());
}

// Prints one row of the table, and gives whether the sums are right.
bool time_one_size(gl::Index n, gl::Index threads) {
  const std::vector<float> a = example::random_floats(n, 1);
  const std::vector<float> b = example::random_floats(n, 2);
  std::vector<float> c(n);
  std::vector<float> expected(n);

  const int runs = gl::simulated ? 1 : 5;
  std::vector<double> cpu_times(5);
  for (double& ms : cpu_times) {
    ms = gl::cpu_ms([&] {
      for (gl::Index i = 0; i < n; ++i) expected[i] = a[i] + b[i];
    });
  }
  std::sort(cpu_times.begin(), cpu_times.end());
  const double cpu_ms = cpu_times[2];

  gl::DeviceBuffer<float> device_a(n);
  gl::DeviceBuffer<float> device_b(n);
  gl::DeviceBuffer<float> device_c(n);
  gl::Timer timer;
  const gl::Timing timing = timer.median_of(runs, [&] {  // All of this is end-to-end time.
    device_a.copy_from(a);
    device_b.copy_from(b);
    timer.launch(add, gl::cover(n, gl::Threads{threads}), device_a, device_b, device_c, n,
                 gl::ThreadMap::Marker{});  // This is kernel time as well.
    device_c.copy_to(c);
  });

  std::string answer = timing.end_to_end_ms < cpu_ms ? "yes" : "no";
  if (timing.simulated) answer = timing.estimated() ? answer + " (estimated)" : "(simulated)";
  std::printf("%12lld %12.4f %12.4f %14.4f   %s\n", n, cpu_ms, timing.kernel_ms,
              timing.end_to_end_ms, answer.c_str());
  const gl::Verdict verdict = gl::verify(c, expected);
  return verdict || example::show(verdict);
}

int main(int argc, char** argv) try {
  gl::Index n = 1000;
  gl::Index threads = 256;
  example::read_arguments(argc, argv, {{"elements", n, 1, 1 << 28}, {"threads", threads, 1, 1024}});
  example::heading("vector_add", "was the GPU worth it?");
  show_last_block(n, threads);

  std::vector<gl::Index> sizes = {n};
  const gl::Index largest = gl::simulated ? 1'000'000 : 100'000'000;
  while (argc == 1 && sizes.back() < largest) sizes.push_back(sizes.back() * 10);

  std::printf("Times in ms on the %s%s:\n", gl::current_device().name.c_str(),
              gl::estimating() ? ". The CPU loop is measured here; the rest are estimates"
              : gl::simulated  ? ". All three are CPU times; GPULEARN_GPU=t4 gives estimates"
                               : "");
  std::printf("%12s %12s %12s %14s   %s\n", "elements", "CPU loop", "kernel", "end to end",
              "worth it?");
  bool right = true;
  for (const gl::Index size : sizes) right &= time_one_size(size, threads);
  if (right) std::printf("result: right at every size\n");

  std::printf(
      "Compare end to end (inputs up, kernel, result down) with the CPU loop to learn whether\n"
      "moving the work paid. The kernel time says only how fast the arithmetic is.\n");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  return example::report(error);
}
