// Counts exactly how often a launch reads and writes each element. A struct's fields are counted
// apart, so that writing each of them once is no repeat.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "checker/record/record.hpp"

namespace gpulearn::checker::record::coverage {
namespace {

using report::Coverage;

// The reads of one buffer, or its writes.
class Touches {
 public:
  void begin_launch(const Buffer& buffer) {
    if (bytes_ == buffer.range.bytes && element_bytes_ == element_size(buffer)) return;
    *this = {};
    bytes_ = buffer.range.bytes;
    element_bytes_ = element_size(buffer);
    if (elements() <= Coverage::max_single_elements) return;
    while (elements() > Coverage::max_bins << bin_shift_) ++bin_shift_;
  }

  // One that the buffer's end cuts short counts too.
  Count elements() const { return (bytes_ + element_bytes_ - 1) / element_bytes_; }
  Count element_bytes() const { return element_bytes_; }

  [[gnu::flatten]] void add(Address start, const Request& request) {
    const unsigned shift = __builtin_ctzll(request.bytes | element_bytes_);
    if (counts_ == nullptr || shift < shift_) use_cells(shift);
    const unsigned first_thread = request.warp * 32;
    const bool is_solid =
        request.scattered == nullptr && request.stride == request.bytes && !request.has_gaps();
    const bool is_long = is_solid && request.highest - request.lowest >= 7 * request.bytes;
    if (!is_long && request.bytes == element_bytes_ && shift == shift_) {
      const long long step = static_cast<long long>(request.step) >> shift;
      return request.for_each_lane([&](unsigned lane, Address address) {
        const Count element = (address - start) >> shift;
        request.times == 1 ? add_element(element, first_thread + lane)
                           : add_elements(element, step, request.times, first_thread + lane);
      });
    }
    for (Count i = 0; i < request.times; ++i, start -= request.step) {
      if (is_solid) {
        add_stretch(request.lowest - start, request.highest + request.bytes - start,
                    first_thread + __builtin_ctz(request.lanes), request.bytes);
        continue;
      }
      request.for_each_lane([&](unsigned lane, Address address) {
        add_stretch(address - start, address + request.bytes - start, first_thread + lane,
                    request.bytes);
      });
    }
  }

  Coverage summary(bool with_picture) {
    Coverage result;
    if (claimed_.empty()) return result;
    result.bin_size = Count{1} << bin_shift_;
    if (with_picture) result.bins.resize(claims_.size());
    std::sort(claimed_.begin(), claimed_.end());
    Count next = 0;  // The element after the last touched one.
    for (const std::size_t number : claimed_) {
      const Claim& claim = claims_[number];
      report::Bin bin{0, 0, 0, claim.block, claim.thread};
      for (Count first = claim.first, end = 0; first <= claim.last; first = end) {
        const Count touches = touches_of(first);
        end = end_of_run(first, claim.last + 1);
        if (touches == 0) continue;
        if (with_picture && next < first) extend(result.never_ranges, next, first - 1);
        if (with_picture && touches > 1) extend(result.repeated_ranges, first, end - 1);
        next = end;
        bin.touched += end - first;
        bin.repeated += touches > 1 ? end - first : 0;
        bin.most = std::max(bin.most, touches);
      }
      result.once += bin.touched - bin.repeated;
      result.repeated += bin.repeated;
      if (with_picture) result.bins[number] = bin;
    }
    if (with_picture && next < elements()) extend(result.never_ranges, next, elements() - 1);
    return result;
  }

  void clear() {
    for (const std::size_t number : claimed_) {
      Claim& claim = claims_[number];
      const std::size_t from = cell_of(claim.first);
      const std::size_t to = cell_of(claim.last + 1);
      std::memset(counts_.get() + from, 0, to - from);
      if (bin_shift_ == 0) std::fill(beyond_255_.begin() + from, beyond_255_.begin() + to, 0);
      claim = {};
    }
    claimed_.clear();
  }

 private:
  // The touched part of a bin, and who came first.
  struct Claim {
    Count first = UINT64_MAX;
    Count last = 0;
    Count block = 0;
    unsigned thread = 0;
  };
  struct Free {
    void operator()(std::uint8_t* memory) const { std::free(memory); }
  };

