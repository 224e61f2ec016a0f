// Inputs for an answer, and the comparison of its outputs.
#pragma once

#include <gpulearn/buffer.hpp>

#include <cstdint>
#include <vector>

#include "blank.hpp"
#include "failure.hpp"

namespace exercise {

// Whole numbers, so that a sum of floats is exact in any order. A seed always gives the same ones.
template <class T>
std::vector<T> random_values(gpulearn::Index count, std::uint64_t seed, int least = 1,
                             int most = 99) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    value = static_cast<T>(least + (seed >> 33) % (most - least + 1));
  }
  return values;
}

// Waits for the answer's kernels. Throws if one was refused, or failed.
inline void wait_for_answer() {
  gpulearn::check(cudaGetLastError());
  gpulearn::check(cudaDeviceSynchronize());
  stop_if_a_kernel_met_a_blank();
}

template <class T>
void require_equal(const std::vector<T>& actual, const std::vector<T>& expected, const char* help) {
  size_t wrong = 0;
  size_t first = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (actual[i] != expected[i] && wrong++ == 0) first = i;
  }
  if (wrong == 0) return;
  fail("wrong result in %zu of %zu elements: element %zu is %.9g, and should be %.9g\nhelp: %s",
       wrong, expected.size(), first, static_cast<double>(actual[first]),
       static_cast<double>(expected[first]), help);
}

// Device memory for a result. The checker sees unset and stray elements by itself. Without it, the
// memory starts as junk, and has a margin that shows a write past the end.
template <class T>
class Output {
 public:
  explicit Output(gpulearn::Index size, gpulearn::detail::Where where = {})
      : size_(size), memory_(size + margin, where) {
    if (!checked) memory_.fill(junk);
  }

  T* data() { return memory_.data(); }

  std::vector<T> to_host() const {
    wait_for_answer();
    std::vector<T> values = memory_.to_host();
    for (gpulearn::Index i = size_; i < size_ + margin; ++i) {
      if (values[i] != junk) {
        fail(
            "a thread wrote element %lld of a result of %lld\n"
            "help: a grid is rounded up to whole blocks, so stop the spare threads with a guard",
            i, size_);
      }
    }
    values.resize(size_);
    return values;
  }

 private:
  static constexpr gpulearn::Index margin = checked ? 0 : 4096;
  static constexpr T junk = static_cast<T>(-77);

  gpulearn::Index size_;
  gpulearn::DeviceBuffer<T> memory_;
};

}  // namespace exercise
