// Notes what an answer queues on which stream, and when it waits. The simulator runs work as it is
// queued, so overlap cannot be timed; it can be read from the calls.
//
// Include this before gpulearn's headers, so that the calls that they make are noted too.
#pragma once

#include <cuda_runtime.h>

namespace exercise {

inline struct StreamLog {
  int copies = 0;
  int kernels = 0;
  bool used_default_stream = false;
  bool copied_on_two_streams = false;
  bool queued_two_kernels = false;  // With no wait in between.

  cudaStream_t copy(cudaStream_t stream = nullptr) {
    copied_on_two_streams |= copies++ > 0 && stream != last_copy_stream_;
    used_default_stream |= stream == nullptr;
    return last_copy_stream_ = stream;
  }
  void kernel(cudaStream_t stream) {
    ++kernels;
    used_default_stream |= stream == nullptr;
    queued_two_kernels |= kernel_in_flight_;
    kernel_in_flight_ = true;
  }
  void wait() { kernel_in_flight_ = false; }

 private:
  cudaStream_t last_copy_stream_ = nullptr;
  bool kernel_in_flight_ = false;
} stream_log;

}  // namespace exercise

// Macros, so that the checker's findings still name the answer's own line.
#define cudaMemcpyAsync(to, from, bytes, kind, ...) \
  cudaMemcpyAsync(to, from, bytes, kind, exercise::stream_log.copy(__VA_ARGS__))
#define cudaStreamSynchronize(stream) (exercise::stream_log.wait(), cudaStreamSynchronize(stream))
#define cudaEventSynchronize(event) (exercise::stream_log.wait(), cudaEventSynchronize(event))
#define cudaDeviceSynchronize() (exercise::stream_log.wait(), cudaDeviceSynchronize())
