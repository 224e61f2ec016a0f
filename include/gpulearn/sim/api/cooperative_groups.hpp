// Cooperative groups for the grid, a block and parts of a warp, on top of the barriers and
// shuffles.
#pragma once

#include <gpulearn/sim/cuda_runtime.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace cooperative_groups {

// The whole grid, a whole block, or some lanes of one warp.
class thread_group {
 public:
  using Site = gpulearn::detail::sim::Site;

  // No lanes stands for the whole block.
  explicit thread_group(unsigned lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
      : lanes_(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  void sync(Site site = {}) const {
    if (is_grid_) return gpulearn::detail::sim::sync_grid(site);
    lanes_ == 0 ? __syncthreads(site.file, site.line) : __syncwarp(lanes_, site);
  }
  unsigned size() const {
    if (lanes_ != 0) return static_cast<unsigned>(__popc(lanes_));
    return is_grid_ ? grid_size() : block_size();
  }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const {
    namespace sim = gpulearn::detail::sim;
    if (lanes_ != 0) return static_cast<unsigned>(__popc(lanes_ & ((1U << sim::lane_id()) - 1)));
    return sim::thread_rank() + (is_grid_ ? threads_before_block() : 0);
  }
  unsigned meta_group_rank() const { return meta_rank_; }
  unsigned meta_group_size() const { return meta_size_; }

  // The tile of `count` neighbouring ranks that this thread is in.
  thread_group tile(unsigned count) const {
    if (count == 0 || count > warpSize || (count & (count - 1)) != 0) {
      gpulearn::detail::sim::reject_program(
          "only tiles of 1, 2, 4, 8, 16 or 32 threads are simulated", {nullptr, 0});
    }
    if (is_grid_) return thread_group(0).tile(count);
    const unsigned first = thread_rank() / count * count;
    unsigned lanes = 0;
    for (unsigned rank = first; rank < first + count; ++rank) {
      if (lanes_ == 0 || rank < size()) lanes |= 1U << lane_of(rank);
    }
    return thread_group(lanes, first / count, (size() + count - 1) / count);
  }

 protected:
  static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned long long block_count() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_number() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }

  unsigned lane_of(unsigned rank) const {
    if (lanes_ == 0) return rank % warpSize;
    unsigned rest = lanes_;
    for (; rank > 0; --rank) rest &= rest - 1;
    return static_cast<unsigned>(__builtin_ctz(rest));
  }

  // From a bit for each lane to a bit for each rank.
  unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rank = 0; rank < size(); ++rank) ranks |= (lanes >> lane_of(rank) & 1) << rank;
    return ranks;
  }

  unsigned lanes_;
  bool is_grid_ = false;

 private:
  // Few groups are grids, and every call on a group would have these to compile.
  [[gnu::noinline]] static unsigned grid_size() {
    return static_cast<unsigned>(block_count() * block_size());
  }
  [[gnu::noinline]] static unsigned threads_before_block() {
    return static_cast<unsigned>(block_number()) * block_size();
  }

  unsigned meta_rank_, meta_size_;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  thread_block() : thread_group(0) {}
  static void sync(Site site = {}) { __syncthreads(site.file, site.line); }
  // A barrier in two steps. Here a thread arrives only when it waits.
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token&& /*token*/, Site site = {}) { sync(site); }

  static unsigned size() { return block_size(); }
  static unsigned num_threads() { return block_size(); }
  static unsigned thread_rank() { return gpulearn::detail::sim::thread_rank(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(const thread_group& lanes) : thread_group(lanes) {}

  template <class T>
  T shfl(T value, unsigned rank, Site site = {}) const {
    unsigned long long words[(sizeof(T) + 7) / 8] = {};
    std::memcpy(words, &value, sizeof value);
    for (auto& word : words)
      word = gpulearn::detail::sim::shuffle(lanes_, word, lane_of(rank % size()), site);
    std::memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }
  template <class T>
  T shfl_down(T value, unsigned by, Site site = {}) const {
    return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0), site);
  }
  template <class T>
  T shfl_up(T value, unsigned by, Site site = {}) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0), site);
  }
  template <class T>
  T shfl_xor(T value, unsigned bits, Site site = {}) const {
    return shfl(value, thread_rank() ^ bits, site);
  }

  int any(int vote, Site site = {}) const { return __any_sync(lanes_, vote, site); }
  int all(int vote, Site site = {}) const { return __all_sync(lanes_, vote, site); }
  unsigned ballot(int vote, Site site = {}) const {
    return by_rank(__ballot_sync(lanes_, vote, site));
  }
  template <class T>
  unsigned match_any(T value, Site site = {}) const {
    return by_rank(__match_any_sync(lanes_, value, site));
  }
  template <class T>
  unsigned match_all(T value, int& all_equal, Site site = {}) const {
    return by_rank(__match_all_sync(lanes_, value, &all_equal, site));
  }

  // The threads that have this thread's label. Such parts are numbered by their first lanes.
  template <class Label>
  coalesced_group part_labelled(Label label, Site site) const {
    const unsigned lanes = __match_any_sync(lanes_, label, site);
    const auto first = static_cast<unsigned>(__builtin_ctz(lanes));
    const unsigned firsts = __ballot_sync(lanes_, gpulearn::detail::sim::lane_id() == first, site);
    return coalesced_group(thread_group(lanes,
                                        static_cast<unsigned>(__popc(firsts & ((1U << first) - 1))),
                                        static_cast<unsigned>(__popc(firsts))));
  }
  coalesced_group part_voting(bool vote, Site site) const {
    const unsigned ayes = __ballot_sync(lanes_, vote, site);
    return coalesced_group(thread_group(vote ? ayes : lanes_ & ~ayes, vote ? 1 : 0, 2));
  }
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(Size > 0 && Size <= 32 && (Size & (Size - 1)) == 0,
                "gpulearn: only tiles of 1, 2, 4, 8, 16 or 32 threads are simulated");

 public:
  explicit thread_block_tile(const thread_group& lanes) : coalesced_group(lanes) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& other) : coalesced_group(other) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