  Count element_at(std::size_t offset) const {
    const bool by_shift = (element_bytes_ & (element_bytes_ - 1)) == 0;
    return by_shift ? offset >> __builtin_ctzll(element_bytes_) : offset / element_bytes_;
  }
  std::size_t cell_of(Count element) const { return element * element_bytes_ >> shift_; }

  // Makes the cells 1 << shift bytes wide. Each inherits the count of the wider one that it was in.
  [[gnu::noinline]] void use_cells(unsigned shift) {
    const auto old = std::move(counts_);
    const std::vector<Count> old_beyond = std::move(beyond_255_);
    const unsigned narrower = std::exchange(shift_, shift) - shift;
    counts_.reset(static_cast<std::uint8_t*>(std::calloc(cell_of(elements()) + 1, 1)));
    if (counts_ == nullptr) run_out_of_room();
    beyond_255_.assign(bin_shift_ == 0 ? cell_of(elements()) : 0, 0);
    claims_.resize(((elements() - 1) >> bin_shift_) + 1);
    for (const std::size_t number : claimed_) {
      const Claim& claim = claims_[number];
      for (std::size_t cell = cell_of(claim.first); cell < cell_of(claim.last + 1); ++cell) {
        counts_.get()[cell] = old.get()[cell >> narrower];
        if (bin_shift_ == 0) beyond_255_[cell] = old_beyond[cell >> narrower];
      }
    }
  }

  [[gnu::noinline]] void stake_claim(Count element, unsigned thread) {
    claimed_.push_back(element >> bin_shift_);
    claims_[element >> bin_shift_] = {element, element, block->number, thread};
  }

  // `first` and `last` are in one bin.
  void widen_claim(Count first, Count last, unsigned thread) {
    Claim& claim = claims_[first >> bin_shift_];
    if (claim.first == UINT64_MAX) stake_claim(first, thread);
    claim.first = std::min(claim.first, first);
    claim.last = std::max(claim.last, last);
  }

  // These two are for the usual case, where an element is one cell.
  void add_element(Count element, unsigned thread) {
    widen_claim(element, element, thread);
    count_cell(element);
  }
  void add_elements(Count element, long long step, Count count, unsigned thread) {
    if (step < 0) element += (count - 1) * step;
    const Count apart = std::llabs(step);
    while (count > 0) {
      const Count to_end_of_bin = ~element & ((Count{1} << bin_shift_) - 1);
      const Count here = apart == 0 ? count : std::min(count, to_end_of_bin / apart + 1);
      widen_claim(element, element + (here - 1) * apart, thread);
      if (apart == 1) {
        count_cells(element, element + here);
      } else {
        for (Count i = 0; i < here; ++i) count_cell(element + i * apart);
      }
      element += here * apart;
      count -= here;
    }
  }

  // Consecutive threads, from `thread` on, each touch `bytes` of the offsets from `from` to `to`.
  void add_stretch(std::size_t from, std::size_t to, unsigned thread, unsigned bytes) {
    const Count last = element_at(to - 1);
    for (Count first = element_at(from); first <= last;) {
      const Count end = std::min(((first >> bin_shift_) + 1) << bin_shift_, last + 1);
      const auto lanes_before =
          (std::max(first * element_bytes_, from) - from) >> __builtin_ctz(bytes);
      widen_claim(first, end - 1, thread + static_cast<unsigned>(lanes_before));
      first = end;
    }
    count_cells(from >> shift_, to >> shift_);
  }

  void count_cells(std::size_t cell, std::size_t end) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::uint8_t* const counts = counts_.get();
    for (std::uint64_t eight = 0; cell + 8 <= end; cell += 8) {
      std::memcpy(&eight, counts + cell, 8);
      if ((eight & ones << 7) != 0) break;
      eight += ones;
      std::memcpy(counts + cell, &eight, 8);
    }
    for (; cell < end; ++cell) count_cell(cell);
  }

  void count_cell(std::size_t cell) {
    if (counts_.get()[cell] < 255) {
      ++counts_.get()[cell];
    } else if (bin_shift_ == 0) {
      ++beyond_255_[cell];
    }
  }

