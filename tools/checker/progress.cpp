#include "checker/progress.hpp"

#include <cstdio>
#include <thread>

#include "checker/answer_places.hpp"
#include "checker/checker.hpp"
#include "report/render.hpp"

namespace gpulearn::checker {

void Progress::on(const events::CoreAdded& event) {
  auto& position = event.bus.add<Position>();
  position.next = positions_;
  positions_ = &position;
}

void Progress::on(const events::LaunchBegan& event) {
  kernel_name_ = event.launch->name;
  kernel_ = address_of(event.launch->kernel);
  if (!on_terminal_) return;
  const std::lock_guard lock(mutex_);
  blocks_ = launch_.total_threads / launch_.block_size;
  began_ = Clock::now();
  sighted_ = named_ = false;
  if (!watching_) std::thread([this] { watch(); }).detach();
  watching_ = true;
}

std::string Progress::end(const void* interrupted) {
  if (on_terminal_) {
    const std::lock_guard lock(mutex_);
    if (shown_) std::fputs("\r\033[K", stderr);
    shown_ = false;
    blocks_ = 0;
  }
  if (interrupted == nullptr) return "";
  if (is_in_leading_thread()) return describe(sight(interrupted), "was");
  return AnswerLog::is_wanted() && !sim::in_kernel() ? describe_host(interrupted) : "";
}

std::string Progress::describe_host(const void* interrupted) const {
  const Spot spot = first_in_answer(sites_, sites_.calls_of(interrupted));
  if (spot.file == nullptr) return "";
  return quote(spot, "the host was still running here");
}

std::string Progress::quote(const Spot& spot, const std::string& note) const {
  const report::Location place = files_.locate(spot);
  const std::string source = files_.text_at(place);
  const std::string text = report::place_text(place) + ": note: " + note + "\n";
  return source.empty() ? text
                        : text + format("%5d | ", place.line) + report::printable(source) + "\n";
}

Progress::Leader Progress::leader() const {
  Leader leader;
  for (const Position* core = positions_; core != nullptr; core = core->next) {
    if (const std::uint64_t block = core->block; block < leader.block)
      leader = {block, core->thread};
  }
  return leader;
}

bool Progress::is_in_leading_thread() {
  return sim::current_turn != &sim::no_turn && Session::running_core != nullptr &&
         Session::running_core->block().is_first();
}

Spot Progress::place_of(const void* interrupted) const {
  const Spot spot = sites_.first_of(sites_.calls_of(interrupted));
  // Between two blocks the engine is on the host's stack, which leads to the launch.
  const Spot& launched = launch_.operation.spot;
  return spot < launched || launched < spot ? spot : Spot();
}

Progress::Sighting Progress::sight(const void* interrupted) const {
  return {place_of(interrupted), Session::running_core->block().running_thread()};
}

std::string Progress::describe(const Sighting& seen, const char* tense) const {
  const std::string name = kernel_name_ != nullptr ? kernel_name_ : sites_.function_at(kernel_);
  const std::string kernel = name.empty() ? "a kernel" : "kernel `" + report::printable(name) + "`";
  const std::string launched = report::place_text(files_.locate(launch_.operation.spot));
  const std::string thread = launch_.text_of(seen.thread);
  std::string text;
  if (seen.spot.file == nullptr) {  // Between two threads, or in a file that is not checked.
    text = launched + ": note: " + kernel + format(" from here %s still running, in ", tense) +
           thread + "\n";
  } else {
    text = quote(seen.spot, kernel + format(" %s still running here, in ", tense) + thread);
    text += launched + ": note: it was launched here\n";
  }
  return text +
         "help: if it never ends, look for a loop whose condition stays true; if it is only slow, "
         "use smaller sizes or --fast\n";
}

void Progress::visit(const void* interrupted) {
  Progress& self = Checker::instance->progress();
  if (!is_in_leading_thread() || self.sighted_) return;
  self.sighting_ = self.sight(interrupted);
  self.sighted_ = self.sighting_.spot.file != nullptr;
}

void Progress::name_kernel(platform::ThreadId thread) {
  if (!sighted_) return platform::interrupt(thread, visit);
  std::fprintf(stderr, "\r\033[K%s", describe(sighting_, "is").c_str());
  named_ = true;
}

// A thread of its own, because one block alone may take that long.
void Progress::watch() {
  constexpr long long seconds_until_shown = 2;
  constexpr long long seconds_until_named = 3;  // In one block.
  const auto seconds_since = [](Clock::time_point start) -> long long {
    return std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start).count();
  };
  const sim::Unobserved unobserved;
  platform::refuse_signals();
  std::uint64_t last_block = 0;
  Clock::time_point block_began;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    const std::lock_guard lock(mutex_);
    const auto [block, thread] = leader();
    if (blocks_ == 0 || thread == platform::no_thread) continue;
    if (last_block != block || block_began < began_) block_began = Clock::now();
    last_block = block;
    if (!named_ && seconds_since(block_began) >= seconds_until_named) name_kernel(thread);
    if (seconds_since(began_) < seconds_until_shown) continue;
    shown_ = true;
    std::fprintf(stderr, "\rgpulearn: checking block %llu of %llu, %lld s; --fast skips the checks",
                 static_cast<unsigned long long>(block) + 1,
                 static_cast<unsigned long long>(blocks_), seconds_since(began_));
  }
}

}  // namespace gpulearn::checker
