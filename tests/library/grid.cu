#include "support/device.hpp"

#include <climits>

namespace {

using gl::Blocks;
using gl::Cols;
using gl::Rows;
using gl::Threads;

static_assert(gl::ceil_div(0, 4) == 0 && gl::ceil_div(8, 4) == 2 && gl::ceil_div(9, 4) == 3);
static_assert(gl::ceil_div(-9, 4) == -2 && gl::ceil_div(LLONG_MAX, 2) == 1LL << 62);

TEST(Cover, RoundsUpToWholeBlocks) {
  EXPECT_EQ(gl::cover(0).block_count(), 0);
  EXPECT_EQ(gl::cover(1).blocks.x, 1U);
  EXPECT_EQ(gl::cover(256).blocks.x, 1U);
  EXPECT_EQ(gl::cover(257).blocks.x, 2U);
  EXPECT_EQ(gl::cover(10'000).threads.x, 256U);
  EXPECT_EQ(gl::cover(INT_MAX, Threads{size_t{1024}}).blocks.x, 2097152U);
  EXPECT_EQ(gl::cover(1LL << 38).blocks.x, 1U << 30);
}

TEST(Cover, PutsColumnsAlongX) {
  const gl::Grid grid = gl::cover(gl::Shape{Rows{40}, Cols{50}}, Threads{16, 8});
  EXPECT_EQ(grid.blocks.x, 4U);
  EXPECT_EQ(grid.blocks.y, 5U);
  EXPECT_EQ(grid.threads_per_block(), 128);
}

TEST(Cover, NamesEachLimitWithItsNumbers) {
  EXPECT_THAT(MESSAGE_OF(gl::cover(-1)), Says(line_here(), "-1 elements"));
  EXPECT_THAT(MESSAGE_OF(gl::cover(LLONG_MAX)), Says("36028797018963968", "2147483647"));
  EXPECT_THAT(MESSAGE_OF(gl::cover(9, Threads{0})), Says("0 threads", "1 or more"));
  EXPECT_THAT(MESSAGE_OF(gl::cover(9, Threads{4, 4})), Says("flat array", "4 x 4"));
  EXPECT_THAT(MESSAGE_OF(gl::cover({Rows{1 << 21}, Cols{1}})), Says("131072", "65535 along y"));
  EXPECT_THAT(MESSAGE_OF(gl::cover({Rows{-1}, Cols{1}})), Says("-1 rows", "0 or more"));
  EXPECT_THAT(MESSAGE_OF(gl::Grid(Blocks{1}, Threads{40, 40})), Says("1600", "1024"));
  EXPECT_THAT(MESSAGE_OF(gl::Grid(Blocks{1}, Threads{1, 1, 65})), Says("65", "64 along z"));
  EXPECT_THAT(MESSAGE_OF(gl::Grid(Blocks{-3}, Threads{1})), Says("-3 blocks", "negative"));
  EXPECT_THAT(MESSAGE_OF(gl::Grid(Blocks{1}, Threads{1LL << 32})), Says("4294967296", "1024"));
}

gl::Device small_card() {
  gl::Device card;
  card.multiprocessors = 2;
  card.threads_per_multiprocessor = 2048;
  return card;
}

TEST(Waves, TenThousandThreadsTakeThreeOnASmallCard) {
  const gl::Grid grid = gl::cover(10'000, Threads{256});
  EXPECT_EQ(grid.block_count(), 40);
  EXPECT_EQ(gl::resident_blocks(small_card(), Threads{256}), 16);
  EXPECT_EQ(gl::waves(small_card(), grid), 3);
  EXPECT_EQ(gl::waves(small_card(), gl::cover(0)), 0);
}

TEST(Waves, CountWholeWarpsAndTheLimitOnBlocks) {
  EXPECT_EQ(gl::resident_blocks(small_card(), Threads{100}), 2 * 16);
  EXPECT_EQ(gl::resident_blocks(small_card(), Threads{1}), 2 * 32);
  EXPECT_THAT(MESSAGE_OF(gl::waves(gl::Device{}, gl::cover(1))), Says("256", "0 multiprocessors"));
}

TEST(Waves, AgreeWithCudasOwnOccupancyForASmallKernel) {
  const gl::Device device = gl::current_device();
  EXPECT_EQ(device.simulated, gl::simulated);
  for (const int threads : {1, 33, 100, 256, 1024}) {
    EXPECT_EQ(gl::resident_blocks(device, Threads{threads}),
              gl::resident_blocks(nothing, Threads{threads}));
  }
  EXPECT_LT(gl::resident_blocks(nothing, Threads{32}, 40'000),
            gl::resident_blocks(nothing, Threads{32}));
}

}  // namespace
