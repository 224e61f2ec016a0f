// Grids, shared memory, barriers and warps.
#include <algorithm>
#include <numeric>
#include <random>

#include "zeros.hpp"

namespace {

using testing::Each;
using testing::ElementsAre;

constexpr unsigned all_lanes = 0xffffffff;

__device__ unsigned rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ unsigned block_rank() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// The first `skipped` threads return at once. The rest pass their ranks round a ring.
__global__ void rotate(unsigned* out, unsigned skipped, int steps) {
  extern __shared__ unsigned ring[];
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  if (rank() < skipped) return;
  unsigned value = rank();
  for (int step = 0; step < steps; ++step) {
    ring[rank()] = value;
    __syncthreads();
    value = ring[rank() + 1 < threads ? rank() + 1 : skipped];
    __syncthreads();
  }
  out[block_rank() * threads + rank()] = value;
}

TEST(Barrier, HoldsInAnyShapeAndAfterEarlyReturns) {
  std::mt19937 random(3);
  const auto up_to = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  for (int round = 0; round < 30; ++round) {
    const dim3 blocks(up_to(3), up_to(2), up_to(2));
    const dim3 block = round == 0 ? dim3(1024) : dim3(up_to(20), up_to(5), up_to(4));
    const unsigned threads = block.x * block.y * block.z;
    const unsigned skipped = round % 2 == 0 ? 0 : up_to(threads) - 1;
    const int steps = round % 4;
    std::vector<unsigned> expected(size_t{threads} * blocks.x * blocks.y * blocks.z);
    for (unsigned i = 0; i < expected.size(); ++i) {
      if (i % threads >= skipped)
        expected[i] = skipped + (i % threads - skipped + steps) % (threads - skipped);
    }
    auto out = zeros<unsigned>(static_cast<int>(expected.size()));
    rotate<<<blocks, block, threads * sizeof(unsigned)>>>(out.data(), skipped, steps);
    ASSERT_EQ(out.to_host(), expected) << round;
  }
}

__global__ void count_votes(int* out) {
  const int odd = __syncthreads_count(threadIdx.x % 2 == 1);
  __syncthreads();
  const int all = __syncthreads_and(threadIdx.x < 99);
  const int any = __syncthreads_or(threadIdx.x == 99);
  out[threadIdx.x] = odd * 100 + all * 10 + (any != 0);
}

TEST(Barrier, CountingFormsGiveEveryThreadTheResult) {
  auto out = zeros(100);
  count_votes<<<1, 100>>>(out.data());
  EXPECT_THAT(out.to_host(), Each(5001));
}

// In each of its rounds, a thread counts who is left of its block and, in odd rounds, of its warp.
__global__ void count_survivors(const int* rounds, int* out) {
  for (int round = 0; round < rounds[rank()]; ++round) {
    __syncthreads();
    if (round % 2 == 1) out[rank()] += __popc(__ballot_sync(all_lanes, 1));
    __syncthreads();
    out[rank()] += __syncthreads_count(1);
  }
}

TEST(Barrier, HoldsWhileThreadsReturnBetweenThoseThatWait) {
  std::mt19937 random(5);
  for (const int threads : {1, 2, 3, 33, 100, 1024}) {
    std::vector<int> rounds(threads);
    for (int& count : rounds) count = static_cast<int>(random() % 6);
    std::vector<int> expected(threads);
    for (int self = 0; self < threads; ++self) {
      for (int other = 0; other < threads; ++other) {
        const int together = std::min(rounds[self], rounds[other]);
        expected[self] += together + (self / 32 == other / 32 ? together / 2 : 0);
      }
    }
    const auto lives = gl::to_device(rounds);
    auto out = zeros(threads);
    gl::launch(count_survivors, gl::Grid{gl::Blocks{1}, gl::Threads{threads}}, lives, out);
    EXPECT_EQ(out.to_host(), expected) << threads << " threads";
  }
}

// Floating-point values live across barriers, and warp steps alternate with them.
template <int Threads>
__global__ void sum_blocks(const double* in, double* out) {
  __shared__ double warp_sums[Threads / 32];
  double sum = in[blockIdx.x * Threads + threadIdx.x];
  const double own = sum * 0.5;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(all_lanes, sum, step);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= Threads / 32) return;
  sum = warp_sums[threadIdx.x];
  for (int step = Threads / 64; step > 0; step /= 2)
    sum += __shfl_xor_sync((1U << Threads / 32) - 1, sum, step);
  if (threadIdx.x == 0) out[blockIdx.x] = sum + own;
}

