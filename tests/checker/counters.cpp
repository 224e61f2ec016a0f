// The counters against a GPU's, and the coverage against brute force.
#include <sstream>

#include "checker/checked.hpp"

namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// Each launch, in the form of the recorded tables.
std::vector<std::string> counted(const Checked& checked, const std::string& heading) {
  EXPECT_EQ(checked.run({"GPULEARN_REPORT=r.json", "GPULEARN_IGNORE=uninitialized-read"}).output,
            "");
  return lines_of(with_json(checked.folder / "r.json", "message(\"" + heading + R"cmake(")
    string(JSON count LENGTH "${json}" launches)
    foreach(number RANGE 1 ${count})
      math(EXPR number "${number} - 1")
      string(JSON launch GET "${json}" launches ${number})
      set(row "")
      foreach(field )cmake" + heading + R"cmake()
        string(JSON value GET "${launch}" ${field})
        string(REPLACE " " "" value "${value}")
        list(APPEND row "${value}")
      endforeach()
      list(JOIN row " " row)
      message("${row}")
    endforeach())cmake"));
}

TEST_P(EachCompiler, CountsWhatAGpusCountersRead) {
  const std::vector<std::string> recorded = lines_of(program("access_patterns.txt"));
  const Checked checked(program("access_patterns.cu"), {"-ccbin", GetParam()});
  EXPECT_EQ(counted(checked, recorded[0]), recorded);
}

TEST_P(EachCompiler, CountsDivergenceLoopsAndEverySizeAsAGpuDoes) {
  const std::vector<std::string> recorded = lines_of(program("more_patterns.txt"));
  const Checked checked(program("more_patterns.cu"), {"-ccbin", GetParam()});
  const std::vector<std::string> rows = counted(checked, recorded[0]);
  ASSERT_EQ(rows.size(), recorded.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].rfind("either_array", 0) == 0 && GetParam() == gxx) continue;
    EXPECT_EQ(rows[i] != recorded[i], rows[i].rfind("differs_", 0) == 0)
        << rows[i] << ", and the GPU: " << recorded[i];
  }
}

// Marking a loop must change nothing in what it does, however it is spelt.
TEST_P(EachCompiler, RunsEveryFormOfLoopUnchanged) {
  const Checked checked(R"(
    constexpr __device__ int squares(int n) { int s = 0; for (int i = 0; i < n; ++i) s += i * i; return s; }
    __host__ __device__ int jumps(int n) { int s = 0; goto in; for (; n > 0; --n) { s += 2; in: s += n; } return s; }
    __host__ __device__ int duff(int n) { int s = 0; switch (n % 2) { case 0: do { s += 3; case 1: s += 5; } while ((n -= 2) > 0); } return s; }
    __host__ __device__ int finds(int n) { for (int i = 0;; ++i) for (int j = 0; j < i; ++j) if (i * j > n) return i; }
    __host__ __device__ int all(int n) {
      int s = jumps(n) + duff(n), list[] = {1, 2, 3};
      if (n % 2) for (int i = 0; i < n; ++i) s += i; else while (s % 7) ++s;
      for (int i = 0; i < n; ++i) if (i % 2) continue; else if (i > 8) break; else s += finds(i);
      do do s += 2; while (s % 3); while (s % 5);
      for (int i = 0; i < 3; ++i);for (int v : list) switch (v) { case 1: continue; default: s += v; }
      #pragma unroll
      for (int i = 0; i < 4; ++i)
        #pragma unroll 2
        for (int j = 0; j < 2; ++j) s += [&] { int t = 0; while (t < i + j) t += 2; return t; }();
      return s;
    }
    __global__ void k(int* out) { static_assert(squares(3) == 5, ""); out[threadIdx.x] = all(threadIdx.x); }
    int main() {
      int* out; cudaMallocManaged(&out, 64); k<<<1, 16>>>(out); cudaDeviceSynchronize();
      for (int n : {0, 7, 12}) printf("%d ", out[n]);
      printf("%d", all(12)); cudaFree(out);
    })",
                        {"-ccbin", GetParam()});
  const std::string expected = "55 145 205 205";  // From the same functions in plain C++.
  EXPECT_EQ(checked.run().output, expected);
  EXPECT_EQ(checked.run({"GPULEARN_REPORT=r.json"}).output, expected);
}

