// The docs' code is in files that are built, and their output is real. docs/development.md gives
// the comments that say where an excerpt comes from.
#include <algorithm>
#include <iterator>
#include <map>
#include <regex>
#include <sstream>
#include <utility>

#include "support/command.hpp"
#include "support/says.hpp"

namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

#ifdef EXAMPLES_ARE_CHECKED
constexpr bool examples_are_checked = true;
#else
constexpr bool examples_are_checked = false;
#endif

struct Excerpt {
  std::string place;
  std::string language;  // Or "table".
  std::string kind;      // From the comment before it: "from", "output" or "checked output".
  std::string source;
  std::string text;
};

bool starts_with(const std::string& text, const char* start) { return text.rfind(start, 0) == 0; }

Lines words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// The lines that are not blank, with one space between words and none around them.
Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    std::string joined;
    for (const std::string& word : words_of(line)) joined += (joined.empty() ? "" : " ") + word;
    if (!joined.empty()) lines.push_back(joined);
  }
  return lines;
}

std::vector<Excerpt> excerpts_in(const std::string& name, const std::string& page) {
  static const std::regex comment("<!-- ([a-z ]+): (.*) -->");
  std::vector<Excerpt> excerpts;
  Excerpt next;
  std::istringstream stream(page);
  int number = 0;
  std::string line;
  bool opens_indented_block = false;
  const auto read = [&] {
    ++number;
    const bool follows_a_gap = line.empty();
    if (!std::getline(stream, line)) return false;
    opens_indented_block = follows_a_gap && starts_with(line, "    ");
    line.erase(0, line.find_first_not_of(' '));
    return true;
  };
  while (read()) {
    next.place = name + ":" + std::to_string(number);
    std::smatch match;
    if (next.kind.empty() && std::regex_match(line, match, comment)) {
      next.kind = match[1];
      next.source = match[2];
      continue;
    }
    if (starts_with(line, "```")) {
      next.language = line.substr(3);
      while (read() && line != "```") next.text += line + "\n";
    } else if (opens_indented_block && line.find_first_of(";{#") != std::string::npos) {
      next.text = line;  // It looks like C++, and has no language.
    } else if (next.kind.empty()) {
      continue;
    } else if (starts_with(line, "|")) {
      next.language = "table";
      next.text = line + "\n";
      while (read() && starts_with(line, "|")) next.text += line + "\n";
    }
    excerpts.push_back(next);
    next = {};
  }
  return excerpts;
}

// Whether `whole` has the lines of `excerpt` in a row. A line of dots stands for any lines.
bool holds(const Lines& whole, const Lines& excerpt) {
  const auto is_gap = [](const std::string& line) { return line == "..." || line == "// ..."; };
  auto place = whole.begin();
  for (auto first = excerpt.begin(); first != excerpt.end();) {
    const auto last = std::find_if(first, excerpt.end(), is_gap);
    place = std::search(place, whole.end(), first, last);
    if (place == whole.end() && first != last) return false;
    place += last - first;
    first = last == excerpt.end() ? last : last + 1;
  }
  return true;
}

bool is_in_a_program(const Lines& excerpt) {
  for (const char* folder : {"examples", "tests"}) {
    for (const auto& file : fs::recursive_directory_iterator(source_dir / folder)) {
      const fs::path extension = file.path().extension();
      if (extension != ".cu" && extension != ".hpp") continue;
      if (holds(lines_of(read_file(file)), excerpt)) return true;
    }
  }
  return false;
}

// Leaves out what differs between runs and machines: times, and the folders of a source file.
Lines masked(const std::string& output) {
  static const std::regex time("[0-9]+\\.[0-9]+");
  static const std::regex folders("[^\n]*/([A-Za-z0-9_]+\\.[a-z]+:[0-9])");
  Lines lines = lines_of(output);
  for (std::string& line : lines) {
    if (line.find('/') != std::string::npos) line = std::regex_replace(line, folders, "$1");
    if (line.find('.') != std::string::npos) line = std::regex_replace(line, time, "#");
  }
  return lines;
}

// Runs `NAME=value... program arguments...`, where the program is in the build folder.
const std::string& output_of(const std::string& command) {
  static std::map<std::string, std::string> outputs;
  const auto [entry, is_new] = outputs.try_emplace(command);
  if (is_new) {
    const Lines words = words_of(command);
    const auto program = std::find_if(words.begin(), words.end(), [](const std::string& word) {
      return word.find('=') == std::string::npos;
    });
    Lines arguments(program, words.end());
    arguments.at(0) = binary_dir / arguments.at(0);
    entry->second = run(arguments, {words.begin(), program}).output;
  }
  return entry->second;
}

