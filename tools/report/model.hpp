// What a checked run found. It is plain data: the checker fills it, and each format renders it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gpulearn::report {

struct Location {
  std::string file;
  int line = 0;  // 0 if it is not known.
};

struct Note {
  Location location;
  std::string message;
};

struct Finding {
  std::string kind;
  bool is_error = true;
  Location location;
  std::string source;  // The text of that line, if the file could be read.
  std::string message;
  std::vector<Note> notes;
  std::string help;
  std::uint64_t count = 1;  // How many times it happened there.
};

// Counted as the source is written. A request is one access by one warp; a sector is 32 bytes.
struct Counters {
  std::uint64_t requests = 0;
  std::uint64_t sectors = 0;
  std::uint64_t shared_conflicts = 0;
};

struct Launch {
  std::string kernel;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  Counters loads;
  Counters stores;
};

struct Report {
  std::vector<Finding> findings;
  std::vector<Launch> launches;
};

// For standard error. It is empty if there are no findings.
std::string render_text(const Report& report);
// Version 1. Bytes that are not UTF-8 become U+FFFD.
std::string render_json(const Report& report);

}  // namespace gpulearn::report
