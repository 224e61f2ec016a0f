// gpulearn-cc as a stand-in for nvcc.
#include <regex>

#include "commands/cc.hpp"

namespace {

using testing::HasSubstr;

const std::string hello =
    "__global__ void k() { printf(\"hi %d\\n\", threadIdx.x); }\n"
    "int main() { k<<<1, 2>>>(); cudaDeviceSynchronize(); }\n";

std::string spellings() { return read_file(source_dir / "tests/programs/launch_spellings.cu"); }

TEST(Driver, ReadsSourceAsPeopleSaveIt) {
  const std::string crlf = std::regex_replace(spellings(), std::regex("\n"), "\r\n");
  const std::string gbk = "/* \xD6\xD0\xCE\xC4\x81\x5C */ " +
                          std::regex_replace(crlf, std::regex("nor is"), "\xB2\xE2\xCA\xD4");
  for (const std::string& compiler : compilers()) {
    EXPECT_EQ(build_and_run("\xEF\xBB\xBF" + crlf, {"--fast", "-ccbin", compiler}).output,
              "result: right\n");
    EXPECT_EQ(build_and_run(gbk, {"-ccbin", compiler}).output, "result: right\n");
  }
}

TEST(Driver, PathsStayText) {
  const Folder folder;
  const std::string name = "caf\xC3\xA9 \"one\" it's $(touch x) `id`;\\a";
  for (const std::string& compiler : compilers()) {
    const std::string good = folder.write(name + "/lab 1.cu", spellings());
    EXPECT_EQ(run({cc, "--fast", "-ccbin", compiler, good, "-o", folder / (name + "/a b"), "-run"})
                  .output,
              "result: right\n");
    const std::string bad = folder.write(name + "/bad.cu", "\n__global__ int k();");
    EXPECT_THAT(run({cc, "-ccbin", compiler, "-c", bad}).output, HasSubstr(bad + ":2: error"));
  }
}

TEST(Driver, RefusesUtf16ByName) {
  std::string wide;
  for (const char c : hello) wide += {c, '\0'};
  for (const std::string& compiler : compilers()) {
    const Folder folder;
    folder.write("wide.cuh", "\xFF\xFE" + wide);
    for (const std::string& text :
         {"\xFF\xFE" + wide, wide, std::string("#include \"wide.cuh\"\n")}) {
      const Outcome outcome = run({cc, "-ccbin", compiler, "-c", folder.write("lab.cu", text)});
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.output,
                  testing::AllOf(Says("UTF-16", "save it as UTF-8"), SaysOnce("error")));
    }
  }
}

TEST(Driver, StandsInForNvccInAMakefile) {
  const Folder folder;
  folder.write("inc/shared.cuh",
               "extern __device__ int bonus;\n__device__ int scaled(int);\nint "
               "host_part();\nextern \"C\" int c_part();\n");
  folder.write("a.cu",
               "#include \"shared.cuh\"\n__device__ int bonus = 5;\n__device__ int scaled(int x) { "
               "return SCALE * x; }\n");
  folder.write("main.cu",
               "#include <cuda.h>\n#include \"shared.cuh\"\n__global__ void k() { printf(\"%d \", "
               "scaled(2) + bonus); }\n"
               "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); printf(\"%d %d\", "
               "host_part(), c_part()); }\n");
  folder.write("host.cpp",
               "#include <cuda_runtime.h>\nint host_part() { int n = 0; cudaGetDeviceCount(&n); "
               "return n; }\n");
  folder.write("part.c", "int c_part(void) { int class = 9; return class; }\n");
  folder.write(
      "Makefile",
      "FLAGS = -O3 -std=c++14 -arch=sm_75 -gencode arch=compute_80,code=sm_80 -lineinfo -rdc=true "
      "-Xptxas -v \\\n"
      "  -Xcompiler -Wall,-fPIC -Iinc -I /usr/local/cuda/include -DSCALE=10 --use_fast_math -m64\n"
      "lab: a.o main.o\n\t$(NVCC) -dlink $^ -o link.o\n\t$(NVCC) $(FLAGS) $^ link.o host.cpp "
      "part.c -L/nowhere -lcudart -lm -o $@\n"
      "%.o: %.cu\n\t$(NVCC) $(FLAGS) -MMD -dc $<\n");
  std::filesystem::create_symlink(cc, folder / "nvcc");
  EXPECT_EQ(
      run({"make", "-s", "--no-print-directory", "-C", folder / "", "NVCC=./nvcc"}, {"MAKEFLAGS="})
          .output,
      "");
  EXPECT_EQ(run({folder / "lab"}).output, "25 1 9");
  EXPECT_THAT(read_file(folder / "a.d"), Says("a.o:", "inc/shared.cuh"));
}

