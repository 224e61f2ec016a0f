// Kernels with divergence, uneven loops, partial warps, and elements of every size.
// more_patterns.txt holds what Nsight Compute read for each: see docs/reports.md.
// Only the addresses matter, so some read cells that nothing has set.
// Each loop says `#pragma unroll 1`, so that nvcc runs it as it is written.
#include <cuda_runtime.h>

struct Triple { float x, y, z; };
struct Quad { float a, b, c, d; };
__constant__ float weights[64];
__device__ float table[1024];

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned scramble(unsigned i) { return i * 2654435761u >> 12; }

// ---- Element sizes
template <class T> __global__ void copy(const T* in, T* out) { out[id()] = in[id()]; }
template <class T> __global__ void every_third(const T* in, T* out) { out[id() * 3] = in[id() * 3 + 1]; }
template <class T> __global__ void one_for_all(const T* in, T* out) { out[id()] = in[blockIdx.x]; }
template <class T> __global__ void four_values(const T* in, T* out) { out[id()] = in[threadIdx.x % 4 * 16]; }
template <class T> __global__ void gather(const T* in, T* out) { out[id()] = in[scramble(id()) % 200]; }
template <class T> __global__ void last_writer(const T* in, T* out) { out[blockIdx.x] = in[0]; }
__global__ void reversed(const float* in, float* out) { out[299 - id()] = in[id()]; }
__global__ void variables(float* out) { out[id()] = weights[threadIdx.x % 64] + table[id() * 2]; }

// ---- Divergence
__global__ void odd_lanes(const float* in, float* out) { if (id() % 2) out[id()] = in[id()]; }
__global__ void two_branches(const float* in, float* out, int* other) {
  if (id() % 3 == 0) out[id()] = in[id()];
  else other[id() * 2] = id();
}
__global__ void early_return(const float* in, float* out) {
  if (scramble(id()) % 4 == 0) return;
  out[id()] = in[id() + 3];
}
__global__ void rows(const float* in, float* out, int width, int height) {
  const int x = id(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[x * height + y];
}

// ---- Loops
__global__ void triangle(const float* in, float* out) {
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < threadIdx.x; ++k) sum += in[k * 64 + threadIdx.x];
  out[id()] = sum;
}
__global__ void late_start(const float* in, float* out, int n) {
  float sum = 0;
#pragma unroll 1
  for (int k = threadIdx.x; k < n; ++k) sum += in[k];
  out[id()] = sum;
}
__global__ void taking_turns(float* out, int n) {
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    if ((k + threadIdx.x) % 4 == 0) out[k * 64 + threadIdx.x] = k;
}
__global__ void skipping(const float* in, float* out, int n) {
  float sum = 0;
  int k = 0;
#pragma unroll 1
  while (k++ < n) {
    if (scramble(id() * 64 + k) % 3 != 0) continue;
    sum += in[k * 128 + id()];
  }
  out[id()] = sum;
}
__global__ void ragged_nest(const float* in, float* out, int n) {
#pragma unroll 1
  for (int row = 0; row < n; ++row) {
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < (threadIdx.x + row) % 5; ++k) sum += in[(row * 5 + k) * 64 + threadIdx.x];
    out[row * 64 + threadIdx.x] = sum;
  }
}
__global__ void search(const float* in, float* out, int n) {
  int k = 0;
#pragma unroll 1
  do {
    if (in[k * 64 + threadIdx.x] + k >= scramble(id()) % 9) break;
  } while (++k < n);
  out[id()] = k;
}
__global__ void short_tail(const float* in, float* out, int n) {
#pragma unroll 1
  for (int i = id(); i < n; i += blockDim.x * gridDim.x) out[i] = in[i];
}

