// The library against the plain CUDA that it wraps, on a GPU.
#include <gpulearn/gpulearn.hpp>

#include <vector>

#include "compare.hpp"

namespace gl = gpulearn;

__global__ void unchecked_saxpy(float a, gl::Span<const float> x, gl::Span<float> y);

__global__ void checked_saxpy(float a, gl::Span<const float> x, gl::Span<float> y) {
  for (const gl::Index i : gl::grid_stride(y.size())) y[i] = a * x[i] + y[i];
}

__global__ void plain_saxpy(int n, float a, const float* x, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    y[i] = a * x[i] + y[i];
  }
}

__global__ void tiny(int /*n*/, float /*a*/, const float* /*x*/, float* /*y*/) {}

namespace {

using Saxpy = void (*)(float, gl::Span<const float>, gl::Span<float>);
constexpr int n = 1 << 28;

struct Data {
  Data() {
    x.fill(1.5F);
    y.fill(2.5F);
  }
  gl::DeviceBuffer<float> x{n}, y{n};
};

template <class Work>
double event_ms(Work work) {
  gl::Event start;
  gl::Event stop;
  start.record();
  work();
  stop.record();
  return stop.ms_since(start);
}

// This must stay first, so that it times the process's first launch. Filter to run it alone.
void timer_first_launch(benchmark::State& state) {
  Data data;
  gl::Timer timer;
  const gl::Grid grid = gl::cover(n);
  const double first =
      timer.measure([&] { timer.launch(checked_saxpy, grid, 0.5F, data.x, data.y); }).kernel_ms;
  compare(
      state,
      [&] {
        return event_ms(
            [&] { checked_saxpy<<<grid.blocks, grid.threads>>>(0.5F, data.x, data.y); });
      },
      [&] { return first; });
  state.SetLabel(gl::current_device().name);
}
BENCHMARK(timer_first_launch)->Iterations(31);

void timer_warm(benchmark::State& state) {
  Data data;
  gl::Timer timer;
  const gl::Grid grid = gl::cover(n);
  compare(
      state,
      [&] {
        return event_ms(
            [&] { checked_saxpy<<<grid.blocks, grid.threads>>>(0.5F, data.x, data.y); });
      },
      [&] {
        return timer.measure([&] { timer.launch(checked_saxpy, grid, 0.5F, data.x, data.y); })
            .kernel_ms;
      });
}
BENCHMARK(timer_warm)->Iterations(31);

void saxpy(benchmark::State& state, Saxpy kernel, bool covering) {
  Data data;
  const auto blocks = static_cast<unsigned>(
      covering ? n / 256 : gl::resident_blocks(plain_saxpy, gl::Threads{256}));
  compare(
      state,
      [&] {
        return event_ms(
            [&] { plain_saxpy<<<blocks, 256>>>(n, 0.5F, data.x.data(), data.y.data()); });
      },
      [&] { return event_ms([&] { kernel<<<blocks, 256>>>(0.5F, data.x, data.y); }); });
}
BENCHMARK_CAPTURE(saxpy, unchecked_covering, unchecked_saxpy, true)->Iterations(31);
BENCHMARK_CAPTURE(saxpy, unchecked_resident, unchecked_saxpy, false)->Iterations(31);
BENCHMARK_CAPTURE(saxpy, checked_covering, checked_saxpy, true)->Iterations(31);
BENCHMARK_CAPTURE(saxpy, checked_resident, checked_saxpy, false)->Iterations(31);

template <class Work>
auto hundred_times(Work work) {
  return [=] {
    const double ms = gl::cpu_ms([&] {
      for (int i = 0; i < 100; ++i) work();
    });
    gl::check(cudaDeviceSynchronize());
    return ms / 100;
  };
}

// Raw pointers cost more than buffers: each is checked for being one that the device can reach.
void launch(benchmark::State& state, bool waits, bool pointers) {
  gl::DeviceBuffer<float> x(256);
  gl::DeviceBuffer<float> y(256);
  const gl::Stream stream;
  const auto plain = [&] {
    tiny<<<1, 256, 0, waits ? nullptr : cudaStream_t{stream}>>>(256, 1, x.data(), y.data());
    if (waits) cudaDeviceSynchronize();
  };
  const auto with = [&](auto&& in, auto&& out) {
    if (waits) return gl::launch(tiny, gl::cover(256), 256, 1.0F, in, out);
    gl::launch_async(stream, tiny, gl::cover(256), 256, 1.0F, in, out);
  };
  compare(state, hundred_times(plain),
          hundred_times([&] { pointers ? with(x.data(), y.data()) : with(x, y); }));
}
BENCHMARK_CAPTURE(launch, waiting_buffers, true, false)->Iterations(301);
BENCHMARK_CAPTURE(launch, waiting_pointers, true, true)->Iterations(301);
BENCHMARK_CAPTURE(launch, async_buffers, false, false)->Iterations(301);
BENCHMARK_CAPTURE(launch, async_pointers, false, true)->Iterations(301);

void copy_up_and_down(benchmark::State& state) {
  std::vector<float> host(state.range(0), 1.5F);
  gl::DeviceBuffer<float> device(state.range(0));
  const size_t bytes = host.size() * sizeof(float);
  compare_on_cpu_clock(
      state,
      [&] {
        cudaMemcpy(device.data(), host.data(), bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(host.data(), device.data(), bytes, cudaMemcpyDeviceToHost);
      },
      [&] {
        device.copy_from(host);
        device.copy_to(host);
      });
}
BENCHMARK(copy_up_and_down)->Arg(1 << 10)->Iterations(2001);
BENCHMARK(copy_up_and_down)->Arg(1 << 24)->Iterations(151);

}  // namespace
