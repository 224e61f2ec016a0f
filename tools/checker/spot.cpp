#include "checker/spot.hpp"

#include <unwind.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <tuple>

namespace gpulearn::checker {
namespace {

struct KnownCode : std::map<Address, Code> {
  // Taken at the start, because the program may change its folder.
  std::filesystem::path folder = [] {
    std::error_code ignored;
    return std::filesystem::current_path(ignored);
  }();
};

bool is_users(const report::Location& location) {
  for (const char* part : {"include/gpulearn/", "/include/c++/", "/usr/include/", "/usr/lib/",
                           "tools/checker/", "sysdeps/"}) {
    if (location.file.find(part) != std::string::npos) return false;
  }
  return location.line > 0 && location.file != "??";
}

// Debug information has whole paths. A file below the current folder reads better without it.
report::Location shortened(report::Location location) {
  const std::filesystem::path path = std::filesystem::path(location.file).lexically_normal();
  const std::filesystem::path relative = path.lexically_relative(the<KnownCode>().folder);
  location.file = relative.empty() || *relative.begin() == ".." ? path : relative;
  return location;
}

}  // namespace

Spot Spot::here() {
  the<KnownCode>();
  struct Walk {
    Spot spot;
    size_t depth = 0;
  } walk;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* erased) {
        Walk& state = *static_cast<Walk*>(erased);
        const Address after_call = _Unwind_GetIP(frame);
        if (after_call == 0 || state.depth == state.spot.calls.size()) return _URC_END_OF_STACK;
        state.spot.calls[state.depth++] = after_call - 1;
        return _URC_NO_REASON;
      },
      &walk);
  return walk.spot;
}

bool Spot::operator<(const Spot& other) const {
  return std::tuple(address_of(site.file), site.line, calls) <
         std::tuple(address_of(other.site.file), other.site.line, other.calls);
}

void prepare_to_locate(const std::vector<const Spot*>& spots) {
  auto& known = the<KnownCode>();
  std::set<Address> wanted;
  for (const Spot* spot : spots) {
    for (const Address call : spot->calls) {
      if (call != 0 && known.count(call) == 0) wanted.insert(call);
    }
  }
  if (!wanted.empty()) known.merge(look_up({wanted.begin(), wanted.end()}));
  for (const Address call : wanted) known.try_emplace(call);
}

report::Location locate(const Spot& spot) {
  prepare_to_locate({&spot});
  for (const Address call : spot.calls) {
    for (const report::Location& location : the<KnownCode>()[call].locations) {
      if (!is_users(location)) continue;
      // The same file, spelt as the debug information spells it.
      const bool same_file =
          spot.site.file != nullptr && std::filesystem::path(location.file).filename() ==
                                           std::filesystem::path(spot.site.file).filename();
      if (spot.site.file == nullptr || same_file)
        return shortened({location.file, same_file ? spot.site.line : location.line});
    }
  }
  if (spot.site.file != nullptr) return shortened({spot.site.file, spot.site.line});
  return {"(no line information: is addr2line installed, and the program not stripped?)", 0};
}

std::string text_of_line(const report::Location& location) {
  const std::filesystem::path path = the<KnownCode>().folder / location.file;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (int line = 0; line < location.line; ++line) {
    if (!std::getline(file, text)) return "";
  }
  if (!text.empty() && text.back() == '\r') text.pop_back();
  return text.substr(0, 200);
}

}  // namespace gpulearn::checker