TEST(Driver, CompilerErrorsNameTheStudentsLine) {
  for (const std::string& compiler : compilers()) {
    const Outcome outcome = build_and_run(
        "__global__ void k(float*, int n) {\n  float local[n];\n  missing = 1;\n}\nint main() {\n  "
        "k\n<<<1,\n1>>>(0, 0);\n  absent();\n}\n",
        {"-ccbin", compiler});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output,
                Says("lab.cu:2:", "variable length array", "lab.cu:3:", "lab.cu:9:"));
  }
}

// A compiler that says, of each text that it gets, which of two functions it declares.
std::string telling(const std::string& compiler, const Folder& folder) {
  std::string script =
      folder.write("compiler",
                   "#!/bin/sh\ncase \"$*\" in *cpp-output*) for file; do case $file in *.ii)\n"
                   "echo try $(grep -ow -e __brevll -e __umulhi \"$file\" | sort -u)\n"
                   "esac; done; esac\nexec '" +
                       compiler + "' \"$@\"\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  return script;
}

TEST(Pruning, TheCompilerGetsOnlyWhatTheProgramLeadsTo) {
  for (const std::string& compiler : compilers()) {
    const Folder folder;
    for (const char* flag : {"--fast", "-std=c++20"}) {
      EXPECT_EQ(build_and_run("__global__ void k() { printf(\"%x\", __brev(1)); }\n"
                              "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n",
                              {flag, "-ccbin", telling(compiler, folder)})
                    .output,
                "try __brevll\n80000000");
    }
  }
}

TEST(Pruning, ACxxFileIsPrunedUnlessItsWarningsAreWanted) {
  const Folder folder;
  const std::string source = folder.write("host.cpp",
                                          "#warning heard\n#include <cuda_runtime.h>\n"
                                          "int main(int argc, char**) {\n"
                                          "  if (argc > 1)\n    puts(\"a\");\n    puts(\"b\");\n"
                                          "  return __brev(0);\n}\n");
  for (const std::string& compiler : compilers()) {
    const auto build = [&](const char* flag) {
      return run({cc, "-ccbin", telling(compiler, folder), flag, "-c", source, "-o",
                  folder / "a.o"})
          .output;
    };
    EXPECT_THAT(build("--fast"),
                testing::AllOf(HasSubstr("try __brevll\n"), SaysOnce("warning: ")));
    EXPECT_THAT(build("-Wall"), HasSubstr("misleading-indentation"));
  }
}

// g++ 12 is quick to warn of what it has inlined, at the default level more than at the presets'.
TEST(Driver, PrintingAThreadMapBuildsWithoutAWarning) {
  const Folder folder;
  EXPECT_EQ(
      run({cc, "--fast", "-c", source_dir / "examples/tour/saxpy.cu", "-o", folder / "a.o"}).output,
      "");
}

TEST(Driver, AFastProgramHoldsNoChecker) {
  const Folder folder;
  const std::string source = folder.write("lab.cu", "int main() { return *new int(0); }\n");
  EXPECT_THAT(run({cc, "--fast", "-v", source, "-o", folder / "lab"}).output,
              testing::AllOf(HasSubstr("libgpulearn_engine"),
                             testing::Not(HasSubstr("libgpulearn_checker"))));
}

TEST(Pruning, AnErrorSuggestsANameThatTheProgramDoesNotUse) {
  for (const std::string& compiler : compilers()) {
    EXPECT_THAT(build_and_run("int main() { int* p; cudaMalloc(&p, 4); return strlem(\"\"); }",
                              {"-ccbin", compiler})
                    .output,
                testing::AllOf(Says("did you mean", "strlen"), SaysOnce("error:")));
  }
}

TEST(Pruning, ANameThatOnlyAPragmaUsesIsFound) {
  if (gxx.empty()) GTEST_SKIP() << "needs g++";
  const Outcome outcome = build_and_run(
      "int main() {\n  int* p;\n  cudaMalloc(&p, 4 * sizeof(int));\n  cudaFree(p);\n"
      "#pragma omp parallel num_threads(__umul24(1, 1))\n  puts(\"once\");\n}\n",
      {"-ccbin", gxx, "-Xcompiler", "-fopenmp"});
  EXPECT_EQ(outcome.output, "once\n");
}

TEST(Driver, RefusesLibrariesInOneSentence) {
  const std::pair<const char*, const char*> cases[] = {
      {"cublasLt.h", "cuBLASLt"}, {"GL/glut.h", "OpenGL is"}, {"cuda_fp8.h", "8 bits"}};
  for (const std::string& compiler : compilers()) {
    for (const auto& [header, subject] : cases) {
      const Outcome outcome =
          build_and_run("\n#include <" + std::string(header) + ">\n", {"-ccbin", compiler});
      EXPECT_THAT(
          outcome.output,
          testing::AllOf(Says("lab.cu:2: error: ", subject, "not simulated"), SaysOnce("\n")));
    }
  }
  const Folder installed;
  installed.write("cudnn.h", "#pragma once\n");
  EXPECT_THAT(build_and_run("#include <cudnn.h>\n", {"-I", installed / ""}).output,
              HasSubstr("cuDNN is not"));
  EXPECT_EQ(build_and_run("#if 0\n#include <cudnn.h>\n#endif\n" + hello, {"--fast"}).output,
            "hi 0\nhi 1\n");
}

TEST(Driver, SaysInOneSentenceHowToGetCccl) {
  const Folder other;
  other.write("thrust/version.h", "#define THRUST_VERSION 200802\n");
  const std::pair<std::string, const char*> roots[] = {{other / "", "has version 2.8"},
                                                       {other / "nowhere", "which has none"}};
  for (const auto& [root, found] : roots) {
    for (const std::string header : {"thrust/sort.h", "cuda/atomic", "gpulearn/cub.hpp"}) {
      EXPECT_THAT(
          build_and_run("\n#include <" + header + ">\n", {}, {"CCCL_ROOT=" + root}).output,
          testing::AllOf(Says("lab.cu:2: error: ", "CCCL 3.0", found, "-DGPULEARN_FETCH_CCCL=ON"),
                         SaysOnce("\n")));
    }
  }
}

TEST(Driver, ExplainsABadCommandLineAndLosesNothing) {
  const Folder folder;
  const std::string lab = folder.write("lab.cu", hello);
  const std::string other = folder.write("other.cu", "");
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{cc}, "no input file"},
      {{cc, "absent.cu"}, "`absent.cu` does not exist"},
      {{cc, lab, "--frobnicate"}, "unknown option `--frobnicate`"},
      {{cc, lab, "-o"}, "`-o` needs a value"},
      {{cc, lab, "-o", lab}, "both an input and the output"},
      {{cc, "-o", lab, other}, "would overwrite the source file"},
      {{cc, "-c", lab, other, "-o", "x.o"}, "there are 2 sources"},
      {{cc, lab, "-ptx"}, "only nvcc can make"},
      {{cc, lab, "-ccbin", "no-such-compiler"}, "was not found"},
  };
  for (const auto& [command, sentence] : cases) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, Says("gpulearn-cc: error: ", sentence));
  }
  EXPECT_EQ(read_file(lab), hello);
  EXPECT_THAT(run({cc, "--help"}).output, HasSubstr("usage: gpulearn-cc"));
  EXPECT_THAT(run({cc, "--version"}).output, HasSubstr("gpulearn-cc 0."));
}

