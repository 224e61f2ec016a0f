// The CUB helpers against CUB called directly, with its temporary storage allocated beforehand.
#include <gpulearn/cub.hpp>
#include <gpulearn/gpulearn.hpp>

#include "compare.hpp"

namespace gl = gpulearn;

namespace {

constexpr int n = 1 << 28;

struct Data {
  Data() { in.fill(0.5F); }
  gl::DeviceBuffer<float> in{n}, out{n};
  gl::DeviceBuffer<char> storage{1 << 24};
  size_t bytes = 1 << 24;
};

void cub_reduce(benchmark::State& state) {
  Data d;
  float total = 0;
  compare_on_cpu_clock(
      state,
      [&] {
        gl::check(cub::DeviceReduce::Sum(d.storage.data(), d.bytes, d.in.data(), d.out.data(), n));
        cudaMemcpy(&total, d.out.data(), sizeof total, cudaMemcpyDeviceToHost);
      },
      [&] { total = gl::reduce(d.in); });
}
BENCHMARK(cub_reduce)->Iterations(101);

void cub_scan(benchmark::State& state) {
  Data d;
  compare_on_cpu_clock(
      state,
      [&] {
        gl::check(
            cub::DeviceScan::InclusiveSum(d.storage.data(), d.bytes, d.in.data(), d.out.data(), n));
        cudaDeviceSynchronize();
      },
      [&] { gl::inclusive_scan(d.in, d.out); });
}
BENCHMARK(cub_scan)->Iterations(101);

#if __has_include(<cub/device/device_transform.cuh>)

struct Twice {
  __device__ float operator()(float x) const { return 2 * x; }
};

void cub_transform(benchmark::State& state) {
  Data d;
  compare_on_cpu_clock(
      state,
      [&] {
        gl::check(cub::DeviceTransform::Transform(d.in.data(), d.out.data(), n, Twice{}));
        cudaDeviceSynchronize();
      },
      [&] { gl::transform(d.in, d.out, Twice{}); });
}
BENCHMARK(cub_transform)->Iterations(101);

#endif

}  // namespace
