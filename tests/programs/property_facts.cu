// Compares each field of cudaDeviceProp with its attribute, and calls NVTX with no profiler. It prints
// only what is wrong. The numbers in LIMIT are those of an H200 with CUDA 13.0.
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>
#include <cstdio>
#include <string>

int compared = 0;
void expect(const char* what, long long found, long long wanted) {
  ++compared;
  if (found != wanted) std::printf("%s is %lld, not %lld\n", what, found, wanted);
}
int attribute(cudaDeviceAttr which) {
  int value = -7;
  cudaDeviceGetAttribute(&value, which, 0);
  return value;
}
#define EXPECT(found, wanted) expect(#found, (long long)(found), (long long)(wanted))
#define FIELD(field, name) EXPECT(int(p.field), attribute(cudaDevAttr##name))
#define LIMIT(field, name, value) FIELD(field, name), EXPECT(p.field, value)

void properties() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  LIMIT(maxThreadsPerBlock, MaxThreadsPerBlock, 1024);
  LIMIT(maxThreadsDim[0], MaxBlockDimX, 1024);
  LIMIT(maxThreadsDim[1], MaxBlockDimY, 1024);
  LIMIT(maxThreadsDim[2], MaxBlockDimZ, 64);
  LIMIT(maxGridSize[0], MaxGridDimX, 2147483647);
  LIMIT(maxGridSize[1], MaxGridDimY, 65535);
  LIMIT(maxGridSize[2], MaxGridDimZ, 65535);
  LIMIT(sharedMemPerBlock, MaxSharedMemoryPerBlock, 49152);
  LIMIT(totalConstMem, TotalConstantMemory, 65536);
  LIMIT(warpSize, WarpSize, 32);
  LIMIT(memPitch, MaxPitch, 2147483647);
  LIMIT(regsPerBlock, MaxRegistersPerBlock, 65536);
  LIMIT(textureAlignment, TextureAlignment, 512);
  LIMIT(texturePitchAlignment, TexturePitchAlignment, 32);
  LIMIT(surfaceAlignment, SurfaceAlignment, 512);
  LIMIT(maxTexture1D, MaxTexture1DWidth, 131072);
  LIMIT(maxTexture1DMipmap, MaxTexture1DMipmappedWidth, 32768);
  LIMIT(maxTexture2D[0], MaxTexture2DWidth, 131072);
  LIMIT(maxTexture2D[1], MaxTexture2DHeight, 65536);
  LIMIT(maxTexture2DMipmap[0], MaxTexture2DMipmappedWidth, 32768);
  LIMIT(maxTexture2DMipmap[1], MaxTexture2DMipmappedHeight, 32768);
  LIMIT(maxTexture2DLinear[0], MaxTexture2DLinearWidth, 131072);
  LIMIT(maxTexture2DLinear[1], MaxTexture2DLinearHeight, 65000);
  LIMIT(maxTexture2DLinear[2], MaxTexture2DLinearPitch, 2097120);
  LIMIT(maxTexture2DGather[0], MaxTexture2DGatherWidth, 32768);
  LIMIT(maxTexture2DGather[1], MaxTexture2DGatherHeight, 32768);
  LIMIT(maxTexture3D[0], MaxTexture3DWidth, 16384);
  LIMIT(maxTexture3D[1], MaxTexture3DHeight, 16384);
  LIMIT(maxTexture3D[2], MaxTexture3DDepth, 16384);
  LIMIT(maxTexture3DAlt[0], MaxTexture3DWidthAlt, 8192);
  LIMIT(maxTexture3DAlt[1], MaxTexture3DHeightAlt, 8192);
  LIMIT(maxTexture3DAlt[2], MaxTexture3DDepthAlt, 32768);
  LIMIT(maxTextureCubemap, MaxTextureCubemapWidth, 32768);
  LIMIT(maxTexture1DLayered[0], MaxTexture1DLayeredWidth, 32768);
  LIMIT(maxTexture1DLayered[1], MaxTexture1DLayeredLayers, 2048);
  LIMIT(maxTexture2DLayered[0], MaxTexture2DLayeredWidth, 32768);
  LIMIT(maxTexture2DLayered[1], MaxTexture2DLayeredHeight, 32768);
  LIMIT(maxTexture2DLayered[2], MaxTexture2DLayeredLayers, 2048);
  LIMIT(maxTextureCubemapLayered[0], MaxTextureCubemapLayeredWidth, 32768);
  LIMIT(maxTextureCubemapLayered[1], MaxTextureCubemapLayeredLayers, 2046);
  LIMIT(maxSurface1D, MaxSurface1DWidth, 32768);
  LIMIT(maxSurface2D[0], MaxSurface2DWidth, 131072);
  LIMIT(maxSurface2D[1], MaxSurface2DHeight, 65536);
  LIMIT(maxSurface3D[0], MaxSurface3DWidth, 16384);
  LIMIT(maxSurface3D[1], MaxSurface3DHeight, 16384);
  LIMIT(maxSurface3D[2], MaxSurface3DDepth, 16384);
  LIMIT(maxSurface1DLayered[0], MaxSurface1DLayeredWidth, 32768);
  LIMIT(maxSurface1DLayered[1], MaxSurface1DLayeredLayers, 2048);
  LIMIT(maxSurface2DLayered[0], MaxSurface2DLayeredWidth, 32768);
  LIMIT(maxSurface2DLayered[1], MaxSurface2DLayeredHeight, 32768);
  LIMIT(maxSurface2DLayered[2], MaxSurface2DLayeredLayers, 2048);
  LIMIT(maxSurfaceCubemap, MaxSurfaceCubemapWidth, 32768);
  LIMIT(maxSurfaceCubemapLayered[0], MaxSurfaceCubemapLayeredWidth, 32768);
  LIMIT(maxSurfaceCubemapLayered[1], MaxSurfaceCubemapLayeredLayers, 2046);
  LIMIT(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock, 1024);
  LIMIT(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 65536);
  FIELD(major, ComputeCapabilityMajor);
  FIELD(minor, ComputeCapabilityMinor);
  FIELD(multiProcessorCount, MultiProcessorCount);
  FIELD(integrated, Integrated);
  FIELD(canMapHostMemory, CanMapHostMemory);
  FIELD(concurrentKernels, ConcurrentKernels);
  FIELD(ECCEnabled, EccEnabled);
  FIELD(pciBusID, PciBusId);
  FIELD(pciDeviceID, PciDeviceId);
  FIELD(pciDomainID, PciDomainId);
  FIELD(tccDriver, TccDriver);
  FIELD(asyncEngineCount, AsyncEngineCount);
  FIELD(unifiedAddressing, UnifiedAddressing);
  FIELD(memoryBusWidth, GlobalMemoryBusWidth);
  FIELD(l2CacheSize, L2CacheSize);
  FIELD(persistingL2CacheMaxSize, MaxPersistingL2CacheSize);
  FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  FIELD(streamPrioritiesSupported, StreamPrioritiesSupported);
  FIELD(globalL1CacheSupported, GlobalL1CacheSupported);
  FIELD(localL1CacheSupported, LocalL1CacheSupported);
  FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  FIELD(managedMemory, ManagedMemory);
  FIELD(isMultiGpuBoard, IsMultiGpuBoard);
  FIELD(multiGpuBoardGroupID, MultiGpuBoardGroupID);
  FIELD(hostNativeAtomicSupported, HostNativeAtomicSupported);
  FIELD(pageableMemoryAccess, PageableMemoryAccess);
  FIELD(concurrentManagedAccess, ConcurrentManagedAccess);
  FIELD(computePreemptionSupported, ComputePreemptionSupported);
  FIELD(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem);
  FIELD(cooperativeLaunch, CooperativeLaunch);
  FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  FIELD(pageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables);
  FIELD(directManagedMemAccessFromHost, DirectManagedMemAccessFromHost);
  FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
  FIELD(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize);
  FIELD(hostRegisterSupported, HostRegisterSupported);
  FIELD(sparseCudaArraySupported, SparseCudaArraySupported);
  FIELD(hostRegisterReadOnlySupported, HostRegisterReadOnlySupported);
  FIELD(timelineSemaphoreInteropSupported, TimelineSemaphoreInteropSupported);
  FIELD(memoryPoolsSupported, MemoryPoolsSupported);
  FIELD(gpuDirectRDMASupported, GPUDirectRDMASupported);
  FIELD(gpuDirectRDMAFlushWritesOptions, GPUDirectRDMAFlushWritesOptions);
  FIELD(gpuDirectRDMAWritesOrdering, GPUDirectRDMAWritesOrdering);
  FIELD(memoryPoolSupportedHandleTypes, MemoryPoolSupportedHandleTypes);
  FIELD(deferredMappingCudaArraySupported, DeferredMappingCudaArraySupported);
  FIELD(ipcEventSupported, IpcEventSupport);
  FIELD(clusterLaunch, ClusterLaunch);
  FIELD(deviceNumaConfig, NumaConfig);
  FIELD(deviceNumaId, NumaId);
  FIELD(mpsEnabled, MpsEnabled);
  FIELD(hostNumaId, HostNumaId);
  FIELD(gpuPciDeviceID, GpuPciDeviceId);
  FIELD(gpuPciSubsystemID, GpuPciSubsystemId);
  FIELD(hostNumaMultinodeIpcSupported, HostNumaMultinodeIpcSupported);
  size_t free_bytes, total_bytes;
  cudaMemGetInfo(&free_bytes, &total_bytes);
  EXPECT(p.totalGlobalMem, total_bytes);
  EXPECT(p.luidDeviceNodeMask, 0);
  EXPECT(p.unifiedFunctionPointers <= 1, true);
  EXPECT(sizeof p.name + sizeof p.uuid.bytes + sizeof p.luid, 256 + 16 + 8);
}

