// Exercise 7: kernel time, and end-to-end time.
//
// Kernel time says how fast the arithmetic is. Only end-to-end time, with the copies, says whether
// the GPU was worth using. Measure both for a job of three steps.
//
// A launch returns before its kernel has run, so a CPU clock around it times almost nothing. Use
// events, which the GPU stamps with the time as it passes them:
//
//     cudaEventRecord(event);                   // queues the stamp
//     cudaEventSynchronize(event);              // waits until it is made
//     cudaEventElapsedTime(&ms, first, last);
#include "checks/07_timing.hpp"

Times solve(Job& job) {
  cudaEvent_t start, kernel_start, kernel_stop, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&kernel_start);
  cudaEventCreate(&kernel_stop);
  cudaEventCreate(&stop);

  BLANK("record the four events, each at its place among the next three lines");
  job.upload();
  job.launch();
  job.download();

  Times times;
  BLANK("wait for the last event", stop);
  BLANK("read both times", times.kernel_ms, times.end_to_end_ms);

  cudaEventDestroy(start);
  cudaEventDestroy(kernel_start);
  cudaEventDestroy(kernel_stop);
  cudaEventDestroy(stop);
  return times;
}
