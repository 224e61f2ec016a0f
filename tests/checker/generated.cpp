// Random kernels whose races and overruns are known by construction.
//
// A kernel is a list of steps. In each, some threads read or write one element of an array, and
// then may meet. Comparing every pair of accesses gives the truth, with none of the checker's
// methods.
#include <gpulearn/detail/format.hpp>

#include <random>

#include "checker/checked.hpp"

namespace {

using gpulearn::detail::format;

constexpr int array_bytes = 512;
enum Meeting { none, warp, whole_block };

struct Step {
  bool writes;
  int width;  // Of an element, in bytes.
  int every;  // Threads whose number is a multiple of this take part.
  int flip, shift;
  Meeting then;
};

struct Touch {
  int block, thread, step, first, last;
};

struct Kernel {
  bool shared;
  int blocks, threads;
  std::vector<Step> steps;

  std::vector<Touch> touches() const {
    std::vector<Touch> all;
    for (int id = 0; id < blocks * threads; ++id) {
      for (int s = 0; s < static_cast<int>(steps.size()); ++s) {
        const Step& step = steps[s];
        const int first = (((shared ? id % threads : id) ^ step.flip) + step.shift) * step.width;
        if (id % threads % step.every == 0)
          all.push_back({id / threads, id % threads, s, first, first + step.width - 1});
      }
    }
    return all;
  }

  bool ordered(const Touch& a, const Touch& b) const {
    if (a.block != b.block) return shared;  // Each block has shared memory of its own.
    for (int s = std::min(a.step, b.step); s < std::max(a.step, b.step); ++s) {
      if (steps[s].then == whole_block || (steps[s].then == warp && a.thread / 32 == b.thread / 32))
        return true;
    }
    return a.thread == b.thread;
  }

  std::string truth() const {
    const std::vector<Touch> all = touches();
    for (const Touch& touch : all) {
      if (touch.first < 0 || touch.last >= array_bytes)
        return shared ? "shared-out-of-bounds" : "out-of-bounds";
    }
    for (const Touch& a : all) {
      for (const Touch& b : all) {
        if (steps[a.step].writes && a.first <= b.last && b.first <= a.last && !ordered(a, b))
          return "race";
      }
    }
    return "";
  }

  // Every byte that a step writes differs from every other step's, and a step's threads never meet.
  std::string source(int number) const {
    std::string text = format(
        "__global__ void k%d(char* data, int* out) {\n  const int t = threadIdx.x, id = blockIdx.x "
        "* blockDim.x + t;\n"
        "  int sum = 0;\n",
        number);
    text += shared ? "  __shared__ __align__(8) char cells[512];\n  for (int i = t; i < 512; i += "
                     "blockDim.x) cells[i] = 0;\n"
                     "  __syncthreads();\n  char* base = cells;\n"
                   : "  char* base = data;\n";
    for (size_t s = 0; s < steps.size(); ++s) {
      const Step& step = steps[s];
      const char* type = step.width == 1   ? "char"
                         : step.width == 2 ? "short"
                         : step.width == 4 ? "int"
                                           : "long long";
      const std::string element =
          format("((%s*)base)[(%s ^ %d) + %d]", type, shared ? "t" : "id", step.flip, step.shift);
      text += format("  if (t %% %d == 0) ", step.every);
      text += step.writes ? element + format(" = (%s)(0x0101010101010101 * %zu);\n", type, s + 1)
                          : "sum += " + element + ";\n";
      text += step.then == warp          ? "  __syncwarp();\n"
              : step.then == whole_block ? "  __syncthreads();\n"
                                         : "";
    }
    return text + "  out[id] = sum;\n}\n";
  }
};

Kernel random_kernel(std::mt19937& random) {
  const auto one_of = [&](std::vector<int> choices) { return choices[random() % choices.size()]; };
  Kernel kernel{one_of({0, 1}) == 1, one_of({1, 1, 2}), one_of({8, 32, 48, 64}), {}};
  const int usual_width = one_of({1, 2, 4, 4, 8});
  for (int count = one_of({2, 3, 4, 5}); count > 0; --count) {
    kernel.steps.push_back(
        {one_of({0, 1}) == 1, random() % 6 == 0 ? one_of({1, 2, 4}) : usual_width,
         one_of({1, 1, 2, 5}), one_of({0, 0, 0, 1, 7, 32}),
         one_of({0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 3, -1}),
         static_cast<Meeting>(one_of({none, warp, warp, whole_block, whole_block}))});
  }
  return kernel;
}

TEST_P(EachCompiler, AgreesWithBruteForceOnRandomKernels) {
  std::mt19937 random(11);
  std::vector<Kernel> kernels;
  std::string source;
  std::string launches;
  for (int number = 0; number < 150; ++number) {
    kernels.push_back(random_kernel(random));
    source += kernels.back().source(number);
    launches += format("  if (atoi(argv[1]) == %d) kernel = k%d, blocks = %d, threads = %d;\n",
                       number, number, kernels.back().blocks, kernels.back().threads);
  }
  const Checked checked(
      source +
          "int main(int, char** argv) {\n  char* data; int *out, blocks, threads; void "
          "(*kernel)(char*, int*);\n" +
          launches +
          "  cudaMalloc(&data, 512); cudaMemset(data, 0, 512); cudaMalloc(&out, 512);\n"
          "  kernel<<<blocks, threads>>>(data, out);\n  cudaFree(data); cudaFree(out);\n}\n",
      {"-ccbin", GetParam()});
  std::map<std::string, int> truths;
  for (int number = 0; number < static_cast<int>(kernels.size()); ++number) {
    const std::string truth = kernels[number].truth();
    ++truths[truth];
    const std::string output = checked.run({}, std::to_string(number)).output;
    EXPECT_EQ(kinds_in(output), truth.empty() ? std::vector<std::string>{} : std::vector{truth})
        << kernels[number].source(number) << output;
  }
  for (const char* truth : {"", "race", "out-of-bounds", "shared-out-of-bounds"})
    EXPECT_GE(truths[truth], 10) << truth;
}

}  // namespace
