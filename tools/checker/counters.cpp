// What each launch would ask of a GPU's memory. The lanes of a warp run one after another here, so
// the k-th time that each lane runs an instruction is taken to be one request.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "checker/checks.hpp"

namespace gpulearn::checker::counters {
namespace {

// One instruction, as one warp has run it since the last barrier.
struct Requests {
  bool writes = false;
  bool shared = false;
  std::array<std::size_t, 32> made{};       // By each lane.
  std::vector<std::vector<Address>> units;  // For each request, its sectors or its shared words.
};

struct Counting {
  std::vector<report::Launch> launches;
  std::vector<Address> kernels;
  std::unordered_map<unsigned, Requests> open;
};

// A bank serves one word at a time. Every further pass, beyond those that the size needs, is a
// conflict.
std::uint64_t conflicts_among(const std::vector<Address>& words) {
  std::array<std::uint64_t, 32> banks{};
  for (const Address word : words) ++banks[word % 32];
  return *std::max_element(banks.begin(), banks.end()) - (words.size() + 31) / 32;
}

// "void lab::scale<float>(float*)" becomes "lab::scale<float>".
std::string bare_name(std::string function) {
  const std::string anonymous = "(anonymous namespace)::";
  for (size_t at = 0; (at = function.find(anonymous)) != std::string::npos;)
    function.erase(at, anonymous.size());
  if (function.rfind("void ", 0) == 0) function.erase(0, 5);
  int depth = 0;
  for (size_t i = 0; i < function.size(); ++i) {
    depth += function[i] == '<' ? 1 : function[i] == '>' ? -1 : 0;
    if (function[i] == '(' && depth == 0) return function.substr(0, i);
  }
  return function;
}

}  // namespace

void begin_launch(const sim::Launch& started) {
  const dim3 grid = started.config.blocks;
  const dim3 threads = started.config.threads;
  the<Counting>().launches.push_back({started.name != nullptr ? started.name : "",
                                      {grid.x, grid.y, grid.z},
                                      {threads.x, threads.y, threads.z},
                                      {},
                                      {}});
  the<Counting>().kernels.push_back(address_of(started.kernel));
}

void count(const Buffer& buffer, const Access& access, Record record) {
  if (access.atomic != nullptr) return;
  Requests& requests = the<Counting>().open[record.origin() * 32 + record.rank() / 32];
  requests.writes = access.writes;
  requests.shared = buffer.is_shared();
  // A GPU moves 1, 2, 4, 8 or 16 bytes at a time, so another size takes several requests.
  const std::size_t piece = std::size_t{1} << __builtin_ctzll(access.bytes | 16);
  const std::size_t unit = requests.shared ? 4 : 32;
  for (Address at = access.address; at < access.address + access.bytes; at += piece) {
    const std::size_t request = requests.made[record.rank() % 32]++;
    if (request == requests.units.size()) requests.units.emplace_back();
    std::vector<Address>& units = requests.units[request];
    for (Address number = at / unit; number * unit < at + piece; ++number) {
      if (std::find(units.rbegin(), units.rend(), number) == units.rend()) units.push_back(number);
    }
  }
}

void settle() {
  report::Launch& totals = the<Counting>().launches.back();
  for (const auto& [key, requests] : the<Counting>().open) {
    report::Counters& side = requests.writes ? totals.stores : totals.loads;
    for (const std::vector<Address>& units : requests.units) {
      side.shared_conflicts += requests.shared ? conflicts_among(units) : 0;
      side.requests += requests.shared ? 0 : 1;
      side.sectors += requests.shared ? 0 : units.size();
    }
  }
  the<Counting>().open.clear();
}

std::vector<report::Launch> launches() {
  auto& counting = the<Counting>();
  std::vector<Address> kernels = counting.kernels;
  std::sort(kernels.begin(), kernels.end());
  kernels.erase(std::unique(kernels.begin(), kernels.end()), kernels.end());
  std::map<Address, Code> code = look_up(kernels);
  for (size_t i = 0; i < counting.launches.size(); ++i) {
    const std::string& function = code[counting.kernels[i]].function;
    if (!function.empty() && function != "??") counting.launches[i].kernel = bare_name(function);
  }
  return counting.launches;
}

}  // namespace gpulearn::checker::counters
