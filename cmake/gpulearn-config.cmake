include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/gpulearn-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpulearn-functions.cmake")
_gpulearn_follow_cuda_sources(gpulearn::gpulearn)
