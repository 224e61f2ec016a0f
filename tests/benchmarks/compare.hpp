// Every benchmark is a ratio: two ways of doing one thing, taking turns within one run.
#pragma once

#include <gpulearn/timer.hpp>

#include <benchmark/benchmark.h>

#include <vector>

// `baseline` and `ours` each do the work once and give its milliseconds. The counters are their
// medians, and `ratio` is ours over the baseline: a time, so lower is better.
template <class Baseline, class Ours>
void compare(benchmark::State& state, Baseline baseline, Ours ours) {
  baseline();
  ours();
  std::vector<double> baseline_ms;
  std::vector<double> our_ms;
  for ([[maybe_unused]] auto round : state) {
    baseline_ms.push_back(baseline());
    our_ms.push_back(ours());
  }
  const double base = gpulearn::detail::median(baseline_ms);
  const double mine = gpulearn::detail::median(our_ms);
  state.counters["baseline_ms"] = base;
  state.counters["gpulearn_ms"] = mine;
  state.counters["ratio"] = mine / base;
}

// The same for work that is timed on the CPU's clock.
template <class Baseline, class Ours>
void compare_on_cpu_clock(benchmark::State& state, Baseline baseline, Ours ours) {
  compare(
      state, [&] { return gpulearn::cpu_ms(baseline); }, [&] { return gpulearn::cpu_ms(ours); });
}
