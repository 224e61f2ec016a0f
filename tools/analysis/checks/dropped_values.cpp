// dropped-value: a halving sum leaves an element behind, which nothing reads afterwards.
//
// The gaps only say which elements to suspect. The shadow then tells whether the kernel has picked
// them up in some other way.
#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "analysis/block.hpp"
#include "analysis/checks/all.hpp"

namespace gpulearn::checker {
namespace {

class DroppedValues {
 public:
  explicit DroppedValues(Run& run) : run_(run) {}

  void on(const events::CoreAdded& event) { event.bus.add<Watch>(*this, event.block); }

  // After a race or a bad index, what was read last means nothing.
  void on(const events::LaunchEnding& /*event*/) {
    const std::list<Draft>& others = run_.launch.drafts;
    const auto is_error = [](const Draft& it) { return it.is_error && !it.withdrawn; };
    if (draft_ && std::none_of(others.begin(), others.end(), is_error))
      run_.launch.drafts.push_back(std::move(*draft_));
    draft_.reset();
  }

 private:
  struct Target {
    Range element;
    unsigned rank;
  };
  // The folds of one statement with one gap.
  struct Pass {
    long long gap = 0;
    Tick began = 0;
    bool is_first = false;
    std::size_t targets = 0;
    Target first{};
    Target last{};  // At the highest address.
  };
  struct Suspect {
    enum { odd_count, odd_gap, early_end } cause;
    Target target;
    long long gap;
    Tick read_before;  // A later read has picked it up, and so has another thread's.
    Spot spot;
  };

  // Follows the blocks of one core.
  class Watch {
   public:
    Watch(DroppedValues& check, Block& block) : check_(check), block_(block) {}

    void on(const events::BlockBegan& /*event*/) {
      for (auto& [spot, pass] : passes_) pass.gap = 0;
      suspects_.clear();
    }

    void on(const events::Folded& event) {
      const long long gap = event.source - event.target;
      if (gap <= 0) return;
      const bool goes_on = latest_ != nullptr && latest_->second.gap == gap &&
                           latest_->first.line == event.spot.line &&
                           latest_->first.file == event.spot.file;
      if (!goes_on) choose_pass(event.spot, gap);
      Pass& pass = latest_->second;
      const Target target{{event.array + event.target * event.element_bytes, event.element_bytes},
                          Block::running_rank()};
      if (pass.targets++ == 0) pass.first = pass.last = target;
      if (target.element.start > pass.last.element.start) pass.last = target;
    }

    void on(const events::BlockEnded& /*event*/) {
      for (const auto& [spot, pass] : passes_) {
        if (pass.gap == 2 && !pass.is_first && pass.targets == 2 &&
            !is_left(pass.first, pass.began + 1))
          suspects_.push_back({Suspect::early_end, pass.last, 2, pass.began + 1, spot});
      }
      for (const Suspect& suspect : suspects_) {
        if (!is_dropped(suspect)) continue;
        block_.take_turn();
        return check_.report(suspect, *buffer_of(suspect.target.element), block_.number);
      }
    }

   private:
    static constexpr std::size_t most_kept = 4096;

    [[gnu::noinline]] void choose_pass(const Spot& spot, long long gap) {
      latest_ = &*passes_.try_emplace(spot).first;
      Pass& pass = latest_->second;
      if (gap == pass.gap) return;
      if (gap == pass.gap / 2 && block_.now > pass.began) end_pass(pass, spot);
      pass.is_first = gap > pass.gap;
      pass.gap = gap;
      pass.began = block_.now;
      pass.targets = 0;
    }

    void end_pass(const Pass& pass, Spot spot) {
      // A thread that has a halving loop to itself may run it any number of times.
      if (suspects_.size() >= most_kept || pass.targets >= most_kept) return;
      const Target last = pass.last;
      if (pass.is_first) {
        const Range beyond{last.element.start + (pass.gap + 1) * last.element.bytes,
                           last.element.bytes};
        const Target odd_one{beyond, static_cast<unsigned>(2 * pass.gap)};
        suspects_.push_back({Suspect::odd_count, odd_one, pass.gap, pass.began, spot});
      }
      if (pass.gap % 2 != 0)
        suspects_.push_back({Suspect::odd_gap, last, pass.gap, block_.now, spot});
    }

