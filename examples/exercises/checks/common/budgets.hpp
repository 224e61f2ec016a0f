// Limits on what an answer's kernels may ask of a GPU, read from the checker's report. They are
// loose enough for any sensible block size. docs/reports.md explains the counters.
#pragma once

#include "failure.hpp"
#include "json.hpp"

namespace exercise {

// Some accesses, added up. A request is one access by a warp, and each active lane is a thread's.
struct Traffic {
  double requests = 0;
  double lanes = 0;
  double sectors = 0;
  double ideal_sectors = 0;
  double conflicts = 0;
  Json worst_line{""};  // The one with the most needless sectors and conflicts.
};

enum class Memory { global, shared };

// Starts a message with the place of a line or a finding.
inline void print_place(Json json) {
  std::printf("%.*s:%.0f: ", json["file"].length(), json["file"].text(), json["line"].number());
}

// `access` is "load", "store" or "atomic"; or null for all three.
inline Traffic traffic(Json report, Memory memory, const char* access = nullptr) {
  Traffic sum;
  double worst_waste = -1;
  for (const Json launch : report["launches"]) {
    for (const Json line : launch["lines"]) {
      if (line["shared"].is_true() != (memory == Memory::shared)) continue;
      if (access != nullptr && !line["access"].is(access)) continue;
      const double sectors = line["sectors"].number();
      const double ideal_sectors = line["ideal_sectors"].number();
      const double conflicts = line["conflicts"].number();
      sum.requests += line["requests"].number();
      sum.lanes += line["active_lanes"].number();
      sum.sectors += sectors;
      sum.ideal_sectors += ideal_sectors;
      sum.conflicts += conflicts;
      if (const double waste = sectors - ideal_sectors + conflicts; waste > worst_waste) {
        worst_waste = waste;
        sum.worst_line = line;
      }
    }
  }
  return sum;
}

// The number of blocks in a grid, or of threads in a block.
inline double volume(Json size) {
  double product = 1;
  for (const Json side : size) product *= side.number();
  return product;
}

// Whether most accesses come from launches that keep several blocks at work. A small launch may
// still finish the job.
inline bool is_spread_out(Json report) {
  double wide = 0;
  double narrow = 0;
  for (const Json launch : report["launches"]) {
    const double block = volume(launch["block"]);
    const double working = volume(launch["grid"]) * block - launch["spare_threads"].number();
    for (const Json line : launch["lines"]) {
      (working > block && working >= 128 ? wide : narrow) += line["active_lanes"].number();
    }
  }
  return wide > narrow;
}

// The kernels must do the work, with many threads. They read and write at least these bytes.
inline void require_parallel(Json report, double input_bytes, double output_bytes) {
  const Traffic global = traffic(report, Memory::global);
  const Traffic shared = traffic(report, Memory::shared);
  const double read = 32 * traffic(report, Memory::global, "load").sectors;
  if (read < input_bytes || 32 * global.sectors - read < output_bytes) {
    fail(
        "the kernels do not read the whole input and write the whole result\n"
        "help: do the work in a kernel, not on the host");
  }
  if (!is_spread_out(report)) {
    fail(
        "too few threads do the work\n"
        "help: a GPU is fast only with thousands of threads, so share the work among several "
        "blocks");
  }
  const double lanes = (global.lanes + shared.lanes) / (global.requests + shared.requests);
  if (lanes < 4) {
    fail(
        "too few threads do the work: on average %.1f of a warp's 32 lanes\n"
        "help: use blocks of at least 32 threads, and leave no long loop to one thread of each",
        lanes);
  }
}

// `access` is "load" or "store".
inline void require_coalesced(Json report, const char* access, const char* help) {
  const Traffic global = traffic(report, Memory::global, access);
  if (global.sectors <= 1.8 * global.ideal_sectors) return;
  print_place(global.worst_line);
  fail("the %ss are not coalesced: they touch %.0f sectors where %.0f would do\nhelp: %s", access,
       global.sectors, global.ideal_sectors, help);
}

inline void require_few_conflicts(Json report, const char* help) {
  const Traffic shared = traffic(report, Memory::shared);
  if (shared.conflicts <= 1.5 * shared.requests) return;
  print_place(shared.worst_line);
  fail("%.0f bank conflicts in %.0f requests to shared memory\nhelp: %s", shared.conflicts,
       shared.requests, help);
}

// `access` is "load", "store" or "atomic".
inline void require_at_most(Json report, const char* access, int budget, const char* help) {
  const double made = traffic(report, Memory::global, access).lanes;
  if (made <= budget) return;
  fail("the threads make %.0f %ss in global memory, and the budget is %d\nhelp: %s", made, access,
       budget, help);
}

}  // namespace exercise
