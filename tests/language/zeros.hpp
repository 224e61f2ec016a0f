// Zeroed device memory for a test's results.
#pragma once

#include <vector>

#include "support/device.hpp"

template <class T = int>
gl::DeviceBuffer<T> zeros(int count) {
  return gl::to_device(std::vector<T>(count));
}