  Count touches_of(Count element) const {
    Count most = 0;
    for (std::size_t cell = cell_of(element); cell < cell_of(element + 1); ++cell)
      most = std::max(most, counts_.get()[cell] + (bin_shift_ == 0 ? beyond_255_[cell] : 0));
    return most;
  }

  // An element after `first`, such that all before it were touched as often as `first`.
  Count end_of_run(Count first, Count limit) const {
    const std::uint8_t* cells = counts_.get() + cell_of(first);
    const std::size_t length = cell_of(limit) - cell_of(first);
    if (std::memcmp(cells, cells + 1, length - 1) == 0) return limit;  // The usual case, quickly.
    const std::uint8_t* other =
        std::find_if(cells, cells + length, [&](std::uint8_t count) { return count != *cells; });
    return first + std::max<Count>(element_at((other - cells) << shift_), 1);
  }

  static void extend(std::vector<report::ElementRange>& ranges, Count first, Count last) {
    if (!ranges.empty() && ranges.back().last + 1 == first) {
      ranges.back().last = last;
    } else if (ranges.size() < Coverage::max_ranges) {
      ranges.push_back({first, last});
    }
  }

  std::size_t bytes_ = 0;
  std::size_t element_bytes_ = 0;
  unsigned shift_ = 0;
  unsigned bin_shift_ = 0;
  std::unique_ptr<std::uint8_t, Free> counts_;  // For each cell. Untouched pages cost nothing.
  std::vector<Count> beyond_255_;               // Only where a map shows single elements.
  std::vector<Claim> claims_;                   // For each bin.
  std::vector<std::size_t> claimed_;
};

struct Covered {
  Touches reads, writes;
  bool in_use = false;
  Count first_block = 0;
};

struct Coverages {
  std::vector<std::unique_ptr<Covered>> by_buffer;
  std::vector<report::ArrayId> in_use;
};

[[gnu::noinline]] Covered& start_using(const Buffer& buffer) {
  auto& all = the<Coverages>();
  if (all.by_buffer.size() <= static_cast<std::size_t>(buffer.number))
    all.by_buffer.resize(buffer.number + 1);
  std::unique_ptr<Covered>& covered = all.by_buffer[buffer.number];
  if (covered == nullptr) covered = std::make_unique<Covered>();
  covered->reads.begin_launch(buffer);
  covered->writes.begin_launch(buffer);
  covered->in_use = true;
  covered->first_block = block->number;
  all.in_use.push_back(buffer.number);
  return *covered;
}

}  // namespace

void add(const Buffer& buffer, const Request& request) {
  const auto& by_buffer = the<Coverages>().by_buffer;
  Covered* covered = static_cast<std::size_t>(buffer.number) < by_buffer.size()
                         ? by_buffer[buffer.number].get()
                         : nullptr;
  if (covered == nullptr || !covered->in_use) covered = &start_using(buffer);
  if (buffer.is_shared() && covered->first_block != block->number) return;
  (request.op == Op::read ? covered->reads : covered->writes).add(buffer.range.start, request);
}

std::vector<report::Use> take(bool with_pictures) {
  std::vector<report::Use> uses;
  uses.reserve(the<Coverages>().in_use.size());
  for (const report::ArrayId number : the<Coverages>().in_use) {
    Covered& covered = *the<Coverages>().by_buffer[number];
    uses.push_back({number, "", covered.reads.elements(), covered.reads.element_bytes(), 0,
                    covered.reads.summary(with_pictures), covered.writes.summary(with_pictures)});
  }
  discard();
  return uses;
}

void discard() {
  auto& all = the<Coverages>();
  for (const report::ArrayId number : all.in_use) {
    Covered& covered = *all.by_buffer[number];
    covered.reads.clear();
    covered.writes.clear();
    covered.in_use = false;
  }
  all.in_use.clear();
}

void forget(const Buffer& buffer) {
  auto& by_buffer = the<Coverages>().by_buffer;
  if (static_cast<std::size_t>(buffer.number) < by_buffer.size()) by_buffer[buffer.number].reset();
}

}  // namespace gpulearn::checker::record::coverage
