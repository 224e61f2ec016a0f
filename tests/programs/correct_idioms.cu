// Idioms from textbooks that tempt a checker. All are correct: none may give a finding.
#include <cooperative_groups.h>
#include <algorithm>
#include <cstdio>
#include <memory>
#include <thread>
#include <vector>
namespace cg = cooperative_groups;

int failures = 0;
#define EXPECT(condition) if (!(condition)) ++failures, printf("line %d is wrong\n", __LINE__)

template <class T> struct Array {
  T* p; size_t n;
  Array(size_t n, T value = T()) : n(n) {
    std::vector<T> host(n, value);
    cudaMalloc(&p, n * sizeof(T));
    cudaMemcpy(p, host.data(), n * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Array() { cudaFree(p); }
  T operator[](size_t i) const { T v; cudaMemcpy(&v, p + i, sizeof v, cudaMemcpyDeviceToHost); return v; }
};
#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

__device__ unsigned tickets = 0;
__global__ void last_block_sums(const int* in, int* partial, int* total) {
  __shared__ int part[64];
  __shared__ bool last;
  part[threadIdx.x] = in[GLOBAL_ID];
  __syncthreads();
  for (int s = 32; s > 0; s /= 2) {
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = part[0];
    __threadfence();
    last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
  if (last && threadIdx.x == 0) tickets = 0;
}

__global__ void locked_add(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Each block waits for the one after it, through a volatile flag.
__global__ void chain(volatile int* ready, int* values) {
  const int b = blockIdx.x;
  if (threadIdx.x == 0 && b + 1 < gridDim.x) while (ready[b + 1] == 0) {}
  __syncthreads();
  values[GLOBAL_ID] = 1 + (b + 1 < gridDim.x ? values[(b + 2) * blockDim.x - 1 - threadIdx.x] : 0);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ready[b] = 1;
}

__global__ void grid_barrier(int* arrived, int* a, int* b) {
  a[GLOBAL_ID] = GLOBAL_ID;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  b[GLOBAL_ID] = a[gridDim.x * blockDim.x - 1 - GLOBAL_ID];
}

__global__ void cas_and_peek(double* sum, int* most) {
  unsigned long long* bits = (unsigned long long*)sum;
  unsigned long long old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __double_as_longlong(0.5 + __longlong_as_double(assumed)));
  } while (assumed != old);
  if ((int)GLOBAL_ID > *most) atomicMax(most, (int)GLOBAL_ID);
}

__global__ void compact(int* count, int* out) {
  if (GLOBAL_ID % 3 == 0) out[atomicAdd(count, 1)] = GLOBAL_ID;
}

__global__ void warp_steps(int* out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = 1;
  __syncthreads();
  if (t < 32) {
    int v = s[t];
    for (int step = 32; step > 0; step /= 2) { v += s[t + step]; __syncwarp(); s[t] = v; __syncwarp(); }
  }
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  __shared__ int ring[64];
  ring[t] = t;
  tile.sync();
  out[t] = t == 0 ? s[0] : ring[t ^ 7];
}

__global__ void row_sum_in_place(int* row, int n) {
  const unsigned mask = __ballot_sync(0xffffffff, threadIdx.x < n);
  if (threadIdx.x >= n) return;
  int v = row[n - 1 - threadIdx.x];
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(mask, v, step);
    if (threadIdx.x + step < n) v += other;
  }
  if (threadIdx.x == 0) row[0] = v;
}

__global__ void second_stage_with_full_mask(int* out) {
  if (threadIdx.x >= 8) return;
  int v = 1;
  for (int step = 4; step > 0; step /= 2) v += __shfl_down_sync(0xffffffff, v, step);
  if (threadIdx.x == 0) *out = v;
}

__global__ void blelloch(int* data) {
  extern __shared__ int temp[];
  const int t = threadIdx.x, n = 2 * blockDim.x;
  temp[2 * t] = data[2 * t];
  temp[2 * t + 1] = data[2 * t + 1];
  int offset = 1;
  for (int d = n / 2; d > 0; d /= 2, offset *= 2) {
    __syncthreads();
    if (t < d) temp[offset * (2 * t + 2) - 1] += temp[offset * (2 * t + 1) - 1];
  }
  if (t == 0) temp[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset /= 2;
    __syncthreads();
    if (t < d) {
      const int a = offset * (2 * t + 1) - 1, b = a + offset, kept = temp[a];
      temp[a] = temp[b];
      temp[b] += kept;
    }
  }
  __syncthreads();
  data[2 * t] = temp[2 * t];
  data[2 * t + 1] = temp[2 * t + 1];
}

struct Pixel { unsigned char r, g, b; };
struct Padded { char tag; double value; };
struct Complex { double re, im; };
__global__ void narrow(char* bytes, Pixel* pixels, Padded* padded, Complex* shifted, float4* wide) {
  const int i = GLOBAL_ID;
  bytes[i] = i;
  pixels[i] = Pixel{1, 2, 3};
  padded[i].tag = 1;
  padded[i].value = i;
  Padded copy = padded[i];
  shifted[i] = Complex{copy.value, 0};
  wide[i] = make_float4(1, 2, 3, 4);
}

__global__ void same_values(int* is_composite, int n, int* results) {
  __shared__ int size;
  size = n;
  __syncthreads();
  for (int j = 2 * (GLOBAL_ID + 2); j < size; j += GLOBAL_ID + 2) is_composite[j] = 1;
  results[blockIdx.x] = blockIdx.x;
}

__constant__ float weights[3];
__device__ const int primes[] = {2, 3, 5};
__managed__ int visits;
struct Shape { __device__ virtual int sides() const { return 0; } __device__ virtual ~Shape() {} };
struct Square : Shape { __device__ int sides() const override { return 4; } };
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
__device__ void swap_ints(int& a, int& b) { int t = a; a = b; b = t; }
__global__ void language(int* out) {
  static int calls;
  const char* text = "abc";
  const int table[] = {10, 20, 30};
  int local[3] = {};
  int* heap = (int*)malloc(2 * sizeof(int));
  Shape* shape = new Square;
  int* more = new int[2];
  const int k = threadIdx.x % 3;
  memcpy(local, table, sizeof local);
  swap_ints(local[0], local[2]);
  more[1] = heap[1] = shape->sides();
  out[threadIdx.x] = text[k] + local[k] + primes[k] + (int)weights[k] + heap[1] + more[1] + fib(5) + __ldg(&primes[0]);
  atomicAdd(&calls, 1);
  atomicAdd(&visits, 1);
  if (threadIdx.x == 99) printf("%s\n", text);
  delete shape;
  delete[] more;
  free(heap);
}

__global__ void add_one(int* p, int n) { if (GLOBAL_ID < n) p[GLOBAL_ID] += 1; }
__global__ void fill_rows(char* base, size_t pitch) { ((int*)(base + blockIdx.x * pitch))[threadIdx.x] = 7; }
__global__ void interior(int* out, int n) { if (GLOBAL_ID > 0 && GLOBAL_ID < n - 1) out[GLOBAL_ID] = 1; }

void streams() {
  const int n = 400, chunk = 100;
  int *host, *device, *managed;
  cudaMallocHost(&host, n * sizeof(int));
  cudaMalloc(&device, n * sizeof(int));
  cudaMallocManaged(&managed, n * sizeof(int));
  cudaStream_t s[4];
  for (int i = 0; i < 4; ++i) {
    cudaStreamCreate(&s[i]);
    std::fill(host + i * chunk, host + (i + 1) * chunk, i);  // While earlier chunks are in flight.
    cudaMemcpyAsync(device + i * chunk, host + i * chunk, chunk * sizeof(int), cudaMemcpyHostToDevice, s[i]);
    add_one<<<1, 128, 0, s[i]>>>(device + i * chunk, chunk);
    cudaMemcpyAsync(host + i * chunk, device + i * chunk, chunk * sizeof(int), cudaMemcpyDeviceToHost, s[i]);
  }
  cudaStreamAddCallback(s[1], [](cudaStream_t, cudaError_t, void* p) { *(int*)p += 10; }, host + chunk, 0);
  cudaStreamSynchronize(s[0]);
  EXPECT(host[0] == 1);
  add_one<<<4, 128>>>(device, n);  // The default stream waits for the others.
  cudaEvent_t start, stop;
  float ms;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  memset(managed, 0, n * sizeof(int));
  add_one<<<4, 128>>>(managed, n);
  cudaEventRecord(stop);
  while (cudaEventQuery(stop) == cudaErrorNotReady) {}
  cudaEventElapsedTime(&ms, start, stop);
  EXPECT(host[chunk] == 12 && managed[n - 1] == 1);
  std::thread([&] { add_one<<<4, 128>>>(managed, n); cudaDeviceSynchronize(); }).join();
  EXPECT(managed[0] == 2);
  for (cudaStream_t stream : s) cudaStreamDestroy(stream);
  cudaFreeHost(host);
  cudaFree(device);
  cudaFree(managed);
}

void partly_written() {
  int *raw, host[64], count;
  cudaMalloc(&raw, sizeof host);
  std::unique_ptr<int, decltype(&cudaFree)> owner(raw, cudaFree);
  Array<int> counter(1);
  compact<<<2, 32>>>(counter.p, raw);
  cudaMemcpy(host, raw, sizeof host, cudaMemcpyDeviceToHost);
  count = counter[0];
  std::sort(host, host + count);
  EXPECT(count == 22 && host[21] == 63);

  int* edged;
  cudaMalloc(&edged, sizeof host);
  interior<<<2, 32>>>(edged, 64);
  cudaMemcpy(host, edged, sizeof host, cudaMemcpyDeviceToHost);
  EXPECT(std::count(host + 1, host + 63, 1) == 62);
  cudaFree(edged);

  char* base;
  size_t pitch;
  cudaMallocPitch(&base, &pitch, 5 * sizeof(int), 3);
  fill_rows<<<3, 5>>>(base, pitch);
  cudaMemcpy2D(host, 20, base, pitch, 20, 3, cudaMemcpyDeviceToHost);
  EXPECT(std::count(host, host + 15, 7) == 15);
  cudaFree(base);

  void* too_big;
  EXPECT(cudaMalloc(&too_big, size_t{1} << 50) != cudaSuccess && cudaGetLastError() != cudaSuccess);
}

Array<int> lives_until_exit(4);

int main() {
  { Array<int> in(512, 1), partial(8), total(1);
    for (int i = 0; i < 2; ++i) last_block_sums<<<8, 64>>>(in.p, partial.p, total.p);
    EXPECT(total[0] == 1024); }
  { Array<int> m(2); locked_add<<<5, 40>>>(m.p, m.p + 1); EXPECT(m[1] == 200); }
  { Array<int> ready(4), values(4 * 32); chain<<<4, 32>>>(ready.p, values.p); EXPECT(values[0] == 4); }
  { Array<int> arrived(1), a(192), b(192); grid_barrier<<<6, 32>>>(arrived.p, a.p, b.p); EXPECT(b[0] == 191); }
  { Array<double> sum(1); Array<int> most(1); cas_and_peek<<<4, 50>>>(sum.p, most.p); EXPECT(sum[0] == 100 && most[0] == 199); }
  { Array<int> out(64); warp_steps<<<1, 64>>>(out.p); EXPECT(out[0] == 64 && out[9] == 14); }
  { Array<int> row(20, 2); row_sum_in_place<<<1, 32>>>(row.p, 20); EXPECT(row[0] == 40); }
  { Array<int> out(1); second_stage_with_full_mask<<<1, 32>>>(out.p); EXPECT(out[0] == 8); }
  { Array<int> data(128, 1); auto kernel = blelloch; kernel<<<1, 64, 128 * sizeof(int)>>>(data.p); EXPECT(data[127] == 127); }
  { Array<char> bytes(70); Array<Pixel> pixels(70); Array<double> doubles(141); Array<float4> wide(70);
    Padded* padded;
    cudaMalloc(&padded, 70 * sizeof(Padded));
    narrow<<<2, 35>>>(bytes.p, pixels.p, padded, (Complex*)(doubles.p + 1), wide.p);
    EXPECT(bytes[69] == 69 && pixels[69].b == 3 && doubles[139] == 69 && wide[69].w == 4);
    cudaFree(padded); }
  { Array<int> sieve(1000), results(2); same_values<<<2, 16>>>(sieve.p, 1000, results.p); EXPECT(sieve[997] == 0 && sieve[961] == 1); }
  { const float w[3] = {1, 1, 1}; Array<int> out(6);
    cudaMemcpyToSymbol(weights, w, sizeof w);
    language<<<1, 6>>>(out.p);
    EXPECT(out[0] == 'a' + 30 + 2 + 1 + 4 + 4 + 5 + 2 && visits == 6); }
  streams();
  partly_written();
  printf("result: %s\n", failures == 0 && cudaGetLastError() == cudaSuccess ? "right" : "wrong");
}
