// The bounds check behind Span and Span2D, and its messages.
#pragma once

#include <gpulearn/error.hpp>
#include <gpulearn/index.hpp>
#include <gpulearn/runtime.hpp>

namespace gpulearn::detail {

// The default of a template parameter on each accessor. Checked and unchecked files then use
// functions of different names, so they link together and each keeps its behaviour.
#ifdef GPULEARN_UNCHECKED
constexpr bool checked = false;
#else
constexpr bool checked = true;
#endif

// `operator[]` takes one argument, so the index carries its own file and line.
struct At {
  template <class Integer>
  __host__ __device__ constexpr At(Integer i, Where here = {}) : index(to_index(i)), where(here) {}
  Index index;
  Where where;
};

struct At2D {
  __host__ __device__ constexpr At2D(Index2D i, Where here = {}) : index(i), where(here) {}
  template <class Row, class Col>
  __host__ __device__ constexpr At2D(Row row, Col col, Where here = {})
      : index{to_index(row), to_index(col)}, where(here) {}
  Index2D index;
  Where where;
};

// Each mistake can print itself in a kernel, and throw itself on the host.
struct BadIndex {
  Index index;
  Index size;
  Where where;

  template <class Printf>
  __device__ void print(Printf say) const {
    say("%s:%d: error: block (%u, %u, %u), thread (%u, %u, %u) used index %lld of a span of %lld "
        "elements\nhelp: stop threads outside the data with `if (i < n)`, or use grid_stride(n)\n",
        where.file, where.line, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,
        threadIdx.z, index, size);
  }
  [[noreturn]] void raise() const {
    refuse(where, format("index %lld is outside a span of %lld elements", index, size),
           "an index runs from 0 to size() - 1");
  }
};

struct BadIndex2D {
  Index2D index;
  Shape shape;
  Where where;

  template <class Printf>
  __device__ void print(Printf say) const {
    say("%s:%d: error: block (%u, %u, %u), thread (%u, %u, %u) used row %lld, column %lld of a "
        "span of %lld rows and %lld columns\nhelp: x is the column and y the row; stop threads "
        "outside the matrix with `if (shape.contains(at))`\n",
        where.file, where.line, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,
        threadIdx.z, index.row, index.col, shape.rows, shape.cols);
  }
  [[noreturn]] void raise() const {
    refuse(where,
           format("row %lld, column %lld is outside a span of %lld rows and %lld columns",
                  index.row, index.col, shape.rows, shape.cols),
           "the row comes first, and both count from 0");
  }
};

struct BadPart {
  Index first;
  Index count;
  Index size;
  Where where;

  template <class Printf>
  __device__ void print(Printf say) const {
    say("%s:%d: error: block (%u, %u, %u), thread (%u, %u, %u) took %lld elements from index %lld "
        "of a span of %lld\nhelp: the last part is shorter than the others\n",
        where.file, where.line, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,
        threadIdx.z, count, first, size);
  }
  [[noreturn]] void raise() const {
    refuse(where,
           format("%lld elements from index %lld do not fit in a span of %lld", count, first, size),
           "the last part is shorter than the others");
  }
};

// One comparison serves both ends: as an unsigned number, a negative index is huge.
__host__ __device__ constexpr bool below(Index index, Index size) {
  return static_cast<unsigned long long>(index) < static_cast<unsigned long long>(size);
}

}  // namespace gpulearn::detail
