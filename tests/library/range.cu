#include "support/device.hpp"

#include <climits>
#include <random>
#include <vector>

namespace {

using gl::Blocks;
using gl::Index;
using gl::Threads;
using testing::Each;
using testing::ElementsAre;

__global__ void count_guarded(gl::Span<int> hits) {
  if (gl::global_index() < hits.size()) atomicAdd(&hits[gl::global_index()], 1);
}
__global__ void count_guarded_2d(gl::Span2D<int> hits) {
  const gl::Index2D at = gl::global_index_2d();
  if (hits.shape().contains(at)) atomicAdd(&hits[at], 1);
}
__global__ void count_strided(gl::Span<int> hits, Index n) {
  for (const Index i : gl::grid_stride(n)) atomicAdd(&hits[i], 1);
}
__global__ void count_between(gl::Span<int> hits, Index begin, Index end) {
  for (const Index i : gl::grid_stride(begin, end)) atomicAdd(&hits[i - begin], 1);
}
__global__ void count_strided_2d(gl::Span2D<int> hits) {
  for (const gl::Index2D at : gl::grid_stride(hits.shape())) atomicAdd(&hits[at], 1);
}
__global__ void count_in_block(gl::Span<int> hits) {
  for (const Index i : gl::block_stride(hits.size())) atomicAdd(&hits[i], 1);
}
__global__ void first_threads_indices(gl::Span<Index> seen, Index n) {
  if (gl::global_index() != 0) return;
  Index count = 0;
  for (const Index i : gl::grid_stride(n)) {
    seen[0] = ++count;
    seen[1] = i;
  }
}

template <class Buffer, class Kernel, class... Args>
std::vector<int> hits_of(Buffer hits, Kernel kernel, const gl::Grid& grid, Args... args) {
  hits.fill(0);
  gl::launch(kernel, grid, hits, args...);
  return hits.to_host();
}

using Flat = gl::DeviceBuffer<int>;
using Matrix = gl::DeviceBuffer2D<int>;

class Property : public testing::Test {
 protected:
  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }

 private:
  std::mt19937 random_{20261225};
};

TEST_F(Property, AnySizeAndLaunchTouchesEachElementOnce) {
  for (int round = 0; round < 100; ++round) {
    const Index n = between(0, 3000);
    const Index begin = between(-5000, 5000);
    const gl::Grid grid{Blocks{between(1, 9)}, Threads{between(1, 1024)}};
    SCOPED_TRACE(testing::Message() << n << " by " << grid.blocks.x << " x " << grid.threads.x);
    EXPECT_THAT(hits_of(Flat(n), count_guarded, gl::cover(n, Threads{grid.threads})), Each(1));
    EXPECT_THAT(hits_of(Flat(n), count_strided, grid, n), Each(1));
    EXPECT_THAT(hits_of(Flat(n), count_between, grid, begin, begin + n), Each(1));
  }
}

TEST_F(Property, AnyShapeAndLaunchTouchesEachElementOnce) {
  for (int round = 0; round < 100; ++round) {
    const gl::Shape shape{gl::Rows{between(0, 60)}, gl::Cols{between(0, 60)}};
    const Threads flat{between(1, 32), between(1, 32)};
    const gl::Grid grid{Blocks{between(1, 4), between(1, 4), between(1, 2)},
                        Threads{between(1, 20), between(1, 10), between(1, 3)}};
    SCOPED_TRACE(round);
    EXPECT_THAT(hits_of(Matrix(shape), count_guarded_2d, gl::cover(shape, flat)), Each(1));
    EXPECT_THAT(hits_of(Matrix(shape), count_strided_2d, grid), Each(1));
    EXPECT_THAT(hits_of(Flat(shape.size()), count_in_block, grid), Each(grid.block_count()));
  }
}

TEST(GridStride, EmptyAndNegativeRangesDoNothing) {
  EXPECT_THAT(hits_of(Flat(1), count_strided, gl::cover(64), -5), ElementsAre(0));
  EXPECT_THAT(hits_of(Flat(1), count_between, gl::cover(64), 7, 7), ElementsAre(0));
  EXPECT_THAT(hits_of(Flat(1), count_between, gl::cover(64), LLONG_MAX, LLONG_MIN), ElementsAre(0));
}

TEST(GridStride, IsRightAtTheEndsOfIntAndOfIndex) {
  for (const Index end : {(1LL << 31) + 5, (1LL << 32) + 5, LLONG_MAX, LLONG_MIN + 10}) {
    EXPECT_THAT(hits_of(Flat(10), count_between, gl::cover(1000), end - 10, end), Each(1));
  }
}

TEST(GridStride, StepsPastFourBillion) {
  gl::DeviceBuffer<Index> seen(2);
  gl::launch(first_threads_indices, gl::cover(1 << 20), seen, (1LL << 33) + 1);
  EXPECT_THAT(seen.to_host(), ElementsAre(8193, 1LL << 33));
}

}  // namespace
