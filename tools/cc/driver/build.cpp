#include "cc/driver/build.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "cc/driver/includes.hpp"
#include "cc/driver/missing_names.hpp"
#include "cc/driver/muting.hpp"
#include "cc/driver/posing.hpp"
#include "cc/driver/pruning.hpp"
#include "cc/driver/site_table.hpp"
#include "cc/driver/toolchain.hpp"
#include "cc/rewrite/lexer.hpp"
#include "cc/rewrite/ptx.hpp"
#include "cc/rewrite/rewrite.hpp"

namespace gpulearn::cc {
namespace {

namespace fs = std::filesystem;
using Goal = Options::Goal;
using Kind = Input::Kind;

// When the user sees the messages of one try at compiling.
enum class Shown { always, if_it_works, if_it_fails };

constexpr const char* textures_flag = "-DGPULEARN_SIM_TEXTURES";

void print_error(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool is_source(const Input& input) { return input.kind != Kind::for_linker; }

void check_inputs(const Options& options) {
  int files = 0;
  for (const Input& input : options.inputs) {
    if (input.path.rfind('-', 0) == 0) continue;
    ++files;
    if (!fs::is_regular_file(input.path)) {
      throw Problem("`" + input.path +
                    (fs::exists(input.path) ? "` is not a file" : "` does not exist"));
    }
    std::error_code no_output_yet;
    if (fs::equivalent(input.path, options.output, no_output_yet)) {
      throw Problem("`" + input.path + "` is both an input and the output; give -o another name");
    }
  }
  if (files == 0) throw Problem("no input file; try `gpulearn-cc lab.cu -o lab`, or --help");
  // As in `-o lab.cu lab2.cu`, where the program's name was forgotten.
  if (fs::path(options.output).extension() == ".cu" && fs::exists(options.output)) {
    throw Problem("-o would overwrite the source file `" + options.output +
                  "`; give it another name");
  }
  const auto sources = std::count_if(options.inputs.begin(), options.inputs.end(), is_source);
  if (options.goal != Goal::program && options.goal != Goal::device_link &&
      options.goal != Goal::archive && !options.output.empty() && sources > 1) {
    throw Problem("-o names one file, but there are " + std::to_string(sources) +
                  " sources to compile");
  }
}

class Build {
 public:
  Build(const std::string& self, const Options& options)
      : options_(options), tools_(self, options, folder_) {}

  int run_all() {
    if (!options_.without_cuda.empty() && !uses_cuda(options_.inputs.front()))
      return run(options_.without_cuda);
    if (options_.goal == Goal::device_link) {  // There is no device code to link, so it is empty.
      const std::string empty = folder_.new_file(".cpp");
      write_file(empty, "");
      return compile({empty, Kind::cxx}, output_or("a_dlink.o")) ? 0 : 1;
    }
    Words link;
    bool compiled = true;
    for (const Input& input : options_.inputs) {
      if (!is_source(input)) {
        link.push_back(input.path);
      } else if (options_.goal == Goal::preprocess) {
        Words command = tools_.preprocessor(input.kind);
        compiled &= succeeds(command += {"-E", input.path, "-o", output_or("-")});
      } else {
        link.push_back(options_.goal == Goal::objects ? output_or(object_for(input))
                                                      : folder_.new_file(".o"));
        compiled &= compile(input, link.back());
      }
    }
    if (compiled && options_.goal == Goal::archive) return archive(link) ? 0 : 1;
    if (!compiled || options_.goal != Goal::program) return compiled ? 0 : 1;

    Words command = tools_.linker();
    (command += link) += tools_.libraries();
    if (!succeeds(command += {"-o", output_or("a.out")})) return 1;
    Words program = {fs::absolute(output_or("a.out"))};
    return options_.run ? run(program += options_.run_arguments) : 0;
  }

 private:
  std::string output_or(const std::string& usual) const {
    return options_.output.empty() ? usual : options_.output;
  }

  std::string object_for(const Input& input) const {
    return options_.output_folder / fs::path(input.path).filename().replace_extension(".o");
  }

  bool archive(const Words& inputs) const {
    const std::string library = output_or("a.a");
    if (fs::is_regular_file(library)) fs::remove(library);
    Words command = {"ar", "qcs", library};
    for (const std::string& input : inputs) {
      if (fs::path(input).extension() == ".o" || fs::path(input).extension() == ".obj")
        command.push_back(input);
    }
    return succeeds(command);
  }

  // A file that cannot be preprocessed counts, so that a header which is not simulated is named.
  bool uses_cuda(const Input& input) {
    const std::string preprocessed = folder_.new_file(".ii");
    Words command = tools_.preprocessor(input.kind);
    return !succeeds(command += {"-E", input.path, "-o", preprocessed}, folder_.new_file(".txt")) ||
           read_file(preprocessed).find("gpulearn/sim/") != std::string::npos;
  }

  bool compiles(Words command, Shown shown) {
    if (shown == Shown::if_it_works) command.insert(command.begin() + 1, "-Wfatal-errors");
    if (errors_have_colour()) command.insert(command.begin() + 1, "-fdiagnostics-color=always");
    const std::string log = folder_.new_file(".txt");
    const bool compiled = succeeds(command, log, Logged::errors);
    if (shown == (compiled ? Shown::if_it_fails : Shown::if_it_works)) return compiled;
    const std::string messages = read_file(log);
    print_error(compiled ? messages : explained(messages));
    return compiled;
  }

  // If the compiler has failed over something of CUDA's, that takes the place of its messages.
  std::string explained(const std::string& messages) {
    std::string refusals = refuse_real_header(messages);
    if (const auto missing = missing_cuda_names(messages); refusals.empty() && !missing.empty())
      refusals = refuse_names(missing, all_cuda_headers());
    return refusals.empty() ? messages : refusals;
  }

  // Their text, with the macros that they define and the names that those make.
  std::string all_cuda_headers() {
    const std::string source = folder_.new_file(".cu");
    const std::string log = folder_.new_file(".txt");
    std::string includes;
    for (const auto& entry : fs::recursive_directory_iterator(tools_.cuda_headers())) {
      if (entry.path().extension() == ".h")
        includes +=
            "#include <" + entry.path().lexically_relative(tools_.cuda_headers()).string() + ">\n";
    }
    write_file(source, includes);
    Words command = tools_.preprocessor(Kind::cuda);
    succeeds(command += {"-E", "-dD", source}, log);
    return read_file(log);
  }

  bool succeeds(const Words& command, const fs::path& log = {}, Logged logged = Logged::all) const {
    if (options_.verbose) {
      for (const std::string& word : command) print_error(string_literal(word) + " ");
      print_error("\n");
    }
    return run(command, log, logged) == 0;
  }

  // The dependency file must name the object, not the temporary file that the preprocessor writes.
  Words dependency_flags(const std::string& object) const {
    const Words& given = options_.preprocessor_flags;
    const auto has = [&](const char* flag) {
      return std::count(given.begin(), given.end(), flag) > 0;
    };
    Words flags;
    if (!has("-MD") && !has("-MMD")) return flags;
    const std::string target = options_.goal == Goal::objects ? object : output_or("a.out");
    if (!has("-MT")) flags += {"-MQ", target};
    if (!has("-MF")) flags += {"-MF", fs::path(target).replace_extension(".d")};
    return flags;
  }

  RewriteOptions rewrite_options() const {
    RewriteOptions how{tools_.checks(), options_.relaxed_constexpr};
    how.is_whole_program = !options_.relocatable;
    how.optimises_fully = tools_.has_exact_flag("-O3") || tools_.has_exact_flag("-Ofast");
    return how;
  }

  // `learnt` has flags for another try, once one has shown the muting comments, or a use of
  // textures or PTX.
  bool compile(const Input& input, const std::string& object, Words learnt = {}) {
    const std::string preprocessed = folder_.new_file(".ii");
    const std::string log = folder_.new_file(".txt");
    Words command = tools_.preprocessor(input.kind);
    (command += dependency_flags(object)) += learnt;
    const bool complete = succeeds(command += {"-E", input.path, "-o", preprocessed}, log);
    const std::string source = complete ? read_file(preprocessed) : "";
    const std::string markers = line_markers(source);
    const Tokens tokens(markers, input.path);
    libraries_ = tokens.library_folders();
    has_ptx_ = tokens.includes(ptx_header);
    if (const std::string refusal = check_includes(tokens, read_file(log), tools_.cccl());
        !refusal.empty()) {
      print_error(refusal);
      return false;
    }
    if (input.kind == Kind::c && !complete &&
        read_file(log).find("gpulearn/sim/") != std::string::npos) {
      throw Problem("`" + input.path +
                    "` is C, but the simulator's CUDA headers are C++; rename it to end in .cpp");
    }
    if (complete && tools_.checks() && learnt.empty()) {
      if (const std::string flag = muting_flag(tokens); !flag.empty())
        return compile(input, object, {flag});
    }
    if (tools_.needs_inline_engine() && lacks_graphs(source)) {
      Words flags = learnt;
      return compile(input, object, flags += {"-DGPULEARN_SIM_GRAPHS"});
    }
    if (input.kind != Kind::c && !tokens.includes("gpulearn/sim/api/textures.hpp") &&
        needs_textures(source) && std::count(learnt.begin(), learnt.end(), textures_flag) == 0)
      return compile(input, object, learnt += {textures_flag});
    if (!complete) print_error(read_file(log));
    if (!complete) return false;

    if (input.kind != Kind::cuda) {
      if (tokens.includes("gpulearn/sim/cuda_runtime.hpp") && compiles_pruned(source, object)) {
        print_error(read_file(log));
        return true;
      }
      command = tools_.compiler(input.kind);
      ((command += dependency_flags(object)) += learnt).push_back(input.path);
      return translate(command, input.kind, object, Shown::always);
    }
    const Rewritten rewritten = rewrite(source, input.path, rewrite_options());
    if (!rewritten.missing_header.empty() && !rewritten.failed)
      return compile(input, object, learnt += {"-include", rewritten.missing_header});
    print_error(read_file(log) + rewritten.messages);
    return !rewritten.failed && compile_rewritten(input, source, rewritten, preprocessed, object);
  }

  // For a C++ file. Several optional warnings need its macros and its layout, which are gone here.
  bool compiles_pruned(const std::string& source, const std::string& object) {
    if (tools_.has_flag("-W") || !libraries_.empty()) return false;
    const std::string file = folder_.new_file(".ii");
    write_file(file, pruned(source));
    Words command = tools_.compiler(Kind::cuda);
    return translate(command += {file}, Kind::cuda, object, Shown::if_it_works);
  }

  // The first try is the quickest. Errors come from a text that has every declaration, and each
  // argument only once. `file` is where the compiler gets each text.
  bool compile_rewritten(const Input& input, const std::string& source, const Rewritten& rewritten,
                         const std::string& file, const std::string& object) {
    Words command = tools_.compiler(Kind::cuda);
    command.push_back(file);
    const auto works = [&](const std::string& text, Shown shown) {
      write_file(file, text);
      return translate(command, Kind::cuda, object, shown);
    };
    // Beside Thrust or CUB, pruning saves too little to risk another try.
    const bool prunes = libraries_.empty();
    if (prunes && works(pruned(rewritten.text), Shown::if_it_works)) return true;
    if (!rewritten.repeats_arguments) return works(rewritten.text, Shown::always);

    RewriteOptions how = rewrite_options();
    how.repeats_arguments = false;
    const auto simpler = [&] { return rewrite(source, input.path, how).text; };
    // Nearly always, the mistake is the program's.
    if (prunes && !works(simpler(), Shown::if_it_fails)) return false;
    if (works(rewritten.text, Shown::if_it_works)) return true;
    if (!works(simpler(), Shown::always)) return false;
    if (!tools_.checks()) return true;
    print_error("gpulearn-cc: note: the checker will not know how `" + input.path +
                "` writes the sizes and pointers of its copies\n");
    return true;
  }

  bool translate(Words command, Kind kind, const std::string& object, Shown shown) {
    // PTX, and CUB too, reads memory as words of any type.
    if (has_ptx_) command.emplace_back("-fno-strict-aliasing");
    if (tools_.needs_site_table(kind)) return compile_with_site_table(command, object, shown);
    return compiles(command += {"-c", "-o", object}, shown);
  }

  bool compile_with_site_table(Words command, const std::string& object, Shown shown) {
    // A compiler names its other files, such as those of --coverage, after its output.
    const bool is_device = fs::exists(object) && !fs::is_regular_file(object);
    const std::string plain =
        is_device ? folder_.new_file(".s")
                  : object + (fs::path(object).has_extension() ? "-assembly" : ".assembly");
    if (!compiles(command += {"-S", "-o", plain}, shown)) return false;
    const std::string assembly = read_file(plain);
    fs::remove(plain);

    const bool is_wanted = tools_.has_exact_flag("-S");
    const std::string marked = is_wanted ? object
                               : tools_.has_flag("-save-temps") && !is_device
                                   ? fs::path(object).replace_extension(".s").string()
                                   : folder_.new_file(".s");
    write_file(marked, with_site_table(assembly, fs::current_path(), libraries_));
    command = tools_.assembler();
    return is_wanted || compiles(command += {"-c", marked, "-o", object}, shown);
  }

  const Options& options_;
  TemporaryFolder folder_;
  Toolchain tools_;
  // These are about the file that is being compiled.
  Words libraries_;
  bool has_ptx_ = false;
};

int print_rewritten(const Input& input) {
  const Rewritten rewritten = rewrite(read_file(input.path), input.path, {false, false, false});
  print_error(rewritten.messages);
  std::fwrite(rewritten.text.data(), 1, rewritten.text.size(), stdout);
  return rewritten.failed ? 1 : 0;
}

}  // namespace

int build(const std::string& self, const Options& options) {
  // As when CMake asks a compiler about itself.
  if (options.inputs.empty() && !options.without_cuda.empty()) return run(options.without_cuda);
  if (options.verbose && options.poses_as_nvcc) {
    TemporaryFolder folder;
    const Toolchain tools(self, options, folder);
    print_error(settings_as_nvcc(tools.toolkit(), tools.linker().front()));
  }
  check_inputs(options);
  if (options.goal == Goal::rewrite) return print_rewritten(options.inputs.front());
  return Build(self, options).run_all();
}

}  // namespace gpulearn::cc
