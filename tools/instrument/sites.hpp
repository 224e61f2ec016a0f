// The place in the user's source of each instruction, from tables that gpulearn-cc builds into the
// program. Any threads may look things up at once, so long as none is in add().
#pragma once

#include <gpulearn/sim/events.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "instrument/calls.hpp"

namespace gpulearn::checker {

// That of one program or shared library, which must stay loaded.
struct SiteTable {
  const void* begin;
  const void* end;
};

struct SiteRow;

class Sites {
 public:
  // Ignores a table that it has already.
  void add(SiteTable table);

  // The innermost place, through inlined calls, that is not in gpulearn's or the system's headers.
  // Its file is a whole path, or null if there is no such place. Its `place` is the column.
  // None of these three allocates, so a signal's handler may call them.
  detail::sim::Site at(std::uintptr_t instruction) const;
  detail::sim::Site first_of(const Calls& calls) const;
  Calls calls_of(const void* signal_context) const {
    return interrupted_calls(signal_context,
                             [this](std::uintptr_t call) { return at(call).file != nullptr; });
  }
  // Whether the calls pass through Thrust, CUB or libcu++ before they reach that place.
  bool start_in_library(const Calls& calls) const;
  bool has_library_code() const { return has_library_code_; }

  // The demangled name of the function that holds this address, or "".
  std::string function_at(std::uintptr_t address) const;

 private:
  struct Record;
  struct Function {
    std::uintptr_t start;
    const Record* record;
  };

  const Function* find(std::uintptr_t address) const;
  const SiteRow* row_at(std::uintptr_t instruction) const;

  std::vector<SiteTable> tables_;
  std::vector<Function> functions_;  // By their starts.
  bool has_library_code_ = false;
};

}  // namespace gpulearn::checker
