#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "zeros.hpp"

namespace cg = cooperative_groups;

namespace {

__device__ int sum_through_shared(const cg::thread_group& group, int* cells, int value) {
  const auto me = static_cast<int>(group.thread_rank());
  for (int half = static_cast<int>(group.size()) / 2; half > 0; half /= 2) {
    cells[me] = value;
    group.sync();
    if (me < half) value += cells[me + half];
    group.sync();
  }
  return value;
}

constexpr int facts = 10;

__global__ void use_groups(int* out) {
  __shared__ int cells[64];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const auto me = static_cast<int>(block.thread_rank());
  int* mine = out + me * facts;
  mine[0] = cg::reduce(tile, me, cg::plus<int>());
  mine[1] = cg::exclusive_scan(tile, 2);
  mine[2] = tile.shfl_down(me, 3);
  mine[3] = static_cast<int>(tile.ballot(me % 2 == 0));
  mine[4] = static_cast<int>(tile.meta_group_rank() * 100 + tile.meta_group_size());
  mine[5] = cg::reduce(tile, me, cg::greater<int>());
  mine[6] = sum_through_shared(block, cells, 1);
  cg::sync(block);
  mine[7] = sum_through_shared(cg::tiled_partition(block, 4), cells + me / 4 * 4, me);
  mine[8] = static_cast<int>(cg::this_grid().thread_rank());
  if (me % 8 == 0) mine[9] = static_cast<int>(cg::coalesced_threads().thread_rank());
}

TEST(CooperativeGroups, BlocksAndTiles) {
  auto out = zeros(64 * facts);
  use_groups<<<1, dim3(16, 4)>>>(out.data());
  const std::vector<int> all = out.to_host();
  for (int me = 0; me < 64; ++me) {
    const int first = me / 8 * 8;
    const int* got = &all[size_t{facts} * me];
    EXPECT_THAT(std::vector<int>(got, got + 6),
                testing::ElementsAre(8 * first + 28, me % 8 * 2, me % 8 < 5 ? me + 3 : me, 0x55,
                                     me / 8 * 100 + 8, first + 7));
    EXPECT_TRUE(me % 4 != 0 || got[7] == 4 * me + 6) << me;
    EXPECT_EQ(got[8], me);
    EXPECT_EQ(got[9], me % 8 == 0 ? me % 32 / 8 : 0);
  }
  EXPECT_EQ(all[6], 64);
}

}  // namespace
