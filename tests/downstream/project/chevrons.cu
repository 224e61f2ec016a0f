#include <cuda_runtime.h>

__global__ void reverse(int* values) {
  extern __shared__ int copy[];
  copy[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x];
}

void reverse_three(int* values) { reverse<<<1, 3, 3 * sizeof(int)>>>(values); }
