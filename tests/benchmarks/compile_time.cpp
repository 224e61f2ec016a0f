// How long nvcc takes over a small program on the default include, against its plain twin.
#include "compare.hpp"
#include "support/command.hpp"

namespace {

void nvcc_compile(benchmark::State& state) {
  if (nvcc.empty()) return state.SkipWithError("needs nvcc");
  const Folder folder;
  const auto build = [&](const char* name) {
    const Outcome outcome = run({nvcc, "-std=c++17", "-I", source_dir / "include",
                                 source_dir / "tests/programs" / name, "-o", folder / "program"});
    if (outcome.status != 0) state.SkipWithError(outcome.output.c_str());
  };
  compare_on_cpu_clock(
      state, [&] { build("twin_plain.cu"); }, [&] { build("twin_gpulearn.cu"); });
}
BENCHMARK(nvcc_compile)->Iterations(7);

}  // namespace
