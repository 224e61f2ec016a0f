// Data goes one way through the parts, and each includes only what docs/architecture.md allows.
#include <regex>
#include <sstream>

#include "support/command.hpp"
#include "support/says.hpp"

namespace {

namespace fs = std::filesystem;

// A file belongs to the first part that its path starts with. Paths are as #include spells them.
struct Part {
  std::string path;
  std::vector<std::string> may_include;
};

const std::string events = "gpulearn/sim/events.hpp";
const std::string host_loops = "gpulearn/sim/host_loops.hpp";
const std::string value_marks = "gpulearn/sim/value_marks.hpp";
const std::string model = "report/model.hpp";
const std::string estimate = "report/estimate.hpp";
const std::string words = "gpulearn/detail/format.hpp";

const Part parts[] = {
    {"cc/rewrite/", {"cc/rewrite/"}},
    {"cc/driver/", {"cc/"}},
    {"gpulearn/sim/engine/", {"gpulearn/sim/", words}},
    {"gpulearn/sim/numbers/", {"gpulearn/sim/"}},
    {"gpulearn/sim/blas/", {"gpulearn/sim/"}},
    {"gpulearn/sim/api/blas.hpp",
     {"gpulearn/sim/api/", "gpulearn/sim/blas/calls.hpp", "gpulearn/sim/cuda/cuComplex.h"}},
    {"engine.cpp", {"gpulearn/sim/blas/", "gpulearn/sim/engine/", "gpulearn/sim/numbers/"}},
    {"engine_rare.cpp", {"gpulearn/sim/engine/"}},
    {"engine_graphs.cpp", {"gpulearn/sim/engine/"}},
    {"gpulearn/sim/cuda_runtime.hpp", {"gpulearn/sim/api/", "gpulearn/sim/engine/all.hpp"}},
    {"gpulearn/sim/cuda/cuda_runtime_api.h", {"gpulearn/sim/cuda/cuda_runtime.h"}},
    {"gpulearn/sim/api/",
     {"gpulearn/sim/api/", "gpulearn/sim/cuda_runtime.hpp", "gpulearn/sim/engine.hpp",
      "gpulearn/sim/numbers/"}},
    {"gpulearn/sim/",
     {"gpulearn/sim/api/", "gpulearn/sim/context.hpp", "gpulearn/sim/cuda_runtime.hpp",
      "gpulearn/sim/engine.hpp", "gpulearn/sim/one_of.hpp", host_loops, value_marks}},
    {"gpulearn/", {"gpulearn/"}},
    {"playground/rewriter.cpp", {"cc/"}},
    {"instrument/wasm/rounding.cpp", {"gpulearn/sim/api/rounding.hpp"}},
    {"calibrate/", {"kernels.hpp"}},
    {"instrument/", {"instrument/", events}},
    {"analysis/checks/", {"analysis/checks/all.hpp", "analysis/run.hpp", "analysis/block.hpp"}},
    {"analysis/",
     {"analysis/", "instrument/address.hpp", "instrument/hooks.hpp", "instrument/platform.hpp",
      "cc/rewrite/work.hpp", model, estimate, words}},
    {model, {estimate}},
    {"report/", {"report/", "gpulearn/detail/drawing.hpp", words}},
    {"checker/", {"checker/", "instrument/", "analysis/", "report/", host_loops, value_marks}},
};

bool starts_with(const std::string& text, const std::string& start) {
  return text.rfind(start, 0) == 0;
}

// One line for each include that is not allowed.
std::string against_the_flow(const std::string& file, const std::string& text) {
  const Part* part = std::find_if(std::begin(parts), std::end(parts),
                                  [&](const Part& it) { return starts_with(file, it.path); });
  if (part == std::end(parts)) return file + " is in no part\n";
  static const std::regex include(R"(#\s*include\s*(["<])([^">]*))");
  std::string problems;
  std::istringstream lines(text);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (!starts_with(line, "#") || !std::regex_search(line, match, include)) continue;
    const std::string header = match[2];
    const bool is_ours = match[1] == "\"" || starts_with(header, "gpulearn/");
    const bool is_portable =
        header == "cxxabi.h" || header.find_first_of("./") == std::string::npos;
    const bool allowed =
        is_ours
            ? header.find("..") == std::string::npos &&
                  std::any_of(part->may_include.begin(), part->may_include.end(),
                              [&](const std::string& start) { return starts_with(header, start); })
            : is_portable || starts_with(file, "instrument/linux/") ||
                  starts_with(file, "instrument/wasm/") || starts_with(file, "cc/driver/") ||
                  starts_with(file, "calibrate/") || starts_with(file, "gpulearn/");
    if (!allowed) problems.append(file).append(" includes ").append(header).append("\n");
  }
  return problems;
}

TEST(Flow, NoIncludeGoesAgainstIt) {
  int files = 0;
  for (const fs::path& top : {source_dir / "include", source_dir / "tools"}) {
    for (const auto& entry : fs::recursive_directory_iterator(top)) {
      const fs::path extension = entry.path().extension();
      if (extension != ".hpp" && extension != ".cpp" && extension != ".h") continue;
      ++files;
      EXPECT_EQ(against_the_flow(entry.path().lexically_relative(top), read_file(entry.path())),
                "");
    }
  }
  EXPECT_GT(files, 150);
}

TEST(Flow, RefusesTheEnginesStateAnotherCheckOutputAndThePlatform) {
  for (const char* header : {"<gpulearn/sim/engine/state.hpp>", "\"analysis/checks/races.hpp\"",
                             "\"report/render.hpp\"", "<unistd.h>"}) {
    EXPECT_THAT(against_the_flow("analysis/checks/new.cpp", std::string("#include ") + header),
                Says("new.cpp includes"));
  }
  EXPECT_THAT(against_the_flow("elsewhere/new.cpp", ""), Says("is in no part"));
}

}  // namespace
