/// @file
/// A GPU has its own memory. Data is copied there before a kernel, and results are copied back.
///
///     float* x;                                   gl::DeviceBuffer<float> x(n);
///     cudaMalloc(&x, n * sizeof(float));
///     cudaMemcpy(x, host, n * sizeof(float),      x.copy_from(host);
///                cudaMemcpyHostToDevice);
///     cudaFree(x);                                // freed at the end of its scope
///
/// Buffers move and never copy by themselves; one that was moved from is empty. A *range* here is
/// a `std::vector`, an array, a string, a span or another buffer.
#pragma once

#include <gpulearn/detail/memory.hpp>
#include <gpulearn/error.hpp>
#include <gpulearn/index.hpp>
#include <gpulearn/runtime.hpp>
#include <gpulearn/span.hpp>

#include <type_traits>
#include <vector>

namespace gpulearn {
namespace detail {

enum class Memory { device, pinned };

/// What DeviceBuffer, DeviceBuffer2D and PinnedBuffer have in common: they own their elements,
/// whose values are unspecified at first. A destructor never throws, even after a device fault.
template <class T, Memory Place>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "gpulearn: a buffer is copied as bytes, so its elements must be trivially "
                "copyable and not const");

 public:
  /// The number of elements.
  Index size() const { return size_.get(); }

  /// The first element's address, for plain CUDA calls; null if the buffer is empty.
  T* data() { return static_cast<T*>(memory_.get()); }
  /// The same, to read only.
  const T* data() const { return static_cast<const T*>(memory_.get()); }

  /// A view of the elements, valid while the buffer owns them.
  Span<T> span() { return {data(), size()}; }
  /// The same, to read only.
  Span<const T> span() const { return {data(), size()}; }
  /// A buffer can be passed where a Span is expected, in a `<<<>>>` launch too.
  operator Span<T>() { return span(); }
  /// The same, to read only.
  operator Span<const T>() const { return span(); }

  /// Copies a range into the buffer. @throws Error if the sizes differ, before a byte moves.
  template <class Range>
  void copy_from(const Range& source, Where where = {}) {
    detail::copy(*this, source, where);
  }

  /// Copies the buffer into a range. @throws Error if the sizes differ, before a byte moves.
  template <class Range>
  void copy_to(Range&& destination, Where where = {}) const {
    detail::copy(destination, *this, where);
  }

  /// A copy of the elements in a new vector.
  [[nodiscard]] std::vector<T> to_host(Where where = {}) const {
    return copy_to_vector(*this, where);
  }

  /// Sets every element to `value`.
  void fill(const T& value, Where where = {}) {
    detail::fill(data(), bytes_for(size(), sizeof(T), where), &value, sizeof(T), where);
  }

 protected:
  /// An empty buffer.
  Buffer() = default;

  /// Allocates `size` elements.
  Buffer(Index size, Where where) : size_(size) {
    const size_t bytes = bytes_for(size, sizeof(T), where);
    if (bytes == 0) return;
    const cudaError_t status =
        on_device ? cudaMalloc(memory_.address(), bytes) : cudaMallocHost(memory_.address(), bytes);
    if (status != cudaSuccess) {
      fail_to_allocate(status, size, bytes, on_device ? "device" : "pinned", where);
    }
  }

 private:
  static constexpr bool on_device = Place == Memory::device;
  static cudaError_t release(void* data) { return on_device ? cudaFree(data) : cudaFreeHost(data); }

  Owned<void*, release> memory_;
  ZeroedByMove<Index> size_;
};

}  // namespace detail

/// An array in device memory. The host cannot index it: copy it back first.
template <class T>
class DeviceBuffer : public detail::Buffer<T, detail::Memory::device> {
 public:
  /// An empty buffer.
  DeviceBuffer() = default;
  /// Allocates `size` elements. @throws Error if that is negative or does not fit.
  explicit DeviceBuffer(Index size, detail::Where where = {})
      : detail::Buffer<T, detail::Memory::device>(size, where) {}
};

/// A row-major matrix in device memory. It copies to and from flat ranges.
template <class T>
class DeviceBuffer2D : public detail::Buffer<T, detail::Memory::device> {
 public:
  /// An empty buffer.
  DeviceBuffer2D() = default;
  /// Allocates a matrix. @throws Error if a side is negative or it does not fit.
  explicit DeviceBuffer2D(Shape shape, detail::Where where = {})
      : detail::Buffer<T, detail::Memory::device>(detail::elements_in(shape, where), where),
        shape_(shape) {}

  /// The rows and columns.
  Shape shape() const { return shape_.get(); }

  /// A view of the matrix, valid while the buffer owns it.
  Span2D<T> span() { return {this->data(), shape()}; }
  /// The same, to read only.
  Span2D<const T> span() const { return {this->data(), shape()}; }
  /// A matrix can be passed where a Span2D is expected.
  operator Span2D<T>() { return span(); }
  /// The same, to read only.
  operator Span2D<const T>() const { return span(); }

 private:
  detail::ZeroedByMove<Shape> shape_;
};

/// An array in host memory that the system will not move, so the GPU can copy it directly:
/// faster than from a `std::vector`, and while the host does something else.
template <class T>
class PinnedBuffer : public detail::Buffer<T, detail::Memory::pinned> {
 public:
  /// An empty buffer.
  PinnedBuffer() = default;
  /// Allocates `size` elements. @throws Error if that is negative or does not fit.
  explicit PinnedBuffer(Index size, detail::Where where = {})
      : detail::Buffer<T, detail::Memory::pinned>(size, where) {}

  /// The element at an index, checked like a Span's.
  template <bool Checked = detail::checked>
  T& operator[](detail::At at) {
    return this->span().template operator[]<Checked>(at);
  }
  /// The same, to read only.
  template <bool Checked = detail::checked>
  const T& operator[](detail::At at) const {
    return this->span().template operator[]<Checked>(at);
  }

  /// The start, for a range-for or a standard algorithm.
  T* begin() { return this->data(); }
  /// The same, to read only.
  const T* begin() const { return this->data(); }
  /// One past the last element.
  T* end() { return begin() + this->size(); }
  /// The same, to read only.
  const T* end() const { return begin() + this->size(); }
};

/// A new device buffer that holds a copy of a range.
template <class Range>
[[nodiscard]] DeviceBuffer<detail::ValueOf<const Range>> to_device(const Range& source,
                                                                   detail::Where where = {}) {
  DeviceBuffer<detail::ValueOf<const Range>> buffer(detail::size_of(source), where);
  buffer.copy_from(source, where);
  return buffer;
}

}  // namespace gpulearn