// ---- Shared memory. Thread t writes cell t * Write / 4, and reads cell (t ^ 1) * Read / 4.
template <class T, int Write, int Read>
__global__ void banks(const T* in, T* out) {
  __shared__ T cells[1100];
  const T value = in[0];
  cells[threadIdx.x * Write / 4] = value;
  __syncthreads();
  out[threadIdx.x] = cells[(threadIdx.x ^ 1) * Read / 4];
}
template <class T, int Period, int Stride>
__global__ void repeats(const T* in, T* out) {
  __shared__ T cells[1100];
  const T value = in[0];
  cells[threadIdx.x % Period * Stride] = value;
  __syncthreads();
  out[threadIdx.x] = cells[(threadIdx.x + 1) % Period * Stride];
}
template <class T>
__global__ void shared_gather(const T* in, T* out) {
  __shared__ T cells[128];
  cells[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x % 5) out[threadIdx.x] = cells[scramble(threadIdx.x) % 128];
}
__global__ void strided_tree(const float* in, float* out) {
  __shared__ float part[256];
  part[threadIdx.x] = in[id()];
  __syncthreads();
#pragma unroll 1
  for (int step = 1; step < blockDim.x; step *= 2) {
    const int at = 2 * step * threadIdx.x;
    if (at < blockDim.x) part[at] += part[at + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}
__global__ void tile_16(const float* in, float* out) {
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 50 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 50 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// ---- Where nvcc changes the accesses, so that its counts differ from the source's.
__global__ void differs_read_twice(const float* in, float* out) { out[id()] = in[id()] * in[id()]; }
__global__ void differs_unrolled(const float* in, float* out) {
  float sum = 0;
  for (int k = 0; k < threadIdx.x; ++k) sum += in[k * 64 + threadIdx.x];
  out[id()] = sum;
}
__global__ void differs_fields(const float4* in, float* out) { out[id()] = in[id()].x + in[id()].y + in[id()].z + in[id()].w; }
__global__ void differs_branches(const float* in, float* out) {
  if (id() % 2) out[id()] = in[id()] + 1;
  else out[id()] = in[id()] * 2;
}
// g++ makes a branch of this choice; clang and nvcc do not.
__global__ void either_array(const float* a, const float* b, float* out) { out[id()] = (id() % 2 ? a : b)[id()]; }

char *in, *out;
#define ARRAYS(T) (const T*)in, (T*)out

template <class T>
void each_size() {
  copy<T><<<2, 64>>>(ARRAYS(T));
  every_third<T><<<2, 50>>>(ARRAYS(T));
  one_for_all<T><<<2, 64>>>(ARRAYS(T));
  four_values<T><<<2, 64>>>(ARRAYS(T));
  gather<T><<<2, 64>>>(ARRAYS(T));
  last_writer<T><<<2, 64>>>(ARRAYS(T));
  banks<T, 4, 4><<<1, 32>>>(ARRAYS(T));
  banks<T, 8, 16><<<1, 32>>>(ARRAYS(T));
  banks<T, 128, 132><<<1, 32>>>(ARRAYS(T));
  banks<T, 2, 1><<<1, 64>>>(ARRAYS(T));
  banks<T, 64, 32><<<1, 20>>>(ARRAYS(T));
  repeats<T, 2, 32><<<1, 32>>>(ARRAYS(T));
  repeats<T, 4, 16><<<1, 32>>>(ARRAYS(T));
  repeats<T, 16, 2><<<1, 32>>>(ARRAYS(T));
  shared_gather<T><<<1, 128>>>(ARRAYS(T));
}

int main() {
  const int bytes = 1 << 16;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(in, 0, bytes);
  each_size<char>();
  each_size<short>();
  each_size<float>();
  each_size<double>();
  each_size<float4>();
  copy<Triple><<<2, 64>>>(ARRAYS(Triple));
  copy<Quad><<<2, 64>>>(ARRAYS(Quad));
  copy<float><<<5, 7>>>(ARRAYS(float));
  reversed<<<3, 100>>>(ARRAYS(float));
  variables<<<2, 64>>>((float*)out);
  odd_lanes<<<2, 64>>>(ARRAYS(float));
  two_branches<<<2, 64>>>(ARRAYS(float), (int*)out + 1024);
  early_return<<<2, 80>>>(ARRAYS(float));
  either_array<<<2, 64>>>((float*)in + 1024, ARRAYS(float));
  rows<<<dim3(3, 3), dim3(12, 10)>>>(ARRAYS(float), 33, 25);
  triangle<<<1, 64>>>(ARRAYS(float));
  late_start<<<1, 48>>>(ARRAYS(float), 70);
  taking_turns<<<1, 64>>>((float*)out, 10);
  skipping<<<2, 64>>>(ARRAYS(float), 40);
  ragged_nest<<<1, 64>>>(ARRAYS(float), 12);
  search<<<1, 64>>>(ARRAYS(float), 7);
  short_tail<<<3, 40>>>(ARRAYS(float), 1001);
  strided_tree<<<2, 256>>>(ARRAYS(float));
  tile_16<<<1, dim3(16, 16)>>>(ARRAYS(float));
  differs_read_twice<<<2, 64>>>(ARRAYS(float));
  differs_unrolled<<<1, 64>>>(ARRAYS(float));
  differs_fields<<<2, 64>>>((float4*)in, (float*)out);
  differs_branches<<<2, 64>>>(ARRAYS(float));
  const cudaError_t status = cudaDeviceSynchronize();
  cudaFree(in);
  cudaFree(out);
  return status;
}
