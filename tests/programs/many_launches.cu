// 10,000 small launches. With DIFFERENT set, no two of them make the same accesses.
__global__ void step(const float* from, float* to, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + 1;
}

int main() {
  const int n = 10250, different = getenv("DIFFERENT") != NULL;
  float *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMemset(a, 0, n * sizeof(float));
  for (int i = 0; i < 10000; i++) step<<<4, 64>>>(a + i * different, b + i * different, 250);
  cudaDeviceSynchronize();
  cudaFree(a);
  cudaFree(b);
}
