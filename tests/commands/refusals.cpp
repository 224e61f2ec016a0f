// What the simulator lacks is refused by name. What is only the program's mistake is not.
#include "commands/cc.hpp"

namespace {

std::string errors_of(const std::string& name, const std::string& source,
                      const std::string& compiler) {
  const Folder folder;
  const Outcome outcome = run(
      {cc, "--fast", "-ccbin", compiler, "-c", folder.write(name, source), "-o", folder / "lab.o"});
  EXPECT_EQ(outcome.status, 1);
  return outcome.output;
}

TEST(Refusals, NameEachCallThatIsMissing) {
  for (const std::string& compiler : compilers()) {
    const std::string errors = errors_of("lab.cpp", R"(#include <cublas_v2.h>
      void f(CUdeviceptr* p) { cuMemCreate(p); }
      void g() { cublasCgemm(); }
      void h() { cublasSgetrfBatched(); }
      void i() { cudaImportExternalMemory(); }
      void j() { cudaMemCpy(); }
      void k() { cudaMemcpyAsnc(); }
      void l() { tex2DLod(); nvtxDomainResourceCreate(); })",
                                         compiler);
    EXPECT_THAT(errors, Says("lab.cpp:2: error: the driver API is not simulated (`CUdeviceptr`)",
                             "lab.cpp:3: error: cuBLAS on complex numbers is not simulated",
                             "lab.cpp:4: error: `cublasSgetrfBatched` is not simulated",
                             "lab.cpp:5: error: `cudaImportExternalMemory` is not simulated",
                             "lab.cpp:6: error: CUDA has no `cudaMemCpy`: write `cudaMemcpy`",
                             "did you mean `cudaMemcpyAsync`", "`tex2DLod` is not simulated",
                             "`nvtxDomainResourceCreate` is not simulated"));
    EXPECT_THAT(errors, testing::Not(testing::HasSubstr("declared")));
  }
}

TEST(Refusals, LeaveAForgottenIncludeAndTheProgramsOwnNamesToTheCompiler) {
  const std::string errors = errors_of(
      "lab.cu",
      "int cudaStreamCount;\nint main() { cublasHandle_t h; cudaStatus = cudaStreamCount; }", cxx);
  EXPECT_THAT(errors, Says("cublasHandle_t", "cudaStatus"));
  EXPECT_THAT(errors, testing::Not(testing::HasSubstr("simulated")));
}

TEST(Refusals, NameAHeaderThatIsMissing) {
  const std::pair<std::string, const char*> cases[] = {{"nvml.h", "NVML is not simulated"},
                                                       {"cuda_occupancy.h", "not simulated"},
                                                       {"helper_cuda.h", "NVIDIA's samples"}};
  for (const auto& [header, words] : cases) {
    EXPECT_THAT(errors_of("lab.cu", "\n#include <" + header + ">\n", cxx),
                testing::AllOf(Says("lab.cu:2: error: ", header, words), SaysOnce("\n")));
  }
  EXPECT_THAT(errors_of("lab.c", "#include <cuda_runtime.h>\n", cxx), Says("is C, but", ".cpp"));
}

TEST(Refusals, NameAHeaderOfARealToolkitThatDoesNotCompile) {
  const Folder toolkit;
  toolkit.write("crt/host_config.h", "");
  toolkit.write("rare.h", "OnlyForNvcc thing;\n");
  EXPECT_THAT(
      errors_of("lab.cu", "\n#include \"" + toolkit / "rare.h" + "\"\n", cxx),
      testing::AllOf(Says("lab.cu:2: error: ", "`rare.h`", "not simulated"), SaysOnce("\n")));
}

}  // namespace
