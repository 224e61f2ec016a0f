// The checks of 06_matmul.cu.
#pragma once

#include "common/grade.hpp"

void solve(const float* a, const float* b, float* c, int rows, int inner, int cols);

namespace exercise {

struct Product {
  int rows, inner, cols;
};

inline void describe(Product size) {
  std::printf("rows = %d, inner = %d, cols = %d", size.rows, size.inner, size.cols);
}

inline void run(Product size) {
  const auto [rows, inner, cols] = size;
  const std::vector<float> a = random_values<float>(rows * inner, 1);
  const std::vector<float> b = random_values<float>(inner * cols, 2);
  std::vector<float> expected(rows * cols);
  for (int i = 0; i < rows * cols; ++i) {
    for (int k = 0; k < inner; ++k) expected[i] += a[i / cols * inner + k] * b[k * cols + i % cols];
  }

  Output<float> c(rows * cols);
  const auto device_a = gpulearn::to_device(a);
  const auto device_b = gpulearn::to_device(b);
  solve(device_a.data(), device_b.data(), c.data(), rows, inner, cols);
  require_equal(c.to_host(), expected,
                "a row of a is `inner` long; a row of b or c is `cols` long");
}

inline void budget(Product size, Json report) {
  require_parallel(report, 4.0 * size.inner * (size.rows + size.cols), 4.0 * size.rows * size.cols);
  require_coalesced(report, "store",
                    "let threadIdx.x run along a row of c, so that x is the column");
  require_at_most(report, "store", 2 * size.rows * size.cols,
                  "add up in a local variable, and store it once");
}

}  // namespace exercise

int main() {  // NOLINT(misc-definitions-in-headers): a program is one file.
  using namespace exercise;
  return grade("06_matmul",
               {Product{19, 7, 35}, Product{35, 41, 3}, Product{1, 1, 1}, Product{75, 21, 104}},
               run, budget);
}
