// Adds four million elements in one block of THREADS threads, as a first CUDA program does.
__global__ void add(int n, const float* x, float* y) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] = x[i] + y[i];
}

int main() {
  const int n = 1 << 22;
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  cudaMemset(x, 0, n * sizeof(float));
  cudaMemset(y, 0, n * sizeof(float));
  add<<<1, atoi(getenv("THREADS"))>>>(n, x, y);
  cudaDeviceSynchronize();
  cudaFree(x);
  cudaFree(y);
}