    // Null unless this block may look at the element's shadow.
    const Buffer* buffer_of(Range element) const {
      const Buffer* buffer = check_.run_.buffers.near(element.start);
      const bool is_in_use = buffer != nullptr && buffer->range.covers(element) &&
                             buffer->shadow.write != nullptr &&
                             buffer->launch == check_.run_.launch.number;
      return is_in_use ? buffer : nullptr;
    }

    static std::size_t cell_of(const Buffer& buffer, Range element) {
      return (element.start - buffer.range.start) >> buffer.shadow.shift;
    }

    // Whether its own thread was the last to read it, before a tick.
    bool is_left(Target target, Tick read_before) const {
      const Buffer* buffer = buffer_of(target.element);
      if (buffer == nullptr) return false;
      const Record read = buffer->shadow.read[cell_of(*buffer, target.element)];
      return read.tick() >= block_.began && read.tick() < read_before && read.rank() == target.rank;
    }

    // Whether this block has put something other than zero there.
    bool holds_value(Range element) const {
      const Buffer* buffer = buffer_of(element);
      return buffer != nullptr &&
             buffer->shadow.write[cell_of(*buffer, element)].tick() >= block_.began &&
             std::any_of(bytes_at(element.start), bytes_at(element.end()),
                         [](char byte) { return byte != 0; });
    }

    bool is_dropped(const Suspect& suspect) const {
      const Range element = suspect.target.element;
      if (suspect.cause == Suspect::odd_gap) return is_left(suspect.target, suspect.read_before);
      // Partial results in global memory may be for the host.
      const Buffer* buffer = buffer_of(element);
      if (buffer == nullptr || !buffer->is_shared()) return false;
      if (suspect.cause == Suspect::early_end) return is_left(suspect.target, suspect.read_before);
      const std::size_t cell = cell_of(*buffer, element);
      return holds_value(element) && !holds_value({element.end(), element.bytes}) &&
             buffer->shadow.write[cell].rank() == suspect.target.rank &&
             (buffer->shadow.read[cell].tick() < block_.began ||
              is_left(suspect.target, suspect.read_before));
    }

    DroppedValues& check_;
    Block& block_;
    std::map<Spot, Pass> passes_;
    std::pair<const Spot, Pass>* latest_ = nullptr;  // Nearly every fold is in the same pass.
    std::vector<Suspect> suspects_;
  };

  void report(const Suspect& suspect, const Buffer& buffer, std::uint64_t block) {
    if (draft_) {
      ++draft_->count;
      return;
    }
    const long long gap = suspect.gap;
    const long long count = suspect.cause == Suspect::odd_gap ? gap : 2 * gap + 1;
    const std::string why = suspect.cause == Suspect::early_end
                                ? "the last gap is 2"
                                : format("half of %lld is rounded down to %lld", count, count / 2);
    const Address address = suspect.target.element.start;
    draft_.emplace(
        Kind::dropped_value, suspect.spot,
        "this halving loop never picks up " + buffer.text_at(address) + ", because " + why,
        suspect.cause == Suspect::early_end
            ? "go on until the gap is 1, with the condition `gap > 0`"
            : "halving works only for a power of two: start the gap at half of the next power of "
              "two, and fold only `if (t < gap && t + gap < count)`");
    buffer.explain_origin(*draft_, address);
    draft_->subject.block = block;
    run_.launch.explain(*draft_, format(", in blocks of %llu",
                                        static_cast<unsigned long long>(run_.launch.block_size)));
  }

  Run& run_;
  std::optional<Draft> draft_;  // The running launch's.
};

}  // namespace

void add_dropped_values_check(Bus& bus, Run& run) { bus.add<DroppedValues>(run); }

}  // namespace gpulearn::checker
