#include "support/device.hpp"

#include <vector>

namespace {

using gl::Blocks;
using gl::Threads;
using testing::ElementsAre;
using Marker = gl::ThreadMap::Marker;

__global__ void stride(gl::Index n, Marker map) {
  for (const gl::Index i : gl::grid_stride(n)) map.mark(i);
}
__global__ void one_each(Marker map) { map.mark(gl::global_index()); }
__global__ void right_2d(Marker map) { map.mark(gl::global_index_2d()); }
__global__ void block_x_twice(bool swapped, Marker map) {
  const gl::Index x = blockIdx.x * blockDim.x + threadIdx.x;
  const gl::Index y = blockIdx.x * blockDim.y + threadIdx.y;
  map.mark(swapped ? gl::Index2D{x, y} : gl::Index2D{y, x});
}
__global__ void all_on_first(Marker map) { map.mark(0); }

const gl::Shape square{gl::Rows{4}, gl::Cols{4}};
const gl::Grid two_by_two{Blocks{2, 2}, Threads{2, 2}};

TEST(ThreadMap, ThreeThreadsShareTenElements) {
  gl::ThreadMap map(10);
  gl::launch(stride, {Blocks{1}, Threads{3}}, 10, map);
  EXPECT_THAT(map.elements_of(0, 0), ElementsAre(0, 3, 6, 9));
  EXPECT_THAT(map.elements_of(0, 1), ElementsAre(1, 4, 7));
  EXPECT_THAT(map.elements_of(0, 2), ElementsAre(2, 5, 8));
  map.clear();
  gl::launch(stride, {Blocks{2}, Threads{3}}, 10, map);
  EXPECT_THAT(map.elements_of(1, 0), ElementsAre(3, 9));
}

TEST(ThreadMap, BlockXForTheRowRepeatsTheDiagonalWhicheverWayRound) {
  for (const bool swapped : {false, true}) {
    gl::ThreadMap map(square);
    gl::launch(block_x_twice, two_by_two, swapped, map);
    EXPECT_THAT(map.counts(), ElementsAre(2, 2, 0, 0, 2, 2, 0, 0, 0, 0, 2, 2, 0, 0, 2, 2));
    EXPECT_THAT(map.repeated(), ElementsAre(0, 1, 4, 5, 10, 11, 14, 15));
    const auto touches = map.who_touched(15);
    ASSERT_EQ(touches.size(), 2U);
    EXPECT_EQ(touches[0].block, 1);
    EXPECT_EQ(touches[1].block, 3);
    EXPECT_EQ(touches[1].thread, 3);
  }
}

TEST(ThreadMap, SixtyFourThreadsLeaveThirtySix) {
  gl::ThreadMap map(100);
  gl::launch(one_each, {Blocks{1}, Threads{64}}, map);
  ASSERT_EQ(map.untouched().size(), 36U);
  EXPECT_EQ(map.untouched().front(), 64);
  EXPECT_EQ(map.untouched().back(), 99);
}

TEST(ThreadMap, DrawsAMatrix) {
  gl::ThreadMap map(square);
  gl::launch(right_2d, two_by_two, map);
  EXPECT_EQ(map.to_string(),
            "row  0 | 0:0 0:1 1:0 1:1\n"
            "row  1 | 0:2 0:3 1:2 1:3\n"
            "row  2 | 2:0 2:1 3:0 3:1\n"
            "row  3 | 2:2 2:3 3:2 3:3\n"
            "block:thread, x2 twice, . never\n"
            "16 elements: 16 touched once, 0 more than once, 0 never\n");
}

TEST(ThreadMap, DrawsTheStartOfALargeMapAndCountsAllOfIt) {
  gl::ThreadMap map(100'000);
  gl::launch(stride, gl::cover(1024, Threads{32}), 99'000, map);
  EXPECT_THAT(map.to_string(),
              Says("abbb", "the first 3072 of 100000", "99000 touched once", "1000 never"));
  EXPECT_THAT(gl::ThreadMap(0).to_string(), testing::StartsWith("0 elements"));
}

TEST(ThreadMap, PastItsCapacityCountsStayExactAndItSaysHowMuchRoomToGive) {
  gl::ThreadMap map(2, 10);
  gl::launch(all_on_first, gl::cover(256), map);
  EXPECT_THAT(map.counts(), ElementsAre(256, 0));
  EXPECT_THAT(MESSAGE_OF(map.touches()), Says("256 marks", "remembers 10", "map(size, 256)"));
  EXPECT_THAT(MESSAGE_OF(map.who_touched(2)), Says("index 2", "2 elements"));
}

TEST(ThreadMap, AMarkOutsideItFailsTheLaunch) {
  expect_output_alone(
      [] {
        gl::ThreadMap map(4);
        std::puts(MESSAGE_OF(gl::launch(one_each, {Blocks{1}, Threads{5}}, map)).c_str());
      },
      Says("index 4 of a span of 4", "failed"));
}

}  // namespace
