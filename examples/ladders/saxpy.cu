// How fast can y = a * x + y go?
//
// It does two operations for every 12 bytes, so memory is the limit. Each rung keeps more bytes on
// their way at once. Try `saxpy 1000003`.
#include <gpulearn/gpulearn.hpp>

#include <vector>

#include "cublas.hpp"
#include "ladder.hpp"

#ifdef GPULEARN_BACKEND_CUDA
#include <cub/version.cuh>
#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#define WITH_DEVICE_TRANSFORM
#endif
#endif

namespace gl = gpulearn;

using In = gl::Span<const float>;
using InOut = gl::Span<float>;
constexpr float a = 0.3f;

// 1. One block of three threads. It is right at any size, and leaves nearly all of the GPU idle.
__global__ void three_threads(In x, InOut y) {
  for (gl::Index i = threadIdx.x; i < y.size(); i += blockDim.x) y[i] = a * x[i] + y[i];
}

// 2. A thread for each element. While one warp waits for memory, thousands of others can run.
__global__ void thread_each(In x, InOut y) {
  const gl::Index i = gl::global_index();
  if (i < y.size()) y[i] = a * x[i] + y[i];
}

// 3. A grid-stride loop, with only as many blocks as the GPU holds at once. That saves starting a
//    million tiny blocks, but each thread still waits for just 8 bytes at a time.
__global__ void grid_stride(In x, InOut y) {
  for (const gl::Index i : gl::grid_stride(y.size())) y[i] = a * x[i] + y[i];
}

// 4. 16 bytes in each access, so four times as many are on their way. A float4 must be aligned to
//    16 bytes, as the start of a buffer is. The first threads also take the last 0 to 3 elements.
__global__ void four_at_once(In x, InOut y) {
  const gl::Index i = gl::global_index();
  const gl::Index fours = y.size() / 4;
  if (i < fours) {
    const float4 u = reinterpret_cast<const float4*>(x.data())[i];
    const float4 v = reinterpret_cast<const float4*>(y.data())[i];
    const float4 sum = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
    __stcs(reinterpret_cast<float4*>(y.data()) + i, sum);  // A store that the cache need not keep.
  }
  const gl::Index tail = 4 * fours + i;
  if (tail < y.size()) y[tail] = a * x[tail] + y[tail];
}

// Random inputs of one size, and the CPU's answer.
class Problem {
 public:
  explicit Problem(gl::Index n) : x(n), y(n), first_y_(example::random_floats(n, 2)) {
    expected_ = example::random_floats(n, 1);
    x.copy_from(expected_);
    for (gl::Index i = 0; i < n; ++i) expected_[i] = a * expected_[i] + first_y_[i];
  }

  double bytes() const { return 12.0 * static_cast<double>(y.size()); }

  // Verifies what `queue` does to y, and gives its time.
  template <class Queue>
  double time(const char* name, Queue queue) {
    y.copy_from(first_y_);
    queue();
    example::require(gl::verify(y, expected_), name, y.size());
    return example::kernel_ms(queue);
  }

  void climb(example::Table& table, const char* name, void (*kernel)(In, InOut), gl::Grid grid) {
    table.add(name, time(name, [&] { gl::launch_async(nullptr, kernel, grid, x, y); }), bytes());
  }

  gl::DeviceBuffer<float> x, y;

 private:
  std::vector<float> first_y_, expected_;
};

struct Saxpy {
  __host__ __device__ float operator()(float x, float y) const { return a * x + y; }
};

void add_vendors([[maybe_unused]] example::Table& table, [[maybe_unused]] Problem& p) {
#ifdef WITH_CUBLAS
  const example::Cublas cublas;
  const float factor = a;
  const auto by_cublas = [&] {
    example::check(cublasSaxpy(cublas, p.y.size(), &factor, p.x.data(), 1, p.y.data(), 1));
  };
  table.add_vendor("cublasSaxpy", p.time("cuBLAS", by_cublas), p.bytes());
#endif
#ifdef WITH_DEVICE_TRANSFORM
  const auto by_cub = [&] {
    gl::check(cub::DeviceTransform::Transform(cuda::std::make_tuple(p.x.data(), p.y.data()),
                                              p.y.data(), p.y.size(), Saxpy{}));
  };
  table.add_vendor("cub::DeviceTransform", p.time("CUB", by_cub), p.bytes());
#endif
}

example::Table climb(gl::Index n) {
  example::Table table = example::table_under_a_copy(n);
  Problem small(std::min<gl::Index>(n, 1 << 16));
  small.climb(table, "1. one block of 3, at most 65536", three_threads,
              {gl::Blocks{1}, gl::Threads{3}});

  Problem problem(n);
  const gl::Threads threads{256};
  const gl::Index resident = gl::resident_blocks(grid_stride, threads);
  problem.climb(table, "2. a thread an element", thread_each, gl::cover(n, threads));
  problem.climb(table, "3. grid-stride", grid_stride, {gl::Blocks{resident}, threads});
  problem.climb(table, "4. 16-byte accesses", four_at_once,
                gl::cover(gl::ceil_div(n, 4), gl::Threads{128}));
  add_vendors(table, problem);
  return table;
}

int main(int argc, char** argv) try {
  gl::Index n = gl::simulated ? 1 << 16 : 1 << 28;
  example::read_arguments(argc, argv, {{"elements", n, 1, 1 << 30}});
  example::heading("saxpy", "how fast can y = a * x + y go?");
  // The timed size goes first: CUB keeps the launch shape that it chose at its first call.
  const example::Table table = climb(n);
  if (argc == 1) {
    for (const gl::Index awkward : {1, 3, 1026, 4099}) climb(awkward);
  }
  table.print("saxpy of " + std::to_string(n) + " floats", "1001");
  return 0;
} catch (const std::exception& error) {
  return example::report(error);
}
