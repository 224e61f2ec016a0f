// Was the GPU worth it? Only if the whole trip, copies included, beats a loop on the CPU.
#include <cstdio>
#include <gpulearn/gpulearn.hpp>
#include <numeric>
#include <vector>

namespace gl = gpulearn;

__global__ void add(gl::Span<const float> a, gl::Span<const float> b, gl::Span<float> c) {
  const gl::Index i = gl::global_index();  // This thread's number in the whole grid.
  if (i < c.size()) c[i] = a[i] + b[i];    // The guard: the last block has threads to spare.
}

int main() {
  if (gl::simulated && !gl::estimating()) std::puts("These are all CPU times. Try GPULEARN_GPU=t4");
  for (const int n : {1'000, 100'000, gl::simulated ? 1'000'000 : 10'000'000}) {
    std::vector<float> a(n), b(n, 0.5f), c(n), expected(n);
    std::iota(a.begin(), a.end(), 0.0f);  // 0, 1, 2, ...
    const auto loop = [&] {
      for (int i = 0; i < n; ++i) expected[i] = a[i] + b[i];
    };
    const double cpu_ms = fmin(gl::cpu_ms(loop), gl::cpu_ms(loop));  // A first run is often slow.

    gl::DeviceBuffer<float> device_a(n), device_b(n), device_c(n);
    const gl::Grid grid = gl::cover(n);  // Enough blocks of 256 threads for n elements.
    gl::Timer timer;
    const gl::Timing time = timer.measure([&] {  // All of this is the end-to-end time.
      device_a.copy_from(a);
      device_b.copy_from(b);
      timer.launch(add, grid, device_a, device_b, device_c);  // This alone is the kernel time.
      device_c.copy_to(c);
    });
    const gl::Verdict verdict = gl::verify(c, expected);
    std::printf("%d elements, %lld spare threads, result: %s\n", n, grid.block_count() * 256 - n,
                verdict.to_string().c_str());
    std::printf("  CPU loop %.3f ms, kernel %.3f ms, end to end %.3f ms\n", cpu_ms, time.kernel_ms,
                time.end_to_end_ms);
    if (!verdict) return 1;
  }
}