class grid_group : public thread_group {
 public:
  struct arrival_token {};

  grid_group() : thread_group(0) { is_grid_ = true; }
  static bool is_valid() { return true; }
  static void sync(Site site = {}) { gpulearn::detail::sim::sync_grid(site); }
  static arrival_token barrier_arrive(Site site = {}) {
    thread_block::sync(site);
    return {};
  }
  static void barrier_wait(arrival_token&& /*token*/, Site site = {}) { sync(site); }

  static unsigned long long num_blocks() { return block_count(); }
  static unsigned long long block_rank() { return block_number(); }
  static unsigned long long size() { return block_count() * block_size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_number() * block_size() + thread_block::thread_rank();
  }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

// On a GPU, tiles of more than a warp need this room.
template <unsigned MostThreads = 1024>
struct block_tile_memory {};

template <unsigned MostThreads>
thread_block this_thread_block(block_tile_memory<MostThreads>& /*room*/) {
  return {};
}
inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads(thread_group::Site site = {}) {
  return coalesced_group(thread_group(__activemask(site)));
}
inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return parent.tile(size);
}
inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return coalesced_group(parent.tile(size));
}
template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent.tile(Size));
}
inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

inline void sync(const thread_group& group, thread_group::Site site = {}) { group.sync(site); }
template <class Group>
auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}
template <class Group>
auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label,
                                  thread_group::Site site = {}) {
  return parent.part_labelled(label, site);
}
inline coalesced_group binary_partition(const coalesced_group& parent, bool vote,
                                        thread_group::Site site = {}) {
  return parent.part_voting(vote, site);
}

template <class Group, class Function, class... Args>
void invoke_one(const Group& group, Function&& function, Args&&... arguments) {
  if (group.thread_rank() == 0) function(std::forward<Args>(arguments)...);
}

template <class Function, class... Args>
auto invoke_one_broadcast(const coalesced_group& group, Function&& function, Args&&... arguments) {
  std::decay_t<std::invoke_result_t<Function, Args...>> result{};
  if (group.thread_rank() == 0) result = function(std::forward<Args>(arguments)...);
  return group.shfl(result, 0);
}

// The group's threads copy at once, so all that is left to wait for is each other.
template <class T>
void memcpy_async(const thread_group& group, T* to, std::size_t room, const T* from,
                  std::size_t count) {
  if (gpulearn::detail::sim::observed) gpulearn::detail::sim::observe_group_copy();
  const std::size_t end = count < room ? count : room;
  for (std::size_t i = group.thread_rank(); i < end; i += group.size()) to[i] = from[i];
}

template <class T, class Bytes>
void memcpy_async(const thread_group& group, T* to, const T* from, const Bytes& bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  if constexpr (!std::is_void_v<T>) {
    if (size % sizeof(T) == 0)
      return memcpy_async(group, to, size / sizeof(T), from, size / sizeof(T));
  }
  memcpy_async(group, reinterpret_cast<char*>(to), size, reinterpret_cast<const char*>(from), size);
}

inline void wait(const thread_group& group, thread_group::Site site = {}) { group.sync(site); }
template <unsigned Stages>
void wait_prior(const thread_group& group, thread_group::Site site = {}) {
  group.sync(site);
}

#define GPULEARN_SIM_OPERATOR(name, result)         \
  template <class T>                                \
  struct name {                                     \
    T operator()(T a, T b) const { return result; } \
  };
GPULEARN_SIM_OPERATOR(plus, a + b)
GPULEARN_SIM_OPERATOR(less, b < a ? b : a)
GPULEARN_SIM_OPERATOR(greater, a < b ? b : a)
GPULEARN_SIM_OPERATOR(bit_and, (a & b))
GPULEARN_SIM_OPERATOR(bit_or, a | b)
GPULEARN_SIM_OPERATOR(bit_xor, a ^ b)
#undef GPULEARN_SIM_OPERATOR

template <class T, class Op = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Op op = {}, thread_group::Site site = {}) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    const T before = group.shfl_up(value, step, site);
    if (group.thread_rank() >= step) value = op(before, value);
  }
  return value;
}

template <class T, class Op = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Op op = {}, thread_group::Site site = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, op, site), 1, site);
  return group.thread_rank() == 0 ? T{} : before;
}

// A tile adds in another order than a coalesced group, which shows in the last bits of a float.
template <unsigned Size, class Parent, class T, class Op>
T reduce(const thread_block_tile<Size, Parent>& tile, T value, Op op,
         thread_group::Site site = {}) {
  for (unsigned step = Size / 2; step > 0; step /= 2)
    value = op(value, tile.shfl_xor(value, step, site));
  return value;
}

template <class T, class Op>
T reduce(const coalesced_group& group, T value, Op op, thread_group::Site site = {}) {
  if (group.size() == warpSize) return reduce(thread_block_tile<warpSize>(group), value, op, site);
  return group.shfl(inclusive_scan(group, value, op, site), group.size() - 1, site);
}

}  // namespace cooperative_groups
