// What compiles, what links, and what the compiler says when it must not.
#include "support/command.hpp"
#include "support/says.hpp"

namespace {

const std::string include = source_dir / "include";

// Compiles with this build's backend.
Outcome compile(const std::string& text) {
  const Folder folder;
  const std::string file = folder.write("test.cu", text);
  if (built_for_cuda)
    return run({nvcc, "-std=c++17", "-I", include, "-c", file, "-o", folder / "o"});
  return run({cxx, "-std=c++17", "-I", include, "-DGPULEARN_SIM_LIBRARY", "-fsyntax-only", "-x",
              "c++", file});
}

struct Mistake {
  const char* name;
  const char* code;
  const char* sentence;
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

class CompileError : public testing::TestWithParam<Mistake> {};

TEST_P(CompileError, IsOneSentence) {
  const Outcome outcome = compile(std::string(R"(
    #include <gpulearn/gpulearn.hpp>
    namespace gl = gpulearn;
    __global__ void k(gl::Span<float>) {}
    __global__ void by_reference(float&) {}
    void f(gl::DeviceBuffer<float>& x, const gl::DeviceBuffer<float>& fixed,
           gl::DeviceBuffer<int>& ints, std::vector<float>& host, gl::Timer& timer) {
    )") + GetParam().code + ";}");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.output, Says(std::string("gpulearn: ") + GetParam().sentence, "test.cu"));
  EXPECT_THAT(outcome.output, SaysOnce("error:"));
}

INSTANTIATE_TEST_SUITE_P(
    Each, CompileError,
    testing::Values(
        Mistake{"Vector", "gl::launch(k, gl::cover(1), host)",
                "a kernel cannot reach a std::vector"},
        Mistake{"BareNumber", "gl::launch(k, 100, x)", "say what the number counts"},
        Mistake{"Dim3", "gl::launch(k, dim3(4), x)", "say what the number counts"},
        Mistake{"TooFew", "gl::launch(k, gl::cover(1))", "give one argument for each"},
        Mistake{"TooMany", "timer.launch(k, gl::cover(1), x, 1)", "give one argument for each"},
        Mistake{"Const", "gl::launch_async(0, k, gl::cover(1), fixed)",
                "a const buffer can only be read"},
        Mistake{"Element", "gl::launch(k, gl::cover(1), ints)", "an argument does not match"},
        Mistake{"Reference", "gl::launch(by_reference, gl::cover(1), host[0])",
                "a kernel cannot take a reference"},
        Mistake{"CopyType", "ints.copy_from(host)", "a copy moves bytes"},
        Mistake{"Pageable", "gl::copy_async(0, x, host)",
                "an asynchronous copy needs pinned memory"},
        Mistake{"String", "gl::DeviceBuffer<std::string> text(1)", "a buffer is copied as bytes"},
        Mistake{"RealIndex", "x.span()[0.5]", "a count or an index must be an integer"}));

TEST(Headers, EachCompilesAlone) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_dir / "include/gpulearn")) {
    const std::string name = entry.path().filename();
    if (entry.is_directory()) continue;
    ++count;
    const Outcome outcome = compile("#include <gpulearn/" + name + ">\n");
    if (!built_for_cuda && (name == "thrust.hpp" || name == "cub.hpp")) {
      EXPECT_THAT(outcome.output,
                  testing::AllOf(testing::HasSubstr("is not simulated"), SaysOnce("error:")));
    } else {
      EXPECT_EQ(outcome.output, "") << name;
    }
  }
  EXPECT_GE(count, 15);
}

TEST(Headers, OneCompilerLineRunsAProgramOnTheSimulator) {
  const Folder folder;
  EXPECT_EQ(
      run({cxx, "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-x", "c++", "-I",
           include, source_dir / "tests/programs/twin_gpulearn.cu", "-o", folder / "program"})
          .output,
      "");
  EXPECT_EQ(run({folder / "program"}).output, "y[999] = 5\n");
}

class WithNvcc : public testing::Test {
 protected:
  void SetUp() override {
    if (nvcc.empty()) GTEST_SKIP() << "needs nvcc";
  }
  Folder folder;
};

TEST_F(WithNvcc, MixedBackendsFailToLink) {
  const std::string header =
      "#include <gpulearn/buffer.hpp>\ngpulearn::DeviceBuffer<int> make();\n";
  const std::string maker =
      folder.write("make.cpp", header + "gpulearn::DeviceBuffer<int> make() { return {}; }");
  const std::string user = folder.write("main.cu", header + "int main() { make(); }");
  ASSERT_EQ(run({cxx, "-std=c++17", "-I", include, "-c", maker, "-o", folder / "make.o"}).status,
            0);
  const Outcome mixed =
      run({nvcc, "-std=c++17", "-I", include, user, folder / "make.o", "-o", folder / "a"});
  EXPECT_NE(mixed.status, 0);
  EXPECT_THAT(mixed.output, testing::HasSubstr("do_not_mix_cuda_and_simulator_files"));
  EXPECT_EQ(run({nvcc, "-std=c++17", "-I", include, user, maker, "-o", folder / "a"}).output, "");
}

TEST_F(WithNvcc, AProgramThatCannotRunSaysWhyAndWhatToDo) {
  // No GPU of today runs code for both of these.
  std::string said;
  for (const char* code : {"arch=compute_75,code=sm_75", "arch=compute_80,code=sm_80"}) {
    ASSERT_EQ(run({nvcc, "-std=c++17", "-gencode", code, "-I", include,
                   source_dir / "examples/hello_world.cu", "-o", folder / "a"})
                  .output,
              "");
    const Outcome outcome = run({folder / "a"});
    said = outcome.output;
    if (outcome.status == 1) break;
  }
  if (has_gpu) {
    EXPECT_THAT(said, Says("hello_world.cu:", "not compiled for this GPU", "-arch=native"));
    said = run({folder / "a"}, {"CUDA_VISIBLE_DEVICES=-1"}).output;
  }
  EXPECT_THAT(
      said, Says("hello_world.cu:", "built for CUDA, but", "no NVIDIA", "-DGPULEARN_BACKEND=sim"));
}

}  // namespace
