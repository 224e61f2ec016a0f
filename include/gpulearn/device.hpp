/// @file
/// A GPU is a set of multiprocessors, each holding a few blocks at a time. That limits how many
/// blocks are *resident*, not how many can be launched: the rest follow in *waves*.
///
///     cudaDeviceProp properties;                  gl::Device device = gl::current_device();
///     cudaGetDeviceProperties(&properties, 0);
#pragma once

#include <gpulearn/error.hpp>
#include <gpulearn/grid.hpp>
#include <gpulearn/index.hpp>
#include <gpulearn/runtime.hpp>

#include <string>

namespace gpulearn {

/// Facts about a device. To describe a card that you do not have, set its `multiprocessors` and
/// `threads_per_multiprocessor` yourself.
struct Device {
  std::string name;                    ///< Such as "NVIDIA H100 80GB HBM3".
  int multiprocessors = 0;             ///< Streaming multiprocessors, or SMs.
  int threads_per_multiprocessor = 0;  ///< The most threads resident on each.
  int blocks_per_multiprocessor = 32;  ///< The most blocks resident on each.
  int warp_size = 32;                  ///< Threads take up room a whole warp at a time.
  int compute_capability = 0;          ///< 90 for `sm_90`.
  size_t memory_bytes = 0;             ///< All of its memory, used or not.
  bool simulated = false;              ///< Whether this is the CPU simulator.
};

/// The device that this host thread's launches go to.
inline Device current_device(detail::Where where = {}) {
  int number = 0;
  cudaDeviceProp properties{};
  check(cudaGetDevice(&number), where);
  check(cudaGetDeviceProperties(&properties, number), where);
  return {properties.name,
          properties.multiProcessorCount,
          properties.maxThreadsPerMultiProcessor,
          properties.maxBlocksPerMultiProcessor,
          properties.warpSize,
          properties.major * 10 + properties.minor,
          properties.totalGlobalMem,
          simulated};
}

/// How many blocks of this size a device holds at once, going by its threads alone.
/// @throws Error if it cannot hold even one.
inline Index resident_blocks(const Device& device, Threads threads, detail::Where where = {}) {
  detail::checked_threads(threads, where);
  const Index size = threads.x * threads.y * threads.z;
  const Index room = device.warp_size > 0 ? device.threads_per_multiprocessor / device.warp_size /
                                                ceil_div(size, device.warp_size)
                                          : 0;
  const Index each =
      room < device.blocks_per_multiprocessor ? room : device.blocks_per_multiprocessor;
  if (each < 1 || device.multiprocessors < 1) {
    detail::refuse(
        where,
        detail::format("no block of %lld threads fits on %d multiprocessors of %d threads", size,
                       device.multiprocessors, device.threads_per_multiprocessor),
        "use smaller blocks, or fill in the Device's members");
  }
  return each * device.multiprocessors;
}

/// How many blocks of one kernel the current device holds at once. The kernel's registers and
/// shared memory count too.
template <class... Params>
Index resident_blocks(void (*kernel)(Params...), Threads threads, size_t shared_bytes = 0,
                      detail::Where where = {}) {
  detail::checked_threads(threads, where);
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &each, reinterpret_cast<const void*>(kernel),
            static_cast<int>(threads.x * threads.y * threads.z), shared_bytes),
        where);
  return Index{each} * current_device(where).multiprocessors;
}

/// How many times a device fills up to run a grid, if every block takes equally long.
inline Index waves(const Device& device, const Grid& grid, detail::Where where = {}) {
  return ceil_div(grid.block_count(), resident_blocks(device, Threads{grid.threads}, where));
}

}  // namespace gpulearn
