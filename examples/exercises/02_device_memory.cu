// Exercise 2: take data to the GPU, and bring the result back.
//
// A GPU has its own memory, and a kernel cannot use the host's. The kernel here is done: it makes
// y = a * x + y. Write the host's side, with these calls:
//
//     cudaMalloc(&pointer, bytes);
//     cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);    // or cudaMemcpyDeviceToHost
//     cudaFree(pointer);
#include "checks/02_device_memory.hpp"

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// x and y are in host memory.
void solve(float a, const float* x, float* y, int n) {
  const size_t bytes = BLANK("the size of n floats, in bytes", n);
  float* device_x = nullptr;
  float* device_y = nullptr;
  BLANK("allocate both arrays on the device", device_x, device_y, bytes);
  BLANK("copy both inputs to the device", device_x, device_y, x, y, bytes);

  const int threads = 256;
  const int blocks = BLANK("enough blocks for n threads, and no more", n, threads);
  saxpy<<<blocks, threads>>>(a, device_x, device_y, n);

  BLANK("copy the result back, which also waits for the kernel", y, device_y, bytes);
  BLANK("free both arrays", device_x, device_y);
}
