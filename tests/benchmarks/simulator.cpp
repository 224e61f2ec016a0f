// The simulator against plain loops, and gpulearn-cc against nvcc. These are all CPU times.
#include <sys/resource.h>

#include <map>
#include <sstream>

#include "cc/rewrite/rewrite.hpp"
#include "compare.hpp"
#include "support/command.hpp"

namespace {

const std::string cc = binary_dir / "bin/gpulearn-cc";

// Nanoseconds for each CUDA thread.
struct Cost {
  double cpu = 0, wall = 0, loop = 0;
};

class Program {
 public:
  Program(const std::string& source, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {cc, source, "-o", path_});
    checked(run(flags));
  }

  std::string output(const std::vector<std::string>& settings = {}) const {
    return checked(run({path_}, settings));
  }

  std::map<std::string, Cost> costs(const std::vector<std::string>& settings = {}) const {
    std::map<std::string, Cost> costs;
    std::istringstream lines(output(settings));
    Cost cost;
    for (std::string name; lines >> name >> cost.cpu >> cost.wall >> cost.loop;) costs[name] = cost;
    return costs;
  }

 private:
  static std::string checked(const Outcome& outcome) {
    if (outcome.status != 0) throw std::runtime_error(outcome.output);
    return outcome.output;
  }

  Folder folder_;
  std::string path_ = folder_ / "program";
};

// Collects each ratio over the rounds, and reports its median.
struct Ratios : std::map<std::string, std::vector<double>> {
  void report(benchmark::State& state) const {
    for (const auto& [name, values] : *this)
      state.counters[name] = gpulearn::detail::median(values);
  }
};

const std::string workloads = source_dir / "tests/programs/workloads.cu";

void fast_workloads(benchmark::State& state) {
  const Program program(workloads, {"--fast", "-O3"});
  Ratios ratios;
  for ([[maybe_unused]] auto round : state) {
    auto one_core = program.costs({"GPULEARN_CORES=1"});
    for (const auto& [name, cost] : program.costs({"GPULEARN_CORES=2"})) {
      ratios[name + "_over_loop"].push_back(cost.cpu / cost.loop);
      ratios[name + "_2_core_speedup"].push_back(one_core[name].wall / cost.wall);
    }
  }
  ratios.report(state);
}
BENCHMARK(fast_workloads)->Iterations(7);

// gpulearn::launch over <<<>>>, for the same light kernel.
void library_launch(benchmark::State& state) {
  const Program program(source_dir / "tests/programs/light_kernels.cu", {"--fast", "-O3"});
  Ratios ratios;
  for ([[maybe_unused]] auto round : state) {
    std::istringstream lines(program.output());
    for (std::string line, name; std::getline(lines, line);) {
      double ratio = 0;  // The simulator's note on event times has none.
      if (std::istringstream(line) >> name >> ratio) ratios[name].push_back(ratio);
    }
  }
  ratios.report(state);
}
BENCHMARK(library_launch)->Iterations(7);

void keep_best(std::map<std::string, Cost>& best, const std::map<std::string, Cost>& round) {
  for (const auto& [name, cost] : round) {
    Cost& kept = best.try_emplace(name, cost).first->second;
    kept = {std::min(kept.cpu, cost.cpu), std::min(kept.wall, cost.wall),
            std::min(kept.loop, cost.loop)};
  }
}

