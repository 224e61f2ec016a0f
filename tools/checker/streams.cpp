// The order of launches, copies and the host, kept with a vector clock for each stream. The
// simulator runs work at once; this finds what a GPU would be free to run in another order.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "checker/checks.hpp"

namespace gpulearn::checker::streams {
namespace {

// For each stream, the number of its last operation that is known to be finished.
class Clock {
 public:
  bool has_seen(const Operation& operation) const {
    return at(operation.stream) >= operation.number;
  }
  std::uint64_t at(std::size_t stream) const {
    return stream < numbers_.size() ? numbers_[stream] : 0;
  }
  void raise(std::size_t stream, std::uint64_t number) {
    if (stream >= numbers_.size()) numbers_.resize(stream + 1);
    numbers_[stream] = std::max(numbers_[stream], number);
  }
  void join(const Clock& other) {
    for (std::size_t stream = other.numbers_.size(); stream-- > 0;)
      raise(stream, other.numbers_[stream]);
  }

 private:
  std::vector<std::uint64_t> numbers_;
};

struct Stream {
  Clock clock;
  bool blocking = true;  // It waits for the default stream, and that for it.
  bool destroyed = false;
  Operation last;
};

struct Streams {
  std::vector<Stream> all{1};  // The default stream comes first.
  std::map<cudaStream_t, std::size_t> numbers;
  std::map<cudaEvent_t, Clock> events;
  Clock host;
  std::uint64_t operations = 0;
  std::deque<std::pair<Tick, Operation>> launches;  // Those that the host may not have waited for.
  Draft* launch_clash = nullptr;
  std::map<std::pair<const void*, const Buffer*>, Draft*> host_clashes;
  bool host_was_blamed = false;
};

std::size_t number_of(cudaStream_t stream) {
  auto& streams = the<Streams>();
  if (stream == nullptr || stream == cudaStreamLegacy) return 0;
  if (streams.numbers.count(stream) == 0) created(stream, cudaStreamDefault);
  return streams.numbers[stream];
}

// What must be finished before anything new in a stream can start.
Clock& catch_up(std::size_t number) {
  auto& streams = the<Streams>();
  Stream& stream = streams.all[number];
  stream.clock.join(streams.host);
  if (number != 0 && stream.blocking) stream.clock.join(streams.all[0].clock);
  for (std::size_t other = 1; number == 0 && other < streams.all.size(); ++other) {
    if (streams.all[other].blocking) stream.clock.join(streams.all[other].clock);
  }
  return stream.clock;
}

const Clock& launch_clock() { return the<Streams>().all[launch->operation.stream].clock; }

// Null if the host has waited for it.
const Operation* launch_at(Tick tick) {
  const auto& launches = the<Streams>().launches;
  const auto after = std::upper_bound(launches.begin(), launches.end(), tick,
                                      [](Tick t, const auto& entry) { return t < entry.first; });
  return after == launches.begin() ? nullptr : &std::prev(after)->second;
}

bool clash(const Transfer& transfer, Range range, bool writes) {
  return (writes || transfer.writes) && range.start < transfer.range.start + transfer.range.bytes &&
         transfer.range.start < range.start + range.bytes;
}

// Whether every launch that has touched the buffer comes before `clock`.
bool has_seen_launches(const Clock& clock, const Buffer& buffer) {
  return std::all_of(buffer.launches.begin(), buffer.launches.end(),
                     [&](const auto& entry) { return clock.has_seen(entry.second); });
}

struct Clash {
  const Operation* operation = nullptr;
  bool writes = false;
  Address address = 0;
};

// Earlier work on part of a buffer that `clock` has not seen finish.
Clash find_clash(const Buffer& buffer, Range range, bool writes, const Clock& clock) {
  for (const Transfer& transfer : buffer.transfers) {
    if (!clock.has_seen(transfer.operation) && clash(transfer, range, writes)) {
      return {&transfer.operation, transfer.writes, std::max(range.start, transfer.range.start)};
    }
  }
  const Shadow& shadow = buffer.shadow;
  if (shadow.write == nullptr || has_seen_launches(clock, buffer)) return {};

  Tick cleared = 0;  // Neighbouring cells mostly have the same tick.
  const std::size_t offset = range.start - buffer.range.start;
  for (std::size_t cell = offset >> shadow.shift; cell << shadow.shift < offset + range.bytes;
       ++cell) {
    for (const Record* records : {shadow.write, shadow.read, shadow.other_read}) {
      const Tick tick = records[cell].tick();
      if (tick == 0 || tick == cleared || (!writes && records != shadow.write)) continue;
      const Operation* earlier = launch_at(tick);
      if (earlier != nullptr && !clock.has_seen(*earlier))
        return {earlier, records == shadow.write, buffer.range.start + (cell << shadow.shift)};
      cleared = tick;
    }
  }
  return {};
}

Draft clash_draft(const std::string& who, const Buffer& buffer, const Clash& found,
                  const char* cure) {
  Draft draft(Kind::missing_sync, Spot::here(),
              who + " " + buffer.element_text(found.address) + " of " + buffer.text() +
                  ", which an earlier " + found.operation->what + " may still be " +
                  (found.writes ? "writing" : "reading"),
              cure);
  draft.note(found.operation->spot, std::string("that ") + found.operation->what +
                                        " was queued here, and nothing has waited for it");
  buffer.explain_origin(draft, found.address);
  return draft;
}

constexpr const char* order_the_streams =
    "put both in one stream, or order the two with cudaEventRecord and cudaStreamWaitEvent";

void report_in_kernel(const Buffer& buffer, const Access& access, const Clash& found) {
  Draft*& known = the<Streams>().launch_clash;
  if (known != nullptr) {
    ++known->count;
    return;
  }
  Draft draft =
      clash_draft(running_thread_text() + " " + verb(access), buffer, found, order_the_streams);
  note_launch(draft, ", and is in another stream");
  known = &launch_finding(std::move(draft));
}

void forget_finished() {
  auto& streams = the<Streams>();
  while (!streams.launches.empty() && streams.host.has_seen(streams.launches.front().second))
    streams.launches.pop_front();
  streams.host_was_blamed = false;
}

}  // namespace

void created(cudaStream_t stream, unsigned flags) {
  auto& streams = the<Streams>();
  // A finished stream's place is used again, so that clocks stay short.
  auto place = std::find_if(streams.all.begin(), streams.all.end(), [&](const Stream& old) {
    return old.destroyed && streams.host.has_seen(old.last);
  });
  if (place == streams.all.end()) place = streams.all.emplace(place);
  *place = {{}, (flags & cudaStreamNonBlocking) == 0, false, {}};
  streams.numbers[stream] = place - streams.all.begin();
}

void destroyed(cudaStream_t stream) {
  the<Streams>().all[number_of(stream)].destroyed = true;
  the<Streams>().numbers.erase(stream);
}

void recorded(cudaEvent_t event, cudaStream_t stream) {
  the<Streams>().events[event] = catch_up(number_of(stream));
}

void timed(cudaEvent_t event) {
  const auto& streams = the<Streams>();
  const Clock& needed = the<Streams>().events[event];
  for (std::size_t stream = 0; stream < streams.all.size(); ++stream) {
    if (needed.at(stream) <= streams.host.at(stream)) continue;
    add_finding({Kind::missing_sync, Spot::here(),
                 "the time of an event is read before anything has waited for it, so a GPU answers "
                 "cudaErrorNotReady",
                 "call cudaEventSynchronize(stop) first"});
    return;
  }
}

void stream_waits(cudaStream_t stream, cudaEvent_t event) {
  catch_up(number_of(stream)).join(the<Streams>().events[event]);
}

void host_waits(cudaStream_t stream) {
  const std::size_t number = number_of(stream);
  the<Streams>().host.join(number == 0 ? catch_up(0) : the<Streams>().all[number].clock);
  forget_finished();
}

void host_waits(cudaEvent_t event) {
  the<Streams>().host.join(the<Streams>().events[event]);
  forget_finished();
}

void host_waits() {
  for (const Stream& stream : the<Streams>().all) the<Streams>().host.join(stream.clock);
  forget_finished();
}

// A callback is host code that has waited for its stream.
void call_on_host(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const Clock outside = std::exchange(the<Streams>().host, catch_up(number_of(stream)));
  function(data);
  the<Streams>().host = outside;
}

void output_never_waited_for() {
  const auto& launches = the<Streams>().launches;
  if (launches.empty()) return;
  add_finding(
      {Kind::missing_sync, launches.back().second.spot,
       "the program ended without waiting for this launch, so a GPU may lose what it printed",
       "call cudaDeviceSynchronize() after the launch"});
}

Operation enqueue(cudaStream_t stream, const char* what) {
  auto& streams = the<Streams>();
  const Operation operation{++streams.operations, number_of(stream), Spot::here(), what};
  catch_up(operation.stream).raise(operation.stream, operation.number);
  return streams.all[operation.stream].last = operation;
}

void begin_launch(cudaStream_t stream) {
  auto& streams = the<Streams>();
  launch->operation = enqueue(stream, "launch");
  launch->overlaps = std::any_of(streams.all.begin(), streams.all.end(), [](const Stream& other) {
    return !launch_clock().has_seen(other.last);
  });
  streams.launches.emplace_back(launch->began, launch->operation);
  streams.launch_clash = nullptr;
}

void first_touch(Buffer& buffer) {
  buffer.launches[launch->operation.stream] = launch->operation;
  const bool is_contested = launch->overlaps && !has_seen_launches(launch_clock(), buffer);
  buffer.settled = is_contested ? 1 : launch->began;
  buffer.unordered_transfers.clear();
  for (const Transfer& transfer : buffer.transfers) {
    if (launch->overlaps && !launch_clock().has_seen(transfer.operation))
      buffer.unordered_transfers.push_back(transfer);
  }
}

bool follows(Record earlier) {
  const Operation* operation = launch_at(earlier.tick());
  return operation == nullptr || launch_clock().has_seen(*operation);
}

void launches_clash(Buffer& buffer, const Access& access, Record earlier, bool earlier_wrote) {
  report_in_kernel(buffer, access, {launch_at(earlier.tick()), earlier_wrote, access.address});
}

void check_against_transfers(Buffer& buffer, const Access& access) {
  for (const Transfer& transfer : buffer.unordered_transfers) {
    if (clash(transfer, {access.address, access.bytes}, access.writes)) {
      return report_in_kernel(buffer, access,
                              {&transfer.operation, transfer.writes, access.address});
    }
  }
}

void transferred(Buffer& buffer, const Transfer& transfer, bool host_waits) {
  auto& streams = the<Streams>();
  auto& transfers = buffer.transfers;
  transfers.erase(
      std::remove_if(transfers.begin(), transfers.end(),
                     [&](const Transfer& old) { return streams.host.has_seen(old.operation); }),
      transfers.end());
  const Clash found = find_clash(buffer, transfer.range, transfer.writes,
                                 streams.all[transfer.operation.stream].clock);
  if (found.operation != nullptr) {
    add_finding(clash_draft(
        std::string("this ") + transfer.operation.what + (transfer.writes ? " writes" : " reads"),
        buffer, found, order_the_streams));
  }
  if (host_waits) return;
  if (transfers.size() == 256) transfers.erase(transfers.begin());
  transfers.push_back(transfer);
}

void used_by_host(Buffer& buffer, const Access& access) {
  auto& streams = the<Streams>();
  const Clash found =
      find_clash(buffer, {access.address, access.bytes}, access.writes, streams.host);
  if (found.operation == nullptr) return;
  Draft*& known = streams.host_clashes[{access.instruction, &buffer}];
  if (known != nullptr) {
    ++known->count;
  } else if (!streams.host_was_blamed) {  // One missing wait is one mistake, however much is then
                                          // read.
    known = &add_finding(clash_draft(std::string("the host ") + verb(access), buffer, found,
                                     "launches and asynchronous copies return at once: call "
                                     "cudaStreamSynchronize or cudaDeviceSynchronize first"));
  }
  streams.host_was_blamed = true;
}

}  // namespace gpulearn::checker::streams