// Each launch reads seeded stretches of an array, at several widths. The host counts the same.
TEST(Coverage, EqualsABruteForceCountAtEverySize) {
  const Checked checked(R"(
    #include <algorithm>
    #include <vector>
    __host__ __device__ size_t start_of(unsigned seed, int id, size_t bytes, int width) {
      const size_t run = (seed + id / (1 + seed % 40)) * 2654435761u % bytes;
      return (run / width + id % (1 + seed % 40) * (1 + seed % 3 / 2)) % (bytes / width) * width;
    }
    struct Triple { float x, y, z; };
    template <class T> __global__ void k(const T* data, size_t bytes, unsigned seed, int passes) {
      const int id = blockIdx.x * blockDim.x + threadIdx.x;
      const char* raw = (const char*)data;
      for (int pass = 0; pass < passes; ++pass) (void)*(const volatile int*)(raw + start_of(seed, id, bytes, 4));
      if (seed % 2) (void)*(const volatile char*)(raw + start_of(seed * 7, id, bytes, 1));
    }
    template <class T> void each(size_t n) {
      const size_t bytes = n * sizeof(T);
      T* data; cudaMalloc(&data, bytes); cudaMemset(data, 0, bytes);
      for (unsigned seed = 1; seed < 7; ++seed) {
        const int threads = 17 * seed, passes = seed == 6 ? 300 : 1;
        k<<<3, threads>>>(data, bytes, seed, passes);
        std::vector<int> touches(bytes);
        for (int id = 0; id < 3 * threads; ++id) {
          for (int byte = 0; byte < 4; ++byte) touches[start_of(seed, id, bytes, 4) + byte] += passes;
          if (seed % 2) ++touches[start_of(seed * 7, id, bytes, 1)];
        }
        int counts[3] = {};
        for (auto at = touches.begin(); at != touches.end(); at += sizeof(T))
          ++counts[std::min(*std::max_element(at, at + sizeof(T)), 2)];
        printf("%d %d %d\n", counts[0], counts[1], counts[2]);
      }
      cudaFree(data);
    }
    int main() { for (size_t n : {40, 3072, 5004}) each<char>(n), each<float>(n), each<double>(n), each<Triple>(n); }
  )");
  const std::string expected = checked.run({"GPULEARN_REPORT=r.json"}).output;
  ASSERT_EQ(lines_of(expected).size(), 72U) << expected;
  EXPECT_EQ(with_json(checked.folder / "r.json", R"cmake(
    foreach(number RANGE 71)
      string(JSON read GET "${json}" launches ${number} buffers 0 read)
      foreach(field never once repeated)
        string(JSON ${field} GET "${read}" ${field})
      endforeach()
      message("${never} ${once} ${repeated}")
    endforeach())cmake"),
            expected);
}

// A long loop's requests are counted in series. These go up, down and nowhere, jump, change arrays
// and end unevenly, in warps of one lane to 32. The host counts each request by itself.
TEST(Coverage, AndCountersOfLongLoopsEqualABruteForceCount) {
  const Checked checked(R"(
    #include <algorithm>
    #include <set>
    #include <vector>
    struct Walk {
      int n, apart, step, period;
      __host__ __device__ int passes(int t) const { return 400 - t % 3 * 37; }
      __host__ __device__ int array(int pass) const { return pass > 300 ? pass % 2 : pass > 200; }
      __host__ __device__ int at(int t, int pass) const { return (99999 + t * apart + pass % period * step) % n; }
    };
    template <class T> struct Two { const T* of[2]; };
    template <class T> __global__ void k(const T* first, Two<T> arrays, Walk walk) {
      T sum = 0;
      for (int pass = 0; pass < walk.passes(threadIdx.x); ++pass) sum += arrays.of[walk.array(pass)][walk.at(threadIdx.x, pass)];
    }
    template <class T> void each(int n) {
      T* data[2];
      for (T*& it : data) cudaMalloc(&it, n * sizeof(T)), cudaMemset(it, 0, n * sizeof(T));
      unsigned seed = n;
      const auto pick = [&](std::vector<int> from) { return from[(seed = seed * 1664525 + 1013904223) / 65536 % from.size()]; };
      for (int threads : {1, 1, 1, 2, 2, 5, 9, 32, 45}) {
        const Walk walk{n, pick({0, 1, 1, -1, 3, 400}), pick({0, 1, -1, -7, threads, 33}), pick({3, 150, 1000})};
        k<<<1, threads>>>(data[0], Two<T>{{data[0], data[1]}}, walk);
        std::vector<int> touches(n);
        int requests = 0, sectors = 0, counts[3] = {};
        for (int warp = 0; warp < threads; warp += 32) {
          for (int pass = 0; pass < 400; ++pass) {
            std::set<size_t> met;
            for (int t = warp; t < std::min(warp + 32, threads); ++t) {
              if (pass >= walk.passes(t)) continue;
              met.insert(walk.at(t, pass) * sizeof(T) / 32);
              touches[walk.at(t, pass)] += walk.array(pass) == 0;
            }
            requests += !met.empty(), sectors += met.size();
          }
        }
        for (int count : touches) ++counts[std::min(count, 2)];
        printf("%d %d %d %d\n", requests, sectors, counts[1], counts[2]);
      }
      for (T* it : data) cudaFree(it);
    }
    int main() { for (int n : {500, 70001}) each<char>(n), each<float>(n), each<double>(n); }
  )");
  const std::string expected = checked.run({"GPULEARN_REPORT=r.json"}).output;
  ASSERT_EQ(lines_of(expected).size(), 54U) << expected;
  EXPECT_EQ(with_json(checked.folder / "r.json", R"cmake(
    foreach(number RANGE 53)
      string(JSON launch GET "${json}" launches ${number})
      string(JSON requests GET "${launch}" load_requests)
      string(JSON sectors GET "${launch}" load_sectors)
      string(JSON once GET "${launch}" buffers 0 read once)
      string(JSON repeated GET "${launch}" buffers 0 read repeated)
      message("${requests} ${sectors} ${once} ${repeated}")
    endforeach())cmake"),
            expected);
}

}  // namespace
