// Small runs for the page's tests. The first argument names one, so that one build serves them all.
#include <string>

constexpr int tile = 8;

__global__ void one_each(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}

__global__ void unguarded(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void striding(int* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = i;
  }
}

__global__ void down_a_column(int* out) { out[threadIdx.x * 32] = 1; }

__global__ void idle() {}

__global__ void unfilled_tail(int* out, int n) {
  __shared__ int part[4];
  const int i = blockIdx.x * 4 + threadIdx.x;
  if (i < n) part[threadIdx.x] = i;
  out[i] = part[threadIdx.x];
}

__global__ void reduce(const int* in, int* out) {
  __shared__ int sums[64];
  const unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * 64 + t];
  __syncthreads();
  for (unsigned half = 32; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void matmul(const int* a, const int* b, int* c, int n) {
  __shared__ int tile_a[tile][tile];
  __shared__ int tile_b[tile][tile];
  const unsigned row = blockIdx.y * tile + threadIdx.y;
  const unsigned col = blockIdx.x * tile + threadIdx.x;
  int sum = 0;
  for (int first = 0; first < n; first += tile) {
    tile_a[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    tile_b[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + col];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += tile_a[threadIdx.y][k] * tile_b[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int* zeros(int count) {
  int* buffer = nullptr;
  cudaMalloc(&buffer, count * sizeof(int));
  cudaMemset(buffer, 0, count * sizeof(int));
  return buffer;
}

void too_few_threads() {
  int host[100];
  int* out = nullptr;
  cudaMalloc(&out, sizeof host);
  one_each<<<1, 64>>>(out, 100);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(out);
}

void two_streams() {
  int* out = zeros(1024);
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  idle<<<1, 4, 0, stream>>>();
  down_a_column<<<1, 32>>>(out);
  cudaStreamDestroy(stream);
  cudaFree(out);
}

int main(int argc, char** argv) {
  const std::string scene = argc > 1 ? argv[1] : "";
  if (scene == "too_few") too_few_threads();
  if (scene == "streams") two_streams();
  if (scene == "stride") striding<<<2, 3>>>(zeros(10), 10);
  if (scene == "spare") one_each<<<2, 64>>>(zeros(100), 100);
  if (scene == "overrun") unguarded<<<2, 64>>>(zeros(100));
  if (scene == "tail") unfilled_tail<<<2, 4>>>(zeros(8), 6);
  if (scene == "reduce") reduce<<<2, 64>>>(zeros(128), zeros(2));
  if (scene == "matmul") {
    matmul<<<dim3(3, 3), dim3(tile, tile)>>>(zeros(576), zeros(576), zeros(576), 24);
  }
  if (scene == "huge") one_each<<<1 << 16, 256>>>(zeros(1 << 24), (1 << 24) - 100);
  if (scene == "many") {
    int* out = zeros(10000);
    for (int n = 1; n <= 10000; ++n) one_each<<<1, 4>>>(out + n - 1, 1);
  }
  if (scene != "nothing") cudaDeviceReset();
}
