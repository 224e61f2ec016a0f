/// @file
/// Which thread touched which element? A kernel marks each element as it works on it, and the
/// host reads the record afterwards.
///
///     __global__ void scale(gl::Span<float> x, gl::ThreadMap::Marker map) {
///       for (gl::Index i : gl::grid_stride(x.size())) { x[i] *= 2; map.mark(i); }
///     }
///
///     gl::ThreadMap map(n);
///     gl::launch(scale, grid, x, map);
///     map.print();
#pragma once

#include <gpulearn/buffer.hpp>
#include <gpulearn/detail/drawing.hpp>
#include <gpulearn/detail/stand_ins.hpp>
#include <gpulearn/error.hpp>
#include <gpulearn/index.hpp>
#include <gpulearn/range.hpp>
#include <gpulearn/runtime.hpp>
#include <gpulearn/span.hpp>

#include <cstdio>
#include <string>
#include <vector>

namespace gpulearn {

/// A record of which threads touched each element of an array or a matrix. Marks add up over
/// launches until clear(). Use it under the name ThreadMap.
template <class Count, class Index>
class BasicThreadMap {
 public:
  /// One mark. Blocks and threads are numbered along x first, then y, then z.
  struct Touch {
    Index element;  ///< The flat index.
    Index block;    ///< The block's number in its grid.
    Index thread;   ///< The thread's number in its block.
  };

  /// The kernel's side of a ThreadMap. A default-constructed one records nothing.
  class Marker {
   public:
    /// Records that this thread touched an element. One outside the map fails the launch.
    __device__ void mark(detail::At element) const {
      if (used_ == nullptr) return;
      // Many threads mark at once, so each takes its place in the log with an atomic.
      atomicAdd(&counts_.template operator[]<true>(element), Count{1});
      const auto place = static_cast<Index>(atomicAdd(used_, Count{1}));
      if (place >= log_.size()) return;
      log_.data()[place] = {element.index, detail::block_number(), detail::thread_number()};
    }

    /// The same for a place in a matrix.
    __device__ void mark(Index2D at, detail::Where where = {}) const {
      if (used_ == nullptr) return;
      if (!shape_.contains(at))
        detail::reject_index(detail::bad_cell(at, shape_, where), counts_.data());
      mark(detail::At{shape_.flat(at), where});
    }

   private:
    friend class BasicThreadMap;
    Shape shape_;
    Span<Count> counts_;
    Span<Touch> log_;
    Count* used_ = nullptr;
  };

  /// A map of `size` elements. It counts any number of marks, and remembers who made the first
  /// `capacity` of them: by default four for each element, plus 4096.
  explicit BasicThreadMap(Index size, Index capacity = 0, detail::Where where = {})
      : shape_(Rows{1}, Cols{size}),
        counts_(size, where),
        log_(capacity != 0 ? capacity : 4 * size + 4096, where),
        used_(1, where) {
    const void* const buffers[] = {counts_.data(), log_.data(), used_.data()};
    for (const void* buffer : buffers) detail::hide_from_reports(buffer, "the ThreadMap");
    clear(where);
  }

  /// A map of a matrix, which prints as one.
  explicit BasicThreadMap(Shape shape, Index capacity = 0, detail::Where where = {})
      : BasicThreadMap(detail::elements_in(shape, where), capacity, where) {
    shape_ = shape;
    matrix_ = true;
  }

  /// A map converts to the Marker that a kernel takes.
  operator Marker() {
    Marker marker;
    marker.shape_ = shape_;
    marker.counts_ = counts_;
    marker.log_ = log_;
    marker.used_ = used_.data();
    return marker;
  }

  /// Forgets every mark.
  void clear(detail::Where where = {}) {
    counts_.fill(0, where);
    used_.fill(0, where);
  }

  /// How many times each element was touched.
  std::vector<Index> counts(detail::Where where = {}) const {
    const std::vector<Count> counts = counts_.to_host(where);
    return {counts.begin(), counts.end()};
  }

  /// The elements that no thread touched, in order.
  std::vector<Index> untouched(detail::Where where = {}) const {
    return elements_where([](Index count) { return count == 0; }, where);
  }

  /// The elements that were touched more than once, in order.
  std::vector<Index> repeated(detail::Where where = {}) const {
    return elements_where([](Index count) { return count > 1; }, where);
  }

  /// Every mark, ordered by element, block and thread. Each of the queries reads the whole record
  /// back, so use this one to ask many questions. @throws Error if the capacity was passed.
  std::vector<Touch> touches(detail::Where where = {}) const {
    const Index used = used_.size() == 0 ? 0 : static_cast<Index>(used_.get(0, where));
    if (used > log_.size()) {
      detail::refuse(where,
                     detail::format("the kernel made %lld marks, and this map remembers %lld", used,
                                    log_.size()),
                     detail::format("give it room: ThreadMap map(size, %lld)", used).c_str());
    }
    std::vector<Touch> log = detail::copy_to_vector(log_.span().subspan(0, used), where);
    detail::sort<comes_before>(log);
    return log;
  }

  /// The marks on one element.
  std::vector<Touch> who_touched(Index element, detail::Where where = {}) const {
    if (!detail::below(element, counts_.size())) {
      detail::refuse(detail::bad_element(element, counts_.size(), where), "map");
    }
    std::vector<Touch> found;
    for (const Touch& touch : touches(where)) {
      if (touch.element == element) found.push_back(touch);
    }
    return found;
  }

  /// The elements that one thread of one block touched, in order.
  std::vector<Index> elements_of(Index block, Index thread, detail::Where where = {}) const {
    std::vector<Index> found;
    for (const Touch& touch : touches(where)) {
      if (touch.block == block && touch.thread == thread) found.push_back(touch.element);
    }
    return found;
  }

  /// The map as text, with totals. Of a large map it draws the start.
  std::string to_string(detail::Where where = {}) const {
    std::vector<detail::MapCell<Index>> cells(static_cast<size_t>(counts_.size()));
    for (const Touch& touch : touches(where)) {
      auto& cell = cells[static_cast<size_t>(touch.element)];
      cell = {cell.touches + 1, touch.block, touch.thread};
    }
    const auto never = static_cast<Index>(untouched(where).size());
    const auto often = static_cast<Index>(repeated(where).size());
    return detail::draw_map(counts_.size(), matrix_ ? shape_.cols : 0,
                            [&](Index i) { return cells[static_cast<size_t>(i)]; }) +
           detail::format("%s: %lld touched once, %lld more than once, %lld never\n",
                          detail::counted(counts_.size(), "element").c_str(),
                          counts_.size() - never - often, often, never);
  }

  /// Writes to_string() to standard output.
  void print(detail::Where where = {}) const { std::fputs(to_string(where).c_str(), stdout); }

 private:
  template <class Test>
  std::vector<Index> elements_where(Test test, detail::Where where) const {
    std::vector<Index> found;
    Index element = 0;
    for (const Count count : counts_.to_host(where)) {
      if (test(static_cast<Index>(count))) found.push_back(element);
      ++element;
    }
    return found;
  }

  static bool comes_before(const Touch& a, const Touch& b) {
    if (a.element != b.element) return a.element < b.element;
    return a.block != b.block ? a.block < b.block : a.thread < b.thread;
  }

  Shape shape_;
  bool matrix_ = false;
  DeviceBuffer<Count> counts_;
  DeviceBuffer<Touch> log_;
  DeviceBuffer<Count> used_;
};

/// The thread map. It is a template underneath so that only the programs that use it compile it.
using ThreadMap = BasicThreadMap<unsigned long long, Index>;

}  // namespace gpulearn
