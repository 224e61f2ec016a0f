// One warp's open requests, in the order in which its lanes started them.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "checker/record/requests.hpp"

namespace gpulearn::checker::record {

class WarpLog {
 public:
  // A request that no lane can join follows the last, so a thread may always expect another.
  OpenRequest* begin() const { return first_; }
  OpenRequest* end() const { return end_; }
  std::size_t size() const { return end_ - first_; }

  // `lanes` are the warp's threads, which point into the log.
  OpenRequest& add(ThreadState* lanes) {
    if (limit_ - end_ < 2) grow(lanes);
    end_[1] = {};
    return *end_++;
  }

  // The earliest request with this key that `lane` has not joined, or null.
  OpenRequest* find(std::uint64_t key, unsigned lane, OpenRequest* expected) {
    const auto lacks_lane = [&](const OpenRequest& it) { return (it.lanes >> lane & 1) == 0; };
    // A lane mostly skips just a few, and a short list is quicker to search than to index.
    const bool is_short = size() <= 24;
    OpenRequest* const from = is_short || expected == &no_request ? first_ : expected;
    for (OpenRequest* it = from; it != end_ && it - from < 24; ++it) {
      if (it->key == key && lacks_lane(*it)) return it;
    }
    if (is_short) return nullptr;
    for (std::size_t i = earlier_.size(); i < size(); ++i)
      earlier_.push_back(std::exchange(last_with_key_[first_[i].key], i + 1));
    const auto last = last_with_key_.find(key);
    OpenRequest* found = nullptr;
    for (std::uint32_t link = last != last_with_key_.end() ? last->second : 0;
         link != 0 && lacks_lane(first_[link - 1]); link = earlier_[link - 1])
      found = &first_[link - 1];
    return found;
  }

  void clear() {
    end_ = first_;
    *end_ = {};
    scattered.clear();
    starters = 0;
    if (!earlier_.empty()) last_with_key_ = {};
    earlier_.clear();
  }

  std::vector<std::array<Address, 32>> scattered;
  unsigned starters = 0;  // The lanes that have started a request.
  unsigned working = 0;   // Those that have touched global memory in this block.

 private:
  [[gnu::noinline]] void grow(ThreadState* lanes) {
    const std::size_t count = size();
    const std::size_t had = limit_ - first_;
    const std::size_t room = std::max<std::size_t>(2 * had, 128);
    const Range old{address_of(first_), had * sizeof(OpenRequest)};
    void* pages = grow_pages(old, room * sizeof(OpenRequest));
    if (pages == nullptr) run_out_of_room();
    first_ = static_cast<OpenRequest*>(pages);
    end_ = first_ + count;
    limit_ = first_ + room;
    for (ThreadState* thread = lanes; thread != lanes + 32; ++thread) {
      if (thread->expected != &no_request)
        thread->expected =
            first_ + (address_of(thread->expected) - old.start) / sizeof(OpenRequest);
    }
  }

  OpenRequest* first_ = &no_request;
  OpenRequest* end_ = &no_request;
  OpenRequest* limit_ = &no_request;
  // An index for lanes that stray from the others' path. It holds 1 + a place, or 0 for none.
  std::unordered_map<std::uint64_t, std::uint32_t> last_with_key_;
  std::vector<std::uint32_t> earlier_;  // For each request, the last before it with its key.
};

// ---- closing.cpp. After one warp's requests, call end_closing().
void close_request(WarpLog& log, const OpenRequest& open, unsigned warp);
void end_closing(WarpLog& log, unsigned warp);

}  // namespace gpulearn::checker::record