TEST(Driver, WarnsOfRemovedNamesAndStillRunsThem) {
  const Outcome outcome = build_and_run(R"(
    __global__ void k() { int v = __shfl_down(threadIdx.x, 1); if (threadIdx.x == 0) printf("v=%d\n", v); }
    int main() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); k<<<1, 32>>>(); cudaThreadSynchronize(); return p.clockRate == 0; })",
                                        {"--fast"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, Says("use __shfl_down_sync", "use cudaDeviceSynchronize",
                                   "use cudaDevAttrClockRate", "v=1"));
}

TEST(Driver, KernelsTakeTheDevicesBranchAndTheHostIsWarned) {
  const Outcome outcome = build_and_run(
      "__global__ void k() {\n#if __CUDA_ARCH__ >= 200\nprintf(\"new\");\n#endif\n}\n"
      "int main() {\n#ifndef __CUDA_ARCH__\n#endif\nk<<<1, 1>>>(); cudaDeviceSynchronize(); }",
      {"--fast"});
  EXPECT_THAT(outcome.output,
              testing::AllOf(Says("lab.cu:7: warning", "new"), SaysOnce("warning")));
}

TEST(Driver, AKernelCanBeSteppedInGdb) {
  if (run({"gdb", "--version"}).status != 0) GTEST_SKIP() << "needs gdb";
  const Folder folder;
  const std::string lab =
      folder.write("lab.cu",
                   "__global__ void k(int* p) {\n int v = threadIdx.x * 2;\n __syncthreads();\n v "
                   "+= 1;\n p[threadIdx.x] = v;\n}\n"
                   "int main() { int* p; cudaMalloc(&p, 32); k<<<1, 8>>>(p); }");
  ASSERT_EQ(run({cc, "--fast", "-G", lab, "-o", folder / "lab"}).output, "");
  EXPECT_THAT(
      run({"gdb", "-batch", "-nx", "-ex", "break lab.cu:4 if threadIdx.x == 3", "-ex", "run", "-ex",
           "next", "-ex", "print threadIdx", "-ex", "print v", "-ex", "backtrace", folder / "lab"})
          .output,
      Says("{x = 3, y = 0, z = 0}", "$2 = 7", "lab.cu:5"));
}

TEST(Driver, ALibraryLaunchRunsTheKernelThatItsArgumentMeans) {
  for (const std::string& compiler : compilers()) {
    EXPECT_EQ(build_and_run(read_file(source_dir / "tests/programs/library_launches.cu"),
                            {"--fast", "-ccbin", compiler, "-Wall", "-Wextra"})
                  .output,
              "1 2 3 4 2 1 2 7 8 9 1 1\n")
        << compiler;
  }
}

}  // namespace
