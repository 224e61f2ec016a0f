// The checks of 02_device_memory.cu.
#pragma once

#include "common/grade.hpp"

void solve(float a, const float* x, float* y, int n);

namespace exercise {

inline void run(int n) {
  const float a = 3;
  const std::vector<float> x = random_values<float>(n, 1);
  std::vector<float> y = random_values<float>(n, 2);
  std::vector<float> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = a * x[i] + y[i];

  solve(a, x.data(), y.data(), n);
  wait_for_answer();
  require_equal(y, expected,
                "copy both x and y up and y back down, count in bytes, and round the grid up");
}

inline void budget(int n, Json report) {
  require_parallel(report, 8.0 * n, 4.0 * n);
  for (const Json finding : report["findings"]) {
    if (finding["kind"].is("leak")) {
      print_place(finding);
      fail("this memory is never freed\nhelp: give each cudaMalloc a cudaFree");
    }
  }
}

}  // namespace exercise

int main() {  // NOLINT(misc-definitions-in-headers): a program is one file.
  using namespace exercise;
  return grade("02_device_memory", {1000, 1, 256, 257, 10007}, run, budget);
}
