// Sums ELEMENTS numbers with a tree, a fence and a ticket, and prints its CPU seconds and peak memory.
#include <sys/resource.h>

__device__ unsigned tickets;

__global__ void sum(const int* in, int n, int* partial) {
  __shared__ int part[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t != 0) return;
  partial[blockIdx.x] = part[0];
  __threadfence();
  if (atomicAdd(&tickets, 1) != gridDim.x - 1) return;
  for (int b = 1; b < gridDim.x; ++b) partial[0] += partial[b];
}

int main() {
  const int n = atoi(getenv("ELEMENTS")), blocks = (n + 255) / 256;
  int *in, *partial;
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&partial, blocks * sizeof(int));
  cudaMemset(in, 1, n * sizeof(int));
  sum<<<blocks, 256>>>(in, n, partial);
  cudaFree(in);
  cudaFree(partial);
  rusage use;
  getrusage(RUSAGE_SELF, &use);
  printf("%f %ld\n", double(clock()) / CLOCKS_PER_SEC, use.ru_maxrss);
}
