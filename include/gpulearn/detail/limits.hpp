// CUDA's limits on a launch shape. They are the same on every GPU that CUDA 12 and 13 support.
#pragma once

#include <gpulearn/error.hpp>
#include <gpulearn/index.hpp>
#include <gpulearn/runtime.hpp>

#include <string>

namespace gpulearn::detail {

// A dim3 wide enough to hold, and so to report, a size that is negative or too large.
struct Extent {
  template <class X, class Y = int, class Z = int>
  constexpr explicit Extent(X along_x, Y along_y = 1, Z along_z = 1)
      : x(to_index(along_x)), y(to_index(along_y)), z(to_index(along_z)) {}
  constexpr explicit Extent(dim3 size) : x(size.x), y(size.y), z(size.z) {}

  std::string text() const {
    if (z != 1) return format("%lld x %lld x %lld", x, y, z);
    return y != 1 ? format("%lld x %lld", x, y) : format("%lld", x);
  }

  Index x, y, z;
};

inline dim3 narrow(Extent size) {
  return {static_cast<unsigned>(size.x), static_cast<unsigned>(size.y),
          static_cast<unsigned>(size.z)};
}

inline dim3 checked_blocks(Extent blocks, Where where) {
  const auto reject = [&](const char* limit, const char* cure) {
    refuse(where, format("a grid of %s blocks %s", blocks.text().c_str(), limit), cure);
  };
  const char* fewer = "use larger blocks, or a smaller grid with a grid_stride loop";
  if (blocks.x < 0 || blocks.y < 0 || blocks.z < 0) reject("is negative", "give 0 or more");
  if (blocks.x > 2147483647) reject("passes the limit of 2147483647 along x", fewer);
  if (blocks.y > 65535) reject("passes the limit of 65535 along y", fewer);
  if (blocks.z > 65535) reject("passes the limit of 65535 along z", fewer);
  return narrow(blocks);
}

inline dim3 checked_threads(Extent threads, Where where) {
  const auto reject = [&](const char* limit, const char* cure) {
    refuse(where, format("a block of %s threads %s", threads.text().c_str(), limit), cure);
  };
  const char* fewer = "use more blocks of fewer threads, such as 256 or 16 x 16";
  if (threads.x < 1 || threads.y < 1 || threads.z < 1) reject("is empty", "give 1 or more");
  if (threads.x > 1024 || threads.y > 1024) reject("passes the limit of 1024", fewer);
  if (threads.z > 64) reject("passes the limit of 64 along z", fewer);
  const Index total = threads.x * threads.y * threads.z;
  if (total > 1024) reject(format("has %lld, and the limit is 1024", total).c_str(), fewer);
  return narrow(threads);
}

}  // namespace gpulearn::detail
