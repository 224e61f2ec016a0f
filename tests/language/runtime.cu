// The runtime API in ordinary use, and launches that fail. tests/programs has its edges.
#undef NDEBUG
#include <cassert>
#include <thread>

#include "zeros.hpp"

namespace {

using testing::Each;
using testing::ElementsAre;

__managed__ int managed_total = 1;
__constant__ float scale[2] = {2, 3}, unused_neighbour;

__global__ void add_to(int* cell, int amount) { *cell += amount; }
__global__ void add_by_reference(int& cell) { cell += static_cast<int>(scale[1]) + managed_total; }
template <class T>
__global__ void note_null(T* out, const int* maybe) {
  *out = maybe == nullptr;
}
template <class Function>
__global__ void apply(int* out, Function function) {
  *out = function(*out);
}
__global__ void number_rows(char* base, size_t pitch) {
  reinterpret_cast<int*>(base + blockIdx.x * pitch)[threadIdx.x] =
      static_cast<int>(10 * blockIdx.x + threadIdx.x);
}
__global__ void insist(int wrong_thread) { assert(static_cast<int>(threadIdx.x) != wrong_thread); }
__global__ void mathematics(float* out) {
  float sine = 0;
  float cosine = 0;
  sincospif(0.5F, &sine, &cosine);
  const float results[] = {rsqrtf(16),
                           sine,
                           cosine,
                           __fdividef(1, 4),
                           __saturatef(7),
                           min(2.5F, 3.0F),
                           roundf(__expf(1) * 100),
                           norm3df(2, 3, 6),
                           make_float4(1, 2, 3, 4).w};
  out[threadIdx.x] = results[threadIdx.x];
}

TEST(Memory, ManagedAndMappedAreSeenFromBothSides) {
  int* managed = nullptr;
  int* pinned = nullptr;
  int* mapped = nullptr;
  gl::check(cudaMallocManaged(&managed, sizeof(int)));
  gl::check(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped));
  gl::check(cudaHostGetDevicePointer(&mapped, pinned, 0));
  *managed = 10;
  *pinned = 20;
  managed_total = 100;
  add_by_reference<<<1, 1>>>(*managed);
  add_to<<<1, 1>>>(mapped, 5);
  gl::check(cudaDeviceSynchronize());
  EXPECT_EQ(*managed, 113);
  EXPECT_EQ(*pinned, 25);
  size_t bytes = 0;
  gl::check(cudaGetSymbolSize(&bytes, unused_neighbour));
  EXPECT_EQ(bytes, sizeof(float));
  gl::check(cudaFree(managed));
  gl::check(cudaFreeHost(pinned));
}

TEST(Memory, PitchedRowsCopyWithoutTheirPadding) {
  char* base = nullptr;
  size_t pitch = 0;
  int host[6] = {};
  gl::check(cudaMallocPitch(&base, &pitch, 3 * sizeof(int), 2));
  number_rows<<<2, 3>>>(base, pitch);
  gl::check(
      cudaMemcpy2D(host, 3 * sizeof(int), base, pitch, 3 * sizeof(int), 2, cudaMemcpyDeviceToHost));
  EXPECT_THAT(host, ElementsAre(0, 1, 2, 10, 11, 12));
  gl::check(cudaFree(base));
}

TEST(Memory, ABoxIsCopiedOutOfAVolume) {
  std::vector<int> cube(27);
  for (int i = 0; i < 27; ++i) cube[i] = i;
  auto corner = zeros(8);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {cube.data(), 12, 12, 3};
  copy.srcPos = {4, 1, 1};
  copy.dstPtr = {corner.data(), 8, 8, 2};
  copy.extent = make_cudaExtent(8, 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  gl::check(cudaMemcpy3D(&copy));
  EXPECT_THAT(corner.to_host(), ElementsAre(13, 14, 16, 17, 22, 23, 25, 26));
}

TEST(Streams, ACallbackRunsAfterEarlierWork) {
  gl::PinnedBuffer<int> cell(1);
  cell[0] = 1;
  const gl::Stream stream;
  add_to<<<1, 1, 0, stream>>>(cell.data(), 2);
  gl::check(cudaLaunchHostFunc(
      stream, [](void* data) { *static_cast<int*>(data) *= 10; }, cell.data()));
  add_to<<<1, 1, 0, stream>>>(cell.data(), 4);
  stream.synchronize();
  EXPECT_EQ(cell[0], 34);
}

void triple_with_lambda(int* cell) {
  const int factor = 3;
  apply<<<1, 1>>>(cell, [=] __device__(int value) { return value * factor; });
}

TEST(Launches, TakeNullLambdasAndArgumentArrays) {
  auto out = zeros(1);
  int* cell = out.data();
  note_null<<<1, 1>>>(cell, NULL);  // NOLINT(modernize-use-nullptr)
  triple_with_lambda(cell);
  int amount = 4;
  void* arguments[] = {&cell, &amount};
  gl::check(cudaLaunchKernel(add_to, 1, 1, arguments));
  EXPECT_THAT(out.to_host(), ElementsAre(7));
}

TEST(Launches, ComeFromSeveralHostThreads) {
  auto out = zeros(4);
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([cell = out.data() + t] {
      for (int i = 0; i < 50; ++i) add_to<<<1, 1>>>(cell, 1);
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(out.to_host(), Each(50));
}

TEST(Launches, AFailedAssertFailsTheLaunchAndEveryLaterCall) {
  expect_output_alone(
      [] {
        insist<<<1, 8>>>(5);
        std::printf("sync: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
        std::printf("later: %s\n", cudaGetErrorName(cudaFree(nullptr)));
      },
      testing::AllOf(Says("!= wrong_thread", "sync: cudaErrorAssert", "later: cudaErrorAssert"),
                     testing::ContainsRegex("thread:? .?5")));
}

TEST(Math, HasCudasOwnFunctions) {
  auto out = zeros<float>(9);
  mathematics<<<1, 9>>>(out.data());
  EXPECT_TRUE(gl::verify(out, std::vector<float>{0.25, 1, 0, 0.25, 1, 2.5, 272, 7, 4}));
}

}  // namespace
