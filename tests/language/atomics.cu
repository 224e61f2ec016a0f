// Atomics, and threads that wait for each other through memory.
#include <climits>

#include "zeros.hpp"

namespace {

using testing::Each;
using testing::ElementsAre;

__global__ void tally(int* ints, float* real, unsigned long long* wide) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&ints[0], 1);
  atomicSub(&ints[1], 2);
  atomicMax(&ints[2], i);
  atomicMin(&ints[3], -i);
  atomicOr(&ints[4], 1 << i % 8);
  atomicXor(&ints[5], i);
  atomicAdd(&ints[6], INT_MAX);
  atomicAdd(real, 0.5F);
  atomicAdd(wide, 1ULL << 32);
}

TEST(Atomics, LoseNothingAcrossBlocks) {
  auto ints = zeros(7);
  auto real = zeros<float>(1);
  auto wide = zeros<unsigned long long>(1);
  tally<<<200, 128>>>(ints.data(), real.data(), wide.data());
  EXPECT_THAT(ints.to_host(), ElementsAre(25600, -51200, 25599, -25599, 255, 0, -25600));
  EXPECT_THAT(real.to_host(), ElementsAre(12800));
  EXPECT_THAT(wide.to_host(), ElementsAre(25600ULL << 32));
}

__global__ void count_under_lock(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

TEST(Spinning, ALockExcludes) {
  auto memory = zeros(2);
  count_under_lock<<<8, 40>>>(memory.data(), memory.data() + 1);
  EXPECT_THAT(memory.to_host(), ElementsAre(0, 320));
}

// Each warp waits for the one after it, which has not started when it begins to wait.
__global__ void wait_for_later_warp(int* turn, volatile int* flags) {
  const int warp = static_cast<int>(threadIdx.x / 32);
  if (threadIdx.x % 32 != 0) return;
  while (atomicAdd(turn, 0) != 3 - warp) continue;
  atomicAdd(turn, 1);
  if (warp > 0) {
    while (flags[warp - 1] == 0) continue;
  }
  flags[warp] = warp + 1;
}

TEST(Spinning, AThreadCanWaitForALaterOne) {
  auto memory = zeros(5);
  wait_for_later_warp<<<1, 128>>>(memory.data(), memory.data() + 1);
  EXPECT_THAT(memory.to_host(), ElementsAre(4, 1, 2, 3, 4));
}

__global__ void meet_all_blocks(int* arrived, int* seen) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) continue;
  }
  __syncthreads();
  seen[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(arrived, 0);
}

TEST(Spinning, MoreBlocksThanCoresCanWaitForEachOther) {
  auto arrived = zeros(1);
  auto seen = zeros(24 * 4);
  meet_all_blocks<<<24, 4>>>(arrived.data(), seen.data());
  EXPECT_THAT(seen.to_host(), Each(24));
}

}  // namespace
