// Which host loops get an unchecked copy. Types are left to the compiler, so none is tested here.
#include "cc/rewrite/rewrite.hpp"
#include "support/says.hpp"

namespace {

std::string checked(const std::string& source) {
  return gpulearn::cc::rewrite(source, "lab.cu", {true, false}).text;
}

int copies_in(const std::string& source) {
  const std::string text = checked(source);
  int count = 0;
  for (size_t at = 0; (at = text.find("host_loops::run<", at)) != std::string::npos; ++at) ++count;
  return count;
}

std::string in_function(const std::string& statements) {
  return "__managed__ int shared; const int side = 4; float grid[side][side]; typedef float real;\n"
         "float twice(float x);\nvoid f(float* a, int n) {\n" +
         statements + "\n}";
}

TEST(HostLoops, TheCopyIsOptimisedAsAFastBuildWouldBe) {
  const std::string source = in_function("for (int i = 0; i < n; ++i) a[i] = 0;");
  EXPECT_THAT(checked(source), testing::HasSubstr("optimize(\"O2\""));
  gpulearn::cc::RewriteOptions how{true};
  how.optimises_fully = true;
  EXPECT_THAT(gpulearn::cc::rewrite(source, "lab.cu", how).text,
              testing::HasSubstr("optimize(\"O3\""));
}

TEST(HostLoops, ASimpleNestIsCopiedOnce) {
  for (const char* statements : {
           "for (int i = 0; i < n; ++i) a[i] = rand() / (float)n;",
           "int y, x; for (y = 0; y < side; y++) for (x = 0; x < side; x++) grid[y][x] = y ^ x;",
           "std::vector<int> v(n); for (auto& x : v) x = n > 1 ? 1 : -1;",
           "for (size_t i = 0; i < n; i += 2) { real x = a[i]; if (fabs(x) > 1e-3) break; }",
           "time([&] { for (int i = 0; i < n; ++i) if (a[i] != 0) printf(\"%d\", i); });",
           "for (int r = 0; r < 2; ++r) { twice(1); for (int i = 0; i < n; ++i) a[i] = r; }",
       }) {
    EXPECT_EQ(copies_in(in_function(statements)), 1) << statements;
  }
}

TEST(HostLoops, ADoubtfulBodyIsLeftAlone) {
  for (const std::string body :
       {"a[i] = twice(1);", "*a = 1;", "a[i] = shared;", "return;", "{ static int x = 1; }",
        "{ again: a[i] = 1; }", "a[i] = undeclared;", "{ a[i] = 1 }", "a[i] = 1f;",
        "a[i] = sqrt(1, 2);", "{ uint x = 1; }", "(n) = 1;", "a++[i] = 1;", "a[i] = 1_km;",
        "printf(\"%d\", i);", "{ float& x = a[i]; }", "{ int i = 1; }", "a[i] = side++;", ";"}) {
    EXPECT_EQ(copies_in(in_function("for (int i = 0; i < n; ++i) " + body)), 0) << body;
  }
}

TEST(HostLoops, DoubtfulSurroundingsAreLeftAlone) {
  const std::string loop = "for (int i = 0; i < 4; ++i) b[i] = 1;";
  ASSERT_EQ(copies_in(in_function("float b[side];" + loop)), 1);
  for (const std::string& source : {
           in_function("float b[n];" + loop),
           in_function("float c[n]; auto& b = c;" + loop),
           in_function("{ float b[4]; }" + loop),
           in_function("float* b;" + loop),
           in_function("float b[4]; { auto [b, c] = g();" + loop + "}"),
           in_function("float b[4];\n#pragma omp parallel for\n" + loop),
           in_function("float b[4]; time([] {" + loop + "});"),
           "# 1 \"lab.hpp\"\ninline void f(float* b) {" + loop + "g([] {}); }",
           "constexpr void f(float* b) {" + loop + "}",
           "__host__ __device__ void f(float* b) {" + loop + "}",
           "void f() {" + loop + "} float b[4];",
           "float b[4]; void Shape::f() {" + loop + "}",
       }) {
    EXPECT_EQ(copies_in(source), 0) << source;
  }
}

TEST(HostLoops, TheLoopKeepsItsLineAndColumn) {
  const std::string loop = "for (int i = 0; i < n; ++i)\n a[i] = 1;";
  EXPECT_THAT(checked(in_function("g(); " + loop)),
              testing::HasSubstr("\n# 4 \"lab.cu\"\n     " + loop + "\n"));
}

}  // namespace
