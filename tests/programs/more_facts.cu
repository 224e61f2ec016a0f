// More of what the CUDA runtime and a kernel do at their edges, one fact a line.
// more_facts.txt holds the output on an H200 with CUDA 13.0.
#include <cuda_runtime.h>

#include <cassert>
#include <cmath>
#include <cstdio>

#define SHOW(call) (std::printf("%-78s %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

constexpr unsigned full = 0xffffffffU;

__constant__ int table[4];
__device__ int counter = 7;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void with_tile(int* out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = 1;
  __syncthreads();
  *out = tile[0];
}
__global__ void greet() { printf("from the kernel\n"); }
__global__ void store(int* out) { *out = 1; }
__global__ void stop() { __trap(); }
__global__ void insist(int value) { assert(value == 1); }

__global__ void partial_warp(int* out) {
  const int lane = static_cast<int>(threadIdx.x);
  out[lane] = __shfl_down_sync(full, lane + 100, 4);
  out[32 + lane] = static_cast<int>(__ballot_sync(full, 1));
  out[64 + lane] = __all_sync(full, 1);
  out[96 + lane] = static_cast<int>(__activemask());
}

__global__ void integer_ops(int* out, int zero) {
  int* next = out;
  const float big = 3e10F + static_cast<float>(zero);
  *next++ = static_cast<int>(__float2uint_rz(-big));
  *next++ = __float2int_rd(-2.5F);
  *next++ = __float2int_ru(2.1F);
  *next++ = __double2int_rn(3.5);
  *next++ = __double2int_rz(nan("") + zero);
  *next++ = __mulhi(-5, 1 << 30);
  *next++ = static_cast<int>(__umulhi(full, 7));
  *next++ = static_cast<int>(__brev(6));
  *next++ = static_cast<int>(__byte_perm(0x03020100, 0x07060504, 0x1357));
  *next++ = static_cast<int>(__sad(-3, 4, 10));
  *next++ = __clzll(1);
  *next++ = __ffsll(1LL << 40);
  *next++ = __hadd(-3, 0);
  *next++ = __rhadd(3, 4);
  *next++ = static_cast<int>(__funnelshift_l(0x80000000U, 1, 33));
  *next++ = static_cast<int>(__funnelshift_r(1, 1, 1));
  *next++ = static_cast<int>(__saturatef(nanf("")) * 10);
  *next++ = static_cast<int>(min(nanf("") + big, 2.0F));
  *next = static_cast<int>(__umul24(0x1000003, 5));
}

void print_row(const char* name, const int* device, int count) {
  int host[32] = {};
  cudaMemcpy(host, device, count * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%s:", name);
  for (int i = 0; i < count; ++i) std::printf(" %d", host[i]);
  std::printf("\n");
}

int type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess ? attributes.type : -1;
}

void memory_facts(int* d) {
  int host[64] = {};
  int* pinned = nullptr;
  int* managed = nullptr;
  void* found = nullptr;
  size_t size = 0;
  SHOW(cudaMallocHost(&pinned, 0));
  SHOW(cudaMallocManaged(&managed, 0));
  SHOW(cudaMalloc(static_cast<void**>(nullptr), 4));
  SHOW(cudaMallocHost(&pinned, sizeof host));
  SHOW(cudaMallocManaged(&managed, sizeof host));
  SHOW(cudaMemset(&counter, 0, 4));
  SHOW(cudaGetSymbolAddress(&found, counter));
  std::printf("types: host %d, null %d, pinned %d, device %d, inside %d, managed %d, symbol %d\n",
              type_of(host), type_of(nullptr), type_of(pinned), type_of(d), type_of(d + 5),
              type_of(managed), type_of(found));
  SHOW(cudaMemcpy(d, d + 8, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(d, d + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, d, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, pinned, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, d, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, managed, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy(d, pinned, sizeof host + 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, host, 4, static_cast<cudaMemcpyKind>(7)));
  SHOW(cudaMemcpyAsync(d, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 32, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaHostGetDevicePointer(&found, pinned, 0));
  SHOW(cudaHostGetDevicePointer(&found, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, sizeof host, cudaHostRegisterDefault));
  SHOW(cudaHostRegister(host, sizeof host, cudaHostRegisterDefault));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaMemcpyToSymbol(table, host, sizeof table));
  SHOW(cudaMemcpyToSymbol(table, host, sizeof table + 4));
  SHOW(cudaMemcpyToSymbol(table, host, sizeof table, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(&counter, host, 4));
  SHOW(cudaMemcpyToSymbol("table", host, 4));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyFromSymbol(host, counter, 4));
  SHOW(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolSize(&size, table));
  std::printf("counter %d, size of table %zu\n", host[0], size);
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(d));
  SHOW(cudaFreeHost(managed));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(managed));
  SHOW(cudaMallocPitch(&found, &size, 100, 3));
  std::printf("pitch for 100 bytes: %zu\n", size);
  SHOW(cudaFree(found));
}

void launch_facts(int* d) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamWaitEvent(nullptr, event, 0));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaEventDestroy(event));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamSynchronize(cudaStreamPerThread));

  bounded<<<1, 65>>>();
  std::printf("65 threads, bounds of 64: %s\n", cudaGetErrorName(cudaGetLastError()));
  with_tile<<<1, 1, 49152>>>(d);
  std::printf("static and dynamic over 48 KiB: %s\n", cudaGetErrorName(cudaGetLastError()));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  nothing<<<1, 1, 65536>>>();
  std::printf("64 KiB after asking for it: %s\n", cudaGetErrorName(cudaGetLastError()));

  greet<<<1, 1>>>();
  std::printf("from the host, before waiting\n");
  cudaDeviceSynchronize();
  std::printf("from the host, after waiting\n");

  partial_warp<<<1, 6>>>(d);
  print_row("6 lanes, shfl_down(lane + 100, 4)", d, 6);
  print_row("ballot(1)", d + 32, 6);
  print_row("all(1)", d + 64, 6);
  print_row("activemask", d + 96, 6);
  integer_ops<<<1, 1>>>(d, 0);
  print_row("integer_ops", d, 19);
}

void after_fault(const char* name) {
  void* memory = nullptr;
  int devices = 0;
  std::printf("%s: sync %s", name, cudaGetErrorName(cudaDeviceSynchronize()));
  std::printf(", get %s", cudaGetErrorName(cudaGetLastError()));
  std::printf(", get %s", cudaGetErrorName(cudaGetLastError()));
  std::printf(", malloc %s", cudaGetErrorName(cudaMalloc(&memory, 4)));
  std::printf(", count %s", cudaGetErrorName(cudaGetDeviceCount(&devices)));
  cudaGetLastError();
  nothing<<<1, 1>>>();
  std::printf(", launch %s\n", cudaGetErrorName(cudaGetLastError()));
}

// A fault ends a process's use of the GPU, so the argument picks one.
int main(int argc, char** argv) {
  const char fault = argc > 1 ? argv[1][0] : ' ';
  if (fault == 'n') store<<<1, 1>>>(nullptr);
  if (fault == 't') stop<<<1, 1>>>();
  if (fault == 'a') insist<<<1, 1>>>(2);
  if (argc > 1) {
    after_fault(argv[1]);
    return 0;
  }
  int* d = nullptr;
  cudaMalloc(&d, 4096);
  memory_facts(d);
  launch_facts(d);
  cudaFree(d);
}
