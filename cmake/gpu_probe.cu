// Exits with 0 only if a kernel really runs on this machine.
#include <cuda_runtime.h>

__device__ int answer = 0;

__global__ void set_answer() { answer = 1; }

int main() {
  int seen = 0;
  set_answer<<<1, 1>>>();
  cudaMemcpyFromSymbol(&seen, answer, sizeof seen);
  return seen == 1 ? 0 : 1;
}