struct Solver { static constexpr const char* name = "solver"; };
struct Step { static constexpr const char* message = "step"; };
struct Memory { static constexpr const char* name = "memory"; static constexpr unsigned id = 3; };

void ranges() {
  NVTX3_FUNC_RANGE();
  EXPECT(nvtxRangePushA("a"), -2);
  EXPECT(nvtxRangePop(), -2);
  EXPECT(nvtxRangeStartA("a"), 0);
  nvtxRangePush("a"), nvtxRangePop(), nvtxRangeEnd(nvtxRangeStart("a")), nvtxMark("m"), nvtxNameCudaStream(0, "s");
  EXPECT(NVTX_EVENT_ATTRIB_STRUCT_SIZE, 48);
  nvtxEventAttributes_t event = {0};
  event.version = NVTX_VERSION, event.colorType = NVTX_COLOR_ARGB, event.messageType = NVTX_MESSAGE_TYPE_ASCII, event.message.ascii = "b";
  const nvtxDomainHandle_t domain = nvtxDomainCreateA("d");
  EXPECT(domain, 0);
  EXPECT(nvtxDomainRangePushEx(domain, &event), -2);
  EXPECT(nvtxDomainRegisterStringA(domain, "x"), 0);
  nvtxDomainRangePop(domain), nvtxMarkA("m"), nvtxNameCudaStreamA(0, "s"), nvtxNameOsThreadA(1, "t");

  const std::string text = "text";
  nvtx3::scoped_range plain{"plain"}, coloured{text, nvtx3::rgb{1, 2, 3}, nvtx3::payload{4}};
  const nvtx3::event_attributes attributes{nvtx3::named_category_in<Solver>::get<Memory>(), nvtx3::registered_string_in<Solver>::get<Step>(), nvtx3::rgb{1, 2, 3}};
  nvtx3::scoped_range_in<Solver> in_domain{attributes};
  nvtx3::unique_range movable{"movable"};
  nvtx3::mark("mark");
  nvtx3::end_range(nvtx3::start_range("open"));
  EXPECT(attributes.get()->color, 0xff010203);
  EXPECT(attributes.get()->category, 3);
}

int main() {
  properties();
  ranges();
  std::printf("%d values compared\n", compared);
}