// What is wrong with an excerpt, or nothing.
std::string problem_with(const Excerpt& excerpt) {
  const Lines lines = lines_of(excerpt.text);
  if (lines.empty()) return "a code block or a table must follow the comment, and not be empty";
  if (excerpt.kind.empty()) {
    static const std::regex other("sh|cmake|text|json|yaml|xml|diff|make|python");
    if (std::regex_match(excerpt.language, other)) return "";
    if (excerpt.language != "cpp")
      return "fence the block and name its language: cpp for C++ or CUDA";
    return is_in_a_program(lines) ? "" : "this code is in no file of examples/ or tests/";
  }
  if (excerpt.kind == "output" || excerpt.kind == "checked output") {
    if (excerpt.kind != "output" && !examples_are_checked) return "";
    const std::string& output = output_of(excerpt.source);
    return holds(masked(output), masked(excerpt.text)) ? "" : "the real output is:\n" + output;
  }
  if (excerpt.kind != "from") return "the comment must say from, output or checked output";
  if (!fs::is_regular_file(source_dir / excerpt.source)) return "there is no " + excerpt.source;

  const std::string file = read_file(source_dir / excerpt.source);
  if (excerpt.language != "table")
    return holds(lines_of(file), lines) ? "" : "these lines are not in " + excerpt.source;
  std::istringstream table(excerpt.text);
  for (std::string code; std::getline(table, code, '`') && std::getline(table, code, '`');) {
    if (file.find(code) == std::string::npos) return "`" + code + "` is not in " + excerpt.source;
  }
  return "";
}

Lines problems_in(const std::string& page, const std::string& name = "page.md") {
  // tests/checker builds and runs the first program of these pages.
  bool built_elsewhere = starts_with(name, "docs/findings/") || name == "docs/reports.md";
  Lines problems;
  for (const Excerpt& excerpt : excerpts_in(name, page)) {
    if (excerpt.language == "cpp" && std::exchange(built_elsewhere, false)) continue;
    const std::string problem = problem_with(excerpt);
    if (!problem.empty()) problems.push_back(excerpt.place + ": " + problem);
  }
  return problems;
}

TEST(Docs, ShowOnlyRealCodeAndOutput) {
#ifdef WITHOUT_EXAMPLES
  GTEST_SKIP() << "needs the examples";
#endif
  std::vector<fs::path> pages = {source_dir / "README.md"};
  for (const auto& file : fs::recursive_directory_iterator(source_dir / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file);
  }
  for (const fs::path& page : pages) {
    for (const std::string& problem :
         problems_in(read_file(page), page.lexically_relative(source_dir)))
      ADD_FAILURE() << problem;
  }
}

const std::string from_the_program = "<!-- from: tests/docs/plain_cuda.cu -->\n";

TEST(Excerpts, MayLeaveOutLinesOnlyWhereTheySaySo) {
  const auto block = [](const std::string& lines) {
    return problems_in(from_the_program + "```cpp\n" + lines + "```\n");
  };
  EXPECT_THAT(block("float* raw;\n  cudaMalloc(&raw, bytes);\n// ...\ncudaFree(raw);\n"),
              IsEmpty());
  EXPECT_THAT(block("float* raw;\ncudaFree(raw);\n"), ElementsAre(Says("page.md:2", "not in")));
  EXPECT_THAT(block("cudaFree(raw);\n// ...\nfloat* raw;\n"), ElementsAre(HasSubstr("not in")));
}

TEST(Excerpts, InATableAreCheckedCellByCell) {
  EXPECT_THAT(problems_in(from_the_program + "| `float* raw;` |\n| `x.upload();` |\n"),
              ElementsAre(HasSubstr("`x.upload();` is not in")));
}

TEST(Excerpts, OfOutputMustBeWhatTheProgramPrints) {
  const std::string start = "<!-- output: tests/docs/plain_cuda -->\n```text\n";
  EXPECT_THAT(problems_in(start + "arrays: the same\n```\n"), IsEmpty());
  EXPECT_THAT(problems_in(start + "arrays: equal\n```\n"), ElementsAre(HasSubstr("real output")));
  EXPECT_EQ(masked("/a b/lab.cu:3: 10 in 0.25 ms"), masked("lab.cu:3: 10 in  12.5 ms"));
  EXPECT_NE(masked("lab.cu:3: 10 in 0.25 ms"), masked("lab.cu:3: 11 in 0.25 ms"));
}

TEST(Excerpts, CannotEscapeChecking) {
  for (const char* page :
       {"```cpp\nint invented;\n```\n", "- item\n  ```cpp\n  int invented;\n  ```\n",
        "```cuda\nint invented;\n```\n", "```\nint invented;\n```\n", "Text\n\n    int invented;\n",
        "<!-- form: README.md -->\n```text\nx\n```\n", "<!-- from: gone.cu -->\n```text\nx\n```\n",
        "<!-- from: README.md -->\n\n```text\nx\n```\n"}) {
    EXPECT_THAT(problems_in(page), testing::SizeIs(1)) << page;
  }
}

}  // namespace
