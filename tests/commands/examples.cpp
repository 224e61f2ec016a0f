// The examples, run as a learner runs them.
#include "support/command.hpp"
#include "support/says.hpp"

namespace {

using testing::HasSubstr;

std::string path_of(const std::string& name) { return binary_dir / "examples" / name; }

std::string output_of(std::vector<std::string> command) {
  command[0] = path_of(command[0]);
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("result: right"));
  // Only mapping_2d's kernel that is wrong on purpose may draw a finding from the checker.
  const std::string before_summary =
      outcome.output.substr(0, outcome.output.find(": [duplicate-work]"));
  EXPECT_THAT(command[0] == path_of("mapping_2d") ? before_summary : outcome.output,
              testing::Not(HasSubstr(": [")));
  return outcome.output;
}

TEST(HelloWorld, ShowsEachThreadsSum) {
  EXPECT_THAT(output_of({"hello_world"}),
              Says("thread  0: 'H'  72 + 15 =  87 'W'", "'o' 111 - 11 = 100 'd'", "Hello World!"));
}

TEST(HelloWorld, FailsWithTooFewOrTooManyThreads) {
  const Outcome few = run({path_of("hello_world"), "4"});
  EXPECT_EQ(few.status, 1);
  EXPECT_THAT(few.output, HasSubstr("WRONG: 2 of 16"));
  const Outcome many = run({path_of("hello_world"), "17"});
  EXPECT_EQ(many.status, 1);
  EXPECT_THAT(many.output, Says("hello_world.cu:", "index 16"));
}

TEST(Saxpy, ListsEachThreadsElements) {
  EXPECT_THAT(output_of({"saxpy"}),
              Says("thread 0 takes {0, 3, 6, 9}", "{1, 4, 7}", "{2, 5, 8}", "{2, 5, 8, 11, 14}",
                   "the stride is 6", "block 1, thread 0 takes {3, 9}"));
  EXPECT_THAT(output_of({"saxpy", "elements=20", "2", "4"}),
              HasSubstr("block 1, thread 3 takes {7, 15}"));
  EXPECT_THAT(output_of({"saxpy", "0"}), HasSubstr("takes {}"));
}

TEST(Mapping2D, ShowsTheMistakesBesideTheRightMapping) {
  EXPECT_THAT(output_of({"mapping_2d"}),
              Says("written twice: {0, 1, 4, 5, 10, 11, 14, 15}",
                   "never written: {2, 3, 6, 7, 8, 9, 12, 13}", "2000 elements: 2000 touched once",
                   "1920 touched once, 0 more than once, 80 never", "{0, 1, 2, 3, 4, 5}",
                   "{0, 50, 100, 150, 200, 250}"));
  EXPECT_THAT(output_of({"mapping_2d", "7", "3", "2", "5"}),
              HasSubstr("grid (2, 2), block (2, 5)"));
}

TEST(ThreadsAndWaves, AnswersBothPuzzles) {
  EXPECT_THAT(output_of({"threads_and_waves"}),
              Says("elements 64 to 99", "the other 36", "40 blocks, 16 at a time, so 3 waves"));
}

TEST(VectorAdd, GivesThreeTimesAndNeverPassesACpuTimeOffAsAGpus) {
  const std::string output = output_of({"vector_add"});
  EXPECT_THAT(output, Says("24 spare threads", "CPU loop", "kernel", "end to end", "1000000 "));
  EXPECT_EQ(output.find("All three are CPU times") == std::string::npos, built_for_cuda);
  EXPECT_THAT(output_of({"vector_add", "129", "128"}), HasSubstr("127 spare threads"));
}

TEST(SumThreeWays, AllAgree) {
  const std::string output = output_of({"sum_three_ways", "100"});
  EXPECT_THAT(output, HasSubstr("by hand  42350"));
  EXPECT_THAT(output, HasSubstr(built_for_cuda ? "CUB      42350" : "not simulated"));
}

class Example : public testing::TestWithParam<std::string> {};

TEST_P(Example, AnswersABadArgumentWithAUsageLine) {
  for (const char* bad : {"ten", "-1", "1.5", "", "99999999999999999999"}) {
    const Outcome outcome = run({path_of(GetParam()), bad});
    EXPECT_EQ(outcome.status, 2) << bad;
    EXPECT_THAT(outcome.output, Says("must be a whole number", "usage: "));
  }
  EXPECT_EQ(run({path_of(GetParam()), "1", "1", "1", "1", "1"}).status, 2);
  EXPECT_EQ(run({path_of(GetParam()), "--help"}).status, 0);
}

TEST_P(Example, IsCleanUnderComputeSanitizer) {
  if (!built_for_cuda || compute_sanitizer.empty())
    GTEST_SKIP() << "needs compute-sanitizer and a GPU";
  for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
    std::vector<std::string> command = {compute_sanitizer,  "--tool", tool,
                                        "--error-exitcode", "9",      path_of(GetParam())};
    if (GetParam() == "vector_add" || GetParam() == "sum_three_ways")
      command.emplace_back("100001");
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << tool << "\n" << outcome.output;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Example,
                         testing::Values("hello_world", "saxpy", "mapping_2d", "threads_and_waves",
                                         "vector_add", "sum_three_ways"));

}  // namespace