// Checked CPU time, over the plain loop of the fast build. Each side has its best time, because a
// shared host's other load can nearly halve a core's speed for many seconds.
void checked_workloads(benchmark::State& state) {
  const Program fast(workloads, {"--fast", "-O3"});
  const Program checked(workloads, {"-O3"});
  std::map<std::string, Cost> plain, one_core, two_cores;
  for ([[maybe_unused]] auto round : state) {
    keep_best(plain, fast.costs());
    keep_best(one_core, checked.costs({"GPULEARN_CORES=1"}));
    keep_best(two_cores, checked.costs({"GPULEARN_CORES=2"}));
  }
  for (const auto& [name, cost] : two_cores) {
    state.counters[name + "_over_loop"] = cost.cpu / plain[name].loop;
    state.counters[name + "_2_core_speedup"] = one_core[name].wall / cost.wall;
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  state.counters["peak_GB"] = static_cast<double>(children.ru_maxrss) * 1024 / 1e9;
}
BENCHMARK(checked_workloads)->Iterations(7);

// The whole run, on all cores.
void checked_large_product(benchmark::State& state) {
  const Program program(source_dir / "tests/programs/large_product.cu", {"-O3"});
  for ([[maybe_unused]] auto round : state) program.output();
}
BENCHMARK(checked_large_product)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

// Host loops in a checked build, over the same loops in a fast one.
void checked_host_loops(benchmark::State& state, const char* level) {
  const std::string source = source_dir / "tests/programs/host_loops.cu";
  const Program fast(source, {"--fast", level});
  const Program checked(source, {level});
  Ratios ratios;
  for ([[maybe_unused]] auto round : state) {
    std::istringstream plain(fast.output());
    std::istringstream ours(checked.output());
    double plain_ms = 0;
    double our_ms = 0;
    for (std::string name, checksum;
         plain >> name >> plain_ms >> checksum && ours >> name >> our_ms >> checksum;)
      ratios[name].push_back(our_ms / plain_ms);
  }
  ratios.report(state);
}
BENCHMARK_CAPTURE(checked_host_loops, O2, "-O2")->Iterations(7);
BENCHMARK_CAPTURE(checked_host_loops, O3, "-O3")->Iterations(7);

// A checked reduction of ten million elements, over one of a million. Linear growth gives 10 or
// less.
void checked_growth(benchmark::State& state) {
  const Program program(source_dir / "tests/programs/growth.cu", {});
  Ratios ratios;
  for ([[maybe_unused]] auto round : state) {
    double costs[2][2] = {};
    std::istringstream(program.output({"ELEMENTS=1000000"})) >> costs[0][0] >> costs[0][1];
    std::istringstream(program.output({"ELEMENTS=10000000"})) >> costs[1][0] >> costs[1][1];
    ratios["time"].push_back(costs[1][0] / costs[0][0]);
    ratios["memory"].push_back(costs[1][1] / costs[0][1]);
  }
  ratios.report(state);
}
BENCHMARK(checked_growth)->Iterations(3);

// The CPU time for 20,000 streams, locks or waiting blocks, over that for 2,000.
void crowd_growth(benchmark::State& state, const char* mode) {
  const Program program(source_dir / "tests/programs/crowds.cu", {mode});
  Ratios ratios;
  for ([[maybe_unused]] auto round : state) {
    for (const std::string what : {"streams", "locks", "waiting_blocks"}) {
      ratios[what].push_back(std::stod(program.output({"WHAT=" + what, "COUNT=20000"})) /
                             std::stod(program.output({"WHAT=" + what, "COUNT=2000"})));
    }
  }
  ratios.report(state);
}
BENCHMARK_CAPTURE(crowd_growth, checked, "-O2")->Iterations(5);
BENCHMARK_CAPTURE(crowd_growth, fast, "--fast")->Iterations(5);

// The whole run's time with a page, or with explanations, over the same run without.
void reporting_cost(benchmark::State& state, const char* source, const std::string& input,
                    bool explained = false) {
  const Folder folder;
  const Program program(source_dir / "tests/programs" / source, {"-O3"});
  const std::string wanted =
      explained ? "GPULEARN_EXPLAIN=1" : "GPULEARN_REPORT=" + folder / "run.html";
  std::vector<std::string> with = {wanted};
  if (!input.empty()) with.push_back(input);
  const std::vector<std::string> without(with.begin() + 1, with.end());
  compare_on_cpu_clock(
      state, [&] { program.output(without); }, [&] { program.output(with); });
}
BENCHMARK_CAPTURE(reporting_cost, workloads, "workloads.cu", "")->Iterations(3);
BENCHMARK_CAPTURE(reporting_cost, explained, "workloads.cu", "", true)->Iterations(3);
BENCHMARK_CAPTURE(reporting_cost, reduction, "growth.cu", "ELEMENTS=16777216")->Iterations(3);
BENCHMARK_CAPTURE(reporting_cost, launches, "many_launches.cu", "")->Iterations(21);
BENCHMARK_CAPTURE(reporting_cost, different_launches, "many_launches.cu", "DIFFERENT=1")
    ->Iterations(21);
BENCHMARK_CAPTURE(reporting_cost, one_thread, "few_threads.cu", "THREADS=1")->Iterations(11);
BENCHMARK_CAPTURE(reporting_cost, two_threads, "few_threads.cu", "THREADS=2")->Iterations(11);
BENCHMARK_CAPTURE(reporting_cost, one_block, "few_threads.cu", "THREADS=256")->Iterations(11);

void ten_thousand_launches(benchmark::State& state) {
  const Folder folder;
  const Program program(
      folder.write("lab.cu",
                   "__global__ void k() { __syncthreads(); }\n"
                   "int main() { for (int i = 0; i < 10000; ++i) k<<<4, 32>>>(); }"),
      {"--fast"});
  for ([[maybe_unused]] auto round : state) program.output();
}
BENCHMARK(ten_thousand_launches)->Iterations(5)->UseRealTime()->Unit(benchmark::kMillisecond);

void hello_build_over_nvcc(benchmark::State& state, const char* mode) {
  if (nvcc.empty()) return state.SkipWithError("needs nvcc");
  const Folder folder;
  const std::string source =
      folder.write("lab.cu",
                   "#include <stdio.h>\n__global__ void k() { printf(\"hello\"); }\n"
                   "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }");
  compare_on_cpu_clock(
      state,
      [&] {
        if (run({nvcc, source, "-o", folder / "a"}).status != 0) state.SkipWithError("nvcc failed");
      },
      [&] { Program(source, {mode}); });
}
BENCHMARK_CAPTURE(hello_build_over_nvcc, fast, "--fast")->Iterations(5);
BENCHMARK_CAPTURE(hello_build_over_nvcc, checked, "-O2")->Iterations(5);

double user_seconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec) / 1e6;
}

// Ten times the input over the time for one, on input made to be slow. Linear time gives 10. The
// system's time is left out, because only the large input needs fresh pages from it on every run.
void rewriter_growth(benchmark::State& state) {
  double worst = 0;
  for ([[maybe_unused]] auto round : state) {
    for (const char* piece :
         {"k<<<1,1>>>(a);", "k<<<", "a<", "(", "k<<<(", "a::", "__shared__ ", "v[", "for(;;)",
          "R\"(", "[]", "k<<<1>>>()", "if(v[0])v[0]=1;", "int a=v[0];"}) {
      const auto time_for = [&](int count) {
        std::string source = "volatile int v[1]; __global__ void k() {";
        for (int i = 0; i < count; ++i) source += piece;
        source += "}";
        const double start = user_seconds();
        int runs = 0;
        for (; user_seconds() - start < 0.5; ++runs) gpulearn::cc::rewrite(source, "a.cu", {true});
        return (user_seconds() - start) / runs;
      };
      worst = std::max(worst, time_for(200'000) / time_for(20'000));
    }
  }
  state.counters["worst"] = worst;
}
BENCHMARK(rewriter_growth)->Iterations(1);

}  // namespace
