// The checks of 07_timing.cu. The job stamps the start and the end of each of its steps, and a
// right time has to lie between two such stamps, however fast or busy the machine is.
#pragma once

#include <gpulearn/launch.hpp>
#include <gpulearn/stream.hpp>

#include <ctime>

#include "common/grade.hpp"

// What the answer measures.
struct Times {
  float kernel_ms = 0;
  float end_to_end_ms = 0;
};

namespace exercise {

// NOLINTNEXTLINE(misc-definitions-in-headers): a program is one file.
__global__ void churn(float* x, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  for (int round = 0; round < rounds; ++round) value = value * 0.5f + 1;
  x[i] = value;
}

}  // namespace exercise

// The work to be timed. Each step only queues its work, on the default stream.
class Job {
 public:
  explicit Job(int n) : host_(n), device_(n) {
    host_.copy_from(exercise::random_values<float>(n, 1));
  }

  void upload() {
    step(0, [&] {
      linger();
      gpulearn::copy_async(nullptr, device_, host_);
    });
  }
  void launch() {
    const int n = static_cast<int>(device_.size());
    const int rounds = gpulearn::simulated ? 100 : 200'000;
    step(1, [&] {
      gpulearn::launch_async(nullptr, exercise::churn, gpulearn::cover(n), device_, n, rounds);
    });
  }
  void download() {
    step(2, [&] {
      linger();
      gpulearn::copy_async(nullptr, host_, device_);
    });
  }

  // For the checks.
  int steps_done = 0;
  gpulearn::Event starts[3], ends[3];

 private:
  template <class Work>
  void step(int index, const Work& work) {
    if (steps_done++ != index) {
      exercise::fail(
          "the job's steps are out of order\n"
          "help: call upload(), launch() and download(), once each");
    }
    starts[index].record();
    work();
    ends[index].record();
  }

  // Makes a copy long enough to notice in a time that should not hold it.
  static void linger() {
    const timespec five_ms{0, 5'000'000};
    nanosleep(&five_ms, nullptr);
  }

  gpulearn::PinnedBuffer<float> host_;
  gpulearn::DeviceBuffer<float> device_;
};

Times solve(Job& job);

namespace exercise {

inline void require_between(const char* name, double ms, double least, double most,
                            const char* help) {
  // The slack lets a CPU's clock differ from the device's.
  if (ms >= 0.99 * least - 0.1 && ms > 0 && ms <= most + 1) return;
  fail("%s is %.3f, which is too %s: it should be from %.3f to %.3f\nhelp: %s", name, ms,
       ms > most ? "long" : "short", least, most, help);
}

inline void run(int n) {
  Job warm_up(n);  // A kernel's first launch also loads it.
  warm_up.upload();
  warm_up.launch();
  wait_for_answer();

  Job job(n);
  gpulearn::Event before, after;
  before.record();
  const Times times = solve(job);
  after.record();
  wait_for_answer();
  if (job.steps_done != 3) {
    fail(
        "the job was not finished\n"
        "help: call upload(), launch() and download(), once each");
  }
  require_between("kernel_ms", times.kernel_ms, job.ends[1].ms_since(job.starts[1]),
                  job.starts[2].ms_since(job.ends[0]),
                  "record one event just before the launch, and one just after it");
  require_between("end_to_end_ms", times.end_to_end_ms, job.ends[2].ms_since(job.starts[0]),
                  after.ms_since(before), "start before the upload, and stop after the download");
  std::printf("kernel %.3f ms, end to end %.3f ms\n", times.kernel_ms, times.end_to_end_ms);
}

}  // namespace exercise

int main() {  // NOLINT(misc-definitions-in-headers): a program is one file.
  return exercise::grade<int>("07_timing", {1000, 20011}, exercise::run, nullptr);
}
