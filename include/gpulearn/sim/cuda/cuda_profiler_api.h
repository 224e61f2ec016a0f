// Stands in for the CUDA header of this name. No profiler is attached, so there is nothing to tell.
#pragma once
#include <gpulearn/sim/cuda_runtime.hpp>

inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
