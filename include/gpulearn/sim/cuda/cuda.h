// Programs include this for the runtime. The driver API that it really holds is not simulated.
#pragma once
#include <gpulearn/sim/cuda_runtime.hpp>

#define CUDA_VERSION 13000
