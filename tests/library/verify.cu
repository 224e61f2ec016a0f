#include "support/device.hpp"

#include <cmath>
#include <vector>

namespace {

using Floats = std::vector<float>;

TEST(Verify, CountsMismatchesAndNamesTheFirst) {
  std::vector<int> actual(100, 1);
  for (int i = 10; i < 100; i += 10) actual[i] = i;
  const gl::Verdict verdict = gl::verify(gl::to_device(actual), std::vector<int>(100, 1));
  EXPECT_FALSE(verdict);
  EXPECT_EQ(verdict.mismatches, 9);
  EXPECT_EQ(verdict.first[4].index, 50);
  EXPECT_THAT(verdict.to_string(), Says("9 of 100", "element 10 is 10, expected 1"));
}

TEST(Verify, FloatsHaveATolerance) {
  EXPECT_TRUE(gl::verify(Floats{1000.005F, 1e-7F}, std::vector<double>{1000, 0}));
  EXPECT_FALSE(gl::verify(Floats{1000.05F}, Floats{1000}));
  EXPECT_TRUE(gl::verify(Floats{1000.05F}, Floats{1000}, {1e-4, 0}));
  EXPECT_TRUE(gl::verify(Floats{0.5F}, Floats{0}, {0, 0.5}));
  EXPECT_FALSE(gl::verify(std::vector<double>{1 + 1e-9}, std::vector<double>{1}));
}

TEST(Verify, NanIsWrongUnlessAskedForAndInfinityMatchesOnlyItself) {
  EXPECT_FALSE(gl::verify(Floats{NAN}, Floats{1}, {1e9, 1e9, true}));
  EXPECT_FALSE(gl::verify(Floats{NAN}, Floats{NAN}));
  EXPECT_TRUE(gl::verify(Floats{NAN}, Floats{NAN}, {0, 0, true}));
  EXPECT_TRUE(gl::verify(Floats{INFINITY}, Floats{INFINITY}));
  EXPECT_FALSE(gl::verify(Floats{1}, Floats{INFINITY}));
}

TEST(Verify, IntegersAreExactInEveryBit) {
  EXPECT_FALSE(
      gl::verify(std::vector<long long>{(1LL << 60) + 1}, std::vector<long long>{1LL << 60}));
  EXPECT_FALSE(gl::verify(std::vector<int>{-1}, std::vector<unsigned>{0xffffffff}));
  EXPECT_TRUE(gl::verify(std::vector<bool>{true}, std::vector<bool>{true}));
}

TEST(Verify, SizesMustAgree) {
  EXPECT_TRUE(gl::verify(Floats{}, Floats{}));
  EXPECT_THAT(MESSAGE_OF(static_cast<void>(gl::verify(Floats(3), Floats(4)))),
              Says("3 elements", "with 4"));
}

}  // namespace
