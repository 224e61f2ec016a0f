#include "cc/driver/toolchain.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace gpulearn::cc {
namespace {

namespace fs = std::filesystem;

std::string choose_compiler(std::string wanted) {
  const char* setting = std::getenv("GPULEARN_CXX");
  if (wanted.empty() && setting != nullptr) wanted = setting;
  if (wanted.empty())
    wanted = find_program(GPULEARN_DEFAULT_CXX).empty() ? "c++" : GPULEARN_DEFAULT_CXX;

  // nvcc also takes a folder, or the C compiler's name.
  fs::path path = wanted;
  if (wanted.find('/') != std::string::npos && fs::is_directory(path)) path /= "g++";
  std::string name = path.filename();
  if (name.rfind("gcc", 0) == 0) name.replace(0, 3, "g++");
  if (name == "cc") name = "c++";
  if (name == "clang" || name.rfind("clang-", 0) == 0) name.insert(5, "++");
  path.replace_filename(name);
  if (find_program(path).empty()) {
    throw Problem("the C++ compiler `" + path.string() +
                  "` was not found; name g++ or clang++ with -ccbin");
  }
  return path;
}

bool says_clang(const std::string& compiler, TemporaryFolder& folder) {
  const std::string log = folder.new_file(".txt");
  run({compiler, "--version"}, log);
  return read_file(log).find("clang") != std::string::npos;
}

// The simulator needs C++17.
std::string standard_flag(const std::string& standard) {
  const std::string year =
      standard.substr(std::min(standard.find_last_of('+') + 1, standard.size()));
  for (const char* old : {"", "98", "03", "0x", "11", "1y", "14"}) {
    if (year == old) return "-std=c++17";
  }
  return "-std=" + standard;
}

}  // namespace

Toolchain::Toolchain(const std::string& self, const Options& options, TemporaryFolder& folder)
    : options_(options),
      compiler_(choose_compiler(options.compiler)),
      is_clang_(says_clang(compiler_, folder)) {
  const fs::path bin = fs::weakly_canonical(fs::absolute(find_program(self))).parent_path();
  headers_ = fs::weakly_canonical(bin / GPULEARN_BIN_TO_INCLUDE);
  libraries_ = fs::weakly_canonical(bin / GPULEARN_BIN_TO_LIB);
  toolkit_ = fs::weakly_canonical(bin / GPULEARN_BIN_TO_SHARE / "cuda");
  if (!fs::exists(headers_ / "gpulearn/sim")) {
    throw Problem("gpulearn's headers are not in `" + headers_.string() +
                  "`; use `cmake --install`, or a link to gpulearn-cc, instead of a copy of it");
  }
  cccl_ = Cccl(libraries_ / "cccl");
  const char* obstacle = !fs::exists(libraries_ / "libgpulearn_checker.a") ? "on this system"
                         : needs_inline_engine() ? "with a sanitizer or another standard library"
                                                 : nullptr;
  checks_ = !options.fast && obstacle == nullptr;
  if (!options.fast && !checks_)
    std::fprintf(stderr,
                 "gpulearn-cc: note: checking is not available %s, so this builds as with --fast\n",
                 obstacle);
}

bool Toolchain::has_flag(const std::string& prefix) const {
  const auto matches = [&](const std::string& flag) { return flag.rfind(prefix, 0) == 0; };
  return std::any_of(options_.compiler_flags.begin(), options_.compiler_flags.end(), matches) ||
         std::any_of(options_.preprocessor_flags.begin(), options_.preprocessor_flags.end(),
                     matches);
}

bool Toolchain::has_exact_flag(const std::string& flag) const {
  return std::count(options_.compiler_flags.begin(), options_.compiler_flags.end(), flag) > 0;
}

