// Simple host loops run unchecked, but only where no finding or result depends on it.
#include "checker/checked.hpp"

namespace {

constexpr const char* host_loop_cases = R"(
  #include <gpulearn/timer.hpp>
  #include <string>
  #include <vector>
  __device__ float table[64];
  __device__ float scalar;
  __global__ void write_first(float* p) { if (threadIdx.x == 0) p[0] = 1; }

  [[gnu::noinline]] float total(const float* a, const int n) {
    float sum = 0;
    for (int i = 0; i < n; ++i) sum += a[i];
    return sum;
  }
  void add_to(float& sum) { for (int i = 0; i < 4; ++i) sum += i; }
  void clear(float** rows) { for (int i = 0; i < 4; ++i) rows[0][i] = 0; }
  [[gnu::noinline]] void copy_to_stack(const float* device) {
    float copy[512];
    cudaMemcpy(copy, device, sizeof copy, cudaMemcpyDeviceToHost);
  }
  struct Backwards : std::vector<int> {
    using vector::vector;
    int& operator[](int i) { return rbegin()[i]; }
  };

  void print_results() {
    int count = 1, *alias = &count, last;
    for (int i = 0; i < 3; ++i) count += alias[0];
    Backwards backwards(3);
    for (int i = 0; i < 3; ++i) backwards[i] = i;
    std::vector<bool> flags(9);
    for (int i = 0; i < 9; ++i) flags[i] = i % 2;
    int squares[5];
    for (last = 0; last < 5; ++last) squares[last] = last * last;
    for (auto& square : squares) square = std::max(square, 2);
    printf("%d %d %d %d %d %d\n", count, backwards.front(), +flags.back(), last, squares[1], squares[4]);
  }

  int main(int, char** argv) {
    const std::string which = argv[1];
    const int n = 1 << 18;
    std::vector<float> host(n);
    float *device, *managed;
    cudaMalloc(&device, 2048);
    cudaMallocManaged(&managed, n * sizeof(float));
    write_first<<<1, 2>>>(device);
    if (which == "device") total(device, 4);
    if (which == "variable") total(table, 4);
    if (which == "reference") add_to(scalar);
    if (which == "rows") clear(&device);
    if (which == "watched") {
      cudaMemcpy(&host[100], device, 2048, cudaMemcpyDeviceToHost);
      printf("%g\n", total(host.data(), 200));
    }
    if (which == "registered") {
      cudaHostRegister(&host[1024], 4096, 0);
      cudaMemcpyAsync(&host[1024], device, 4, cudaMemcpyDeviceToHost);
      printf("%g\n", total(host.data(), 2000));
    }
    if (which == "left behind") copy_to_stack(device), printf("%g\n", total(host.data(), n));
    if (which == "results") print_results();
    if (which == "plain") gpulearn::cpu_ms([&] { for (int i = 0; i < n; ++i) host[i] += i; });
    // Each body is told of once. A round in which the system pauses the program may go untold.
    for (int round = 0; which == "slowed" && round < 40; ++round) {
      gpulearn::cpu_ms([&] { for (int i = 0; i < n; ++i) managed[i] = i; });
      gpulearn::cpu_ms([&] { for (int i = 0; i < n; ++i) host.at(i) = i; });
    }
    cudaFree(device);
    cudaFree(managed);
  })";

void expect_findings_and_results(const Checked& lab) {
  for (const auto& [which, kind] : {std::pair{"device", "device-pointer-on-host"},
                                    {"variable", "device-pointer-on-host"},
                                    {"reference", "device-pointer-on-host"},
                                    {"rows", "device-pointer-on-host"},
                                    {"watched", "unwritten-output"},
                                    {"registered", "missing-sync"}}) {
    EXPECT_THAT(kinds_in(lab.run({}, which).output), testing::ElementsAre(kind)) << which;
  }
  EXPECT_EQ(lab.run({}, "left behind").output, "0\n");
  EXPECT_EQ(lab.run({}, "results").output, "8 2 0 5 2 16\n");
}

TEST_P(EachCompiler, HostLoopsKeepTheirFindingsAndResults) {
  expect_findings_and_results(Checked(host_loop_cases, {"-O3", "-ccbin", GetParam()}));
  const Checked lab(host_loop_cases, {"-ccbin", GetParam()});
  expect_findings_and_results(lab);

  if (!emulator.empty()) return;  // The note compares the time with a real processor's costs.
  const std::string note =
      "gpulearn: note: checking slowed the code that cpu_ms timed; build with --fast to time it\n";
  EXPECT_EQ(lab.run({}, "slowed").output, note + note);
  EXPECT_EQ(lab.run({}, "plain").output, GetParam() == clangxx ? note : "");
}

}  // namespace
