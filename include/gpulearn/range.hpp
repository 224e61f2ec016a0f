/// @file
/// In a grid-stride loop each thread starts at its own index and steps by the size of the grid,
/// so one launch shape serves any number of elements.
///
///     for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
///     for (gl::Index i : gl::grid_stride(n))    // the same, right past 2^32 too
#pragma once

#include <gpulearn/index.hpp>
#include <gpulearn/runtime.hpp>

namespace gpulearn {
namespace detail {

// A range-for needs begin(), end(), `*`, `++` and `!=`. Here the range is its own iterator.
struct RangeEnd {};

// `start` plus each of first, first + step, ... below `length`. Counting from 0 keeps the last
// step from overflowing, wherever the range ends.
class StrideRange {
 public:
  __device__ StrideRange(Index start, Index length, Index first, Index step)
      : start_(start), length_(length), offset_(first), step_(step) {}

  __device__ StrideRange begin() const { return *this; }
  __device__ static RangeEnd end() { return {}; }
  __device__ Index operator*() const { return start_ + offset_; }
  __device__ void operator++() { offset_ += opaque(step_); }
  __device__ bool operator!=(RangeEnd /*end*/) const { return offset_ < length_; }

 private:
  Index start_, length_, offset_, step_;
};

// Two nested stride loops: rows outside, columns inside.
class StrideRange2D {
 public:
  __device__ StrideRange2D(Shape shape, Index2D first, Index2D step)
      : shape_(shape), at_(first), step_(step), first_col_(first.col) {}

  __device__ StrideRange2D begin() const { return *this; }
  __device__ static RangeEnd end() { return {}; }
  __device__ Index2D operator*() const { return at_; }
  __device__ void operator++() {
    at_.col += step_.col;
    if (at_.col >= shape_.cols) at_ = {at_.row + step_.row, first_col_};
  }
  __device__ bool operator!=(RangeEnd /*end*/) const {
    return at_.row < shape_.rows && at_.col < shape_.cols;
  }

 private:
  Shape shape_;
  Index2D at_, step_;
  Index first_col_;
};

// Threads and blocks are numbered along x first, then y, then z.
__device__ inline unsigned threads_per_block() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline unsigned thread_number() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline Index block_number() {
  return (Index{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

}  // namespace detail

/// This thread's share of 0 to `n - 1`; nothing if `n` is negative. Like the plain loop it strides
/// along x alone, so in a 2-D launch every row of threads covers the whole range.
__device__ inline detail::StrideRange grid_stride(Index n) {
  return {0, n, global_index(), Index{gridDim.x} * blockDim.x};
}

/// This thread's share of `begin` to `end - 1`; nothing if `end <= begin`.
__device__ inline detail::StrideRange grid_stride(Index begin, Index end) {
  // Unsigned, because the signed difference of a reversed range can overflow.
  const auto length = static_cast<unsigned long long>(end) - static_cast<unsigned long long>(begin);
  return {begin, end > begin ? static_cast<Index>(length) : 0, global_index(),
          Index{gridDim.x} * blockDim.x};
}

/// This thread's share of a matrix, as Index2D. x strides along a row; y and z share the rows.
__device__ inline detail::StrideRange2D grid_stride(Shape shape) {
  const Index2D first = global_index_2d();
  const Index height = Index{gridDim.y} * blockDim.y;
  const Index layer = Index{blockIdx.z} * blockDim.z + threadIdx.z;
  return {shape,
          {layer * height + first.row, first.col},
          {Index{gridDim.z} * blockDim.z * height, Index{gridDim.x} * blockDim.x}};
}

/// This thread's share of 0 to `n - 1` within its block: every block, of any shape, covers the
/// whole range once, as when it fills a shared array.
__device__ inline detail::StrideRange block_stride(Index n) {
  return {0, n, detail::thread_number(), detail::threads_per_block()};
}

}  // namespace gpulearn