bool Toolchain::needs_site_table(Input::Kind kind) const {
  const bool makes_no_assembly =
      has_exact_flag("-E") || has_exact_flag("-fsyntax-only") || has_exact_flag("-emit-llvm");
  return checks_ && kind != Input::Kind::c && !makes_no_assembly;
}

// The prebuilt engine saves compiling it each time, but these flags have to apply to it too.
bool Toolchain::needs_inline_engine() const {
  return has_flag("-fsanitize=") || has_flag("-stdlib=") || has_flag("GPULEARN_SIM_UCONTEXT");
}

Words Toolchain::common_flags(Input::Kind kind) const {
  Words flags = {compiler_, "-pthread"};
  if (kind != Input::Kind::c) {
    // Course code tolerates what nvcc does: `register`, narrowing in braces, `#pragma unroll`.
    flags += {standard_flag(options_.standard), "-Wno-register", "-Wno-narrowing"};
    // Or g++ would go on to warn in host code, once a pragma has forbidden them in a kernel.
    flags.emplace_back("-Wno-vla");
  }
  // nvcc optimises device code unless told not to. char is signed on the machines that hold GPUs.
  if (!has_flag("-O")) flags.emplace_back(has_flag("-g") ? "-Og" : "-O2");
  flags += {"-fsigned-char"};
  flags.emplace_back(
      "-fstack-clash-protection");  // So that no large array steps over a guard page.
  // Each library that Python loads has a simulator of its own, so it must share no inline variable.
  if (!is_clang_ && kind != Input::Kind::c) flags.emplace_back("-fno-gnu-unique");
  flags += options_.compiler_flags;
  flags.emplace_back("-Wno-unknown-pragmas");
  // The second step sees no macros, and these warnings are the ones that macros would silence.
  if (is_clang_) {
    flags += {"-Wno-unknown-warning-option", "-Wno-pass-failed",     "-Wno-parentheses-equality",
              "-Wno-unused-value",           "-Wno-gnu-line-marker", "-Qunused-arguments"};
  }
  return flags;
}

// Thread instrumentation makes a call at every access, which the checker answers. An optimiser must
// not remove or move any, but g++ at -O0 misses some, such as `out[i] = make_struct()`.
Words Toolchain::checker_flags() const {
  Words flags = {"-fsanitize=thread",           "-U__SANITIZE_THREAD__", "-fno-lto",
                 "-fno-optimize-sibling-calls", "-fno-builtin-memcpy",   "-fno-builtin-memmove",
                 "-fno-builtin-memset",         "-fno-builtin-memcmp"};
  flags.emplace_back("-fsanitize=shift-exponent,float-cast-overflow");
  if (is_clang_) {
    return flags += {"-O0",    "-fsanitize=array-bounds,alignment",
                     "-mllvm", "-tsan-instrument-read-before-write",
                     "-mllvm", "-tsan-instrument-func-entry-exit=0",
                     "-mllvm", "-tsan-distinguish-volatile"};
  }
  return flags += {"-O1",
                   "-fsanitize=bounds,alignment",
                   "-Wno-tsan",
                   "--param=tsan-instrument-func-entry-exit=0",
                   "--param=tsan-distinguish-volatile=1",
                   "-fno-tree-fre",
                   "-fno-tree-dse",
                   "-fno-tree-dominator-opts",
                   "-fno-tree-loop-im",
                   "-fno-tree-dce",
                   "-fno-tree-sink",
                   "-fno-tree-loop-optimize",
                   "-fno-tree-sra"};
}

// The table of sites is made from the debug information, for which lines are enough, and quicker.
// The checker finds a function's callers through frame pointers.
Words Toolchain::site_flags() const {
  return {"-gdwarf-4", has_flag("-g") ? "-g" : "-g1", "-gno-split-dwarf",
          is_clang_ ? "-fverbose-asm" : "-dA", "-fno-omit-frame-pointer"};
}