TEST(Warp, ShufflesAndBarriersSumManyBlocks) {
  const int blocks = 40;
  std::vector<double> in(size_t{blocks} * 256);
  std::iota(in.begin(), in.end(), 0);
  auto out = zeros<double>(blocks);
  sum_blocks<256><<<blocks, 256>>>(gl::to_device(in).data(), out.data());
  const std::vector<double> sums = out.to_host();
  for (int b = 0; b < blocks; ++b) EXPECT_EQ(sums[b], 65536.0 * b + 32640 + 128.0 * b);
}

__global__ void halves(long long* out) {
  const long long value = (1LL << 40) + threadIdx.x;
  if (threadIdx.x < 16) {
    out[threadIdx.x] = __shfl_sync(0x0000ffff, value, 3);
  } else {
    __syncwarp(0xffff0000);
    out[threadIdx.x] = __shfl_sync(0xffff0000, value, 20);
  }
}

TEST(Warp, TwoMasksMeetSeparately) {
  auto out = zeros<long long>(32);
  halves<<<1, 32>>>(out.data());
  std::vector<long long> expected(16, (1LL << 40) + 3);
  expected.resize(32, (1LL << 40) + 20);
  EXPECT_EQ(out.to_host(), expected);
}

__global__ void divergent_masks(unsigned* out) {
  if (threadIdx.x % 4 == 0) out[threadIdx.x / 4] = __activemask();
}

TEST(Warp, ActiveMaskNamesTheLanesInABranch) {
  auto out = zeros<unsigned>(16);
  divergent_masks<<<1, 64>>>(out.data());
  EXPECT_THAT(out.to_host(), Each(0x11111111U));
}

__global__ void warp_totals(int* out) {
#if __CUDA_ARCH__ >= 800
  const int lane = static_cast<int>(threadIdx.x);
  int equal = 0;
  const int results[] = {__reduce_add_sync(all_lanes, lane), __reduce_min_sync(all_lanes, 5 - lane),
                         static_cast<int>(__match_all_sync(all_lanes, 7, &equal)), equal};
  if (lane < 4) out[lane] = results[lane];
#endif
}

TEST(Warp, ReducesAndMatches) {
  if (gl::current_device().compute_capability < 80) GTEST_SKIP() << "needs compute capability 8.0";
  auto out = zeros(4);
  warp_totals<<<1, 32>>>(out.data());
  EXPECT_THAT(out.to_host(), ElementsAre(496, -26, -1, 1));
}

__shared__ int outside_any_function[2];

__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

__global__ void spellings(int* out) {
  __shared__ alignas(16) float wide[4];
  volatile __shared__ int flag;
  __shared__ struct { int a, b; } pair;
  extern __shared__ int rows[][2];
  if (threadIdx.x == 0) {
    wide[3] = 1;
    flag = 2;
    pair.b = 3;
    rows[1][1] = 4;
    outside_any_function[1] = depth(5);
  }
  __syncthreads();
  out[threadIdx.x] = static_cast<int>(wide[3]) + flag + pair.b + rows[1][1] +
                     outside_any_function[1] + static_cast<int>(sizeof wide);
}

TEST(Shared, EverySpellingIsOneVariableForTheBlock) {
  auto out = zeros(2);
  spellings<<<1, 2, 4 * sizeof(int)>>>(out.data());
  EXPECT_THAT(out.to_host(), Each(31));
}

}  // namespace