// Through the stand-in for a toolkit, the simulator's headers would not count as the system's.
Words Toolchain::given_preprocessor_flags() const {
  Words flags;
  for (const std::string& word : options_.preprocessor_flags) {
    std::error_code no_such_folder;
    if (!flags.empty() && flags.back() == "-I" &&
        fs::equivalent(word, toolkit_ / "include", no_such_folder))
      flags.back() = "-isystem";
    flags.push_back(word);
  }
  return flags;
}

Words Toolchain::preprocessor(Input::Kind kind) const {
  Words command = common_flags(kind);
  // First, so that <cuda_runtime.h> is the simulator's even if a Makefile names a toolkit's folder.
  command += {"-I",     headers_ / "gpulearn/sim/cuda", "-isystem",
              headers_, "-DGPULEARN_BACKEND_SIM",       "-U_FORTIFY_SOURCE"};
  if (!cccl_.folders().empty())
    command += {"-DGPULEARN_SIM_CCCL", "-I", headers_ / "gpulearn/sim/cccl"};
  for (const fs::path& folder : cccl_.folders()) command += {"-I", folder};
  if (!needs_inline_engine()) command.emplace_back("-DGPULEARN_SIM_LIBRARY");
  if (checks_ && kind != Input::Kind::c)
    command += {"-DGPULEARN_SIM_OBSERVED", "-include", libraries_ / "checker_prelude.hpp"};
  // A breakpoint in a host loop would miss the loop's unchecked copy.
  if (has_flag("-g")) command.emplace_back("-DGPULEARN_SIM_DEBUGGED");
  if (kind == Input::Kind::cuda) {
    command += {"-DGPULEARN_SIM_REWRITE",    "-D__CUDACC__",
                "-D__CUDA_ARCH__=800",       "-D__CUDACC_VER_MAJOR__=13",
                "-D__CUDACC_VER_MINOR__=0",  "-include",
                "gpulearn/sim/rewritten.hpp"};
  }
  if (kind == Input::Kind::cuda && options_.poses_as_nvcc)
    command += {"-D__NVCC__", "-D__CUDACC_VER_BUILD__=0"};
  command += given_preprocessor_flags();
  command += {"-x", kind == Input::Kind::c ? "c" : "c++"};
  return command;
}

Words Toolchain::compiler(Input::Kind kind) const {
  Words command = kind == Input::Kind::cuda ? common_flags(kind) : preprocessor(kind);
  if (checks_ && kind != Input::Kind::c) (command += checker_flags()) += site_flags();
  if (kind == Input::Kind::cuda) command += {"-x", "c++-cpp-output"};
  return command;
}

Words Toolchain::assembler() const {
  Words command = {compiler_};
  command += options_.compiler_flags;
  if (is_clang_) command += {"-Qunused-arguments", "-Wno-unknown-warning-option"};
  return command += {"-gdwarf-4", "-gno-split-dwarf", "-x", "assembler"};
}

Words Toolchain::linker() const {
  Words command = {compiler_, "-pthread"};
  command += options_.compiler_flags;
  return command;
}

// An object or a library that the user gives may be a checked one, whatever this command's flags.
Words Toolchain::libraries() const {
  const fs::path checker = libraries_ / "libgpulearn_checker.a";
  const fs::path engine = libraries_ / "libgpulearn_engine.a";
  if (needs_inline_engine() || !fs::exists(checker)) return {engine};
  // For the standard libraries, which follow. Finding out that they are needed takes ld 20 ms.
  const char* keep_rest = "-Wl,--no-as-needed";
  const auto is_built = [](const Input& input) { return input.kind == Input::Kind::for_linker; };
  if (!checks_ && std::none_of(options_.inputs.begin(), options_.inputs.end(), is_built))
    return {engine, "-ldl", keep_rest};
  // The checker reports at exit, so a library that holds it must stay loaded until then.
  return {checker, engine, "-ldl", "-Wl,-z,nodelete", keep_rest};
}

}  // namespace gpulearn::cc
