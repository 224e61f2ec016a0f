// However a program ends, its findings are printed and its report is this run's.
#include <csignal>
#include <fstream>
#include <iterator>

#include "checker/checked.hpp"

namespace {

namespace fs = std::filesystem;

const char* const overrun = "lab.cu:9: error: [out-of-bounds] block 0, thread 30 wrote element 30";

// A shell ignores some signals in what it starts in the background, and a program inherits that.
Outcome end_by(const Checked& checked, const std::string& how, const std::string& report) {
  return run({"env", "-C", checked.folder / "", "--default-signal", "sh", "-c",
              "ulimit -c 0; exec " + lab_in_shell + " " + how},
             {"GPULEARN_REPORT=" + report});
}

std::string expect_reported(const Checked& checked, const std::string& how,
                            const testing::Matcher<int>& status) {
  SCOPED_TRACE(how);
  const std::string report = checked.folder.write("r.json", "stale");
  const Outcome outcome = end_by(checked, how, "r.json");
  EXPECT_THAT(outcome.status, status);
  if (how != "no-stderr") {
    // That ending is a mistake too: stack-overflow.
    const char* summary = how == "recurse" ? "2 errors and 0 warnings" : "1 error and 0 warnings";
    EXPECT_THAT(outcome.output, testing::AllOf(SaysOnce(overrun), Says(summary)));
  }
  EXPECT_THAT(read_file(report), testing::AllOf(Says("out-of-bounds"), testing::EndsWith("]}\n")));
  return outcome.output;
}

void expect_findings_after_every_ending(const Checked& checked) {
  for (const int signal : {SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1, SIGTRAP, SIGRTMIN + 1})
    expect_reported(checked, std::to_string(signal), 128 + signal);
  const std::pair<const char*, int> endings[] = {{"quick", 66},
                                                 {"quick-3", 3},
                                                 {"pipe", 128 + SIGPIPE},
                                                 {"pipe-at-exit", 128 + SIGPIPE},
                                                 {"no-stderr", 66},
                                                 {"full-pipe", 128 + SIGALRM},
                                                 {"recurse", 128 + SIGSEGV},
                                                 {"overrun", 128 + SIGABRT},
                                                 {"overrun-large", 128 + SIGSEGV}};
  for (const auto& [how, status] : endings) expect_reported(checked, how, status);
  // Whether the C library trips over the damage as the program exits depends on its version.
  expect_reported(checked, "overrun-unnoticed", testing::AnyOf(66, 128 + SIGSEGV, 128 + SIGABRT));
}

void expect_endless_kernels_named(const Checked& checked) {
  const std::pair<const char*, int> signals[] = {
      {"endless", SIGTERM}, {"endless-elsewhere", SIGINT}, {"endless-abort", SIGABRT}};
  for (const auto& [how, signal] : signals) {
    EXPECT_THAT(
        expect_reported(checked, how, 128 + signal),
        testing::AllOf(
            Says("lab.cu:11: note: kernel `endless` was still running here, in block 1, thread 3",
                 "lab.cu:21: note: it was launched here"),
            testing::Not(Says("too much memory"))));
  }
}

void expect_whole_reports_or_none(const Checked& checked) {
  const Folder& folder = checked.folder;
  std::ifstream held(folder.write("held.json", ""));
  end_by(checked, "quick", "held.json");
  EXPECT_THAT(std::string(std::istreambuf_iterator<char>(held), {}), Says("out-of-bounds"));

  const std::string report = folder.write("out/r.html", "stale");
  EXPECT_EQ(end_by(checked, std::to_string(SIGKILL), report).status, 128 + SIGKILL);
  EXPECT_TRUE(fs::is_empty(folder / "out"));

  folder.write("out/r.html", "stale");
  const Outcome full = end_by(checked, "full-disk", report);
  EXPECT_EQ(full.status, 66);
  EXPECT_THAT(full.output, Says(overrun, "cannot write"));
  EXPECT_TRUE(fs::is_empty(folder / "out"));

  folder.write("out/r.html", "stale");
  EXPECT_EQ(checked.run({"GPULEARN_REPORT=" + report, "GPULEARN_IGNORE=what"}).status, 2);
  EXPECT_TRUE(fs::is_empty(folder / "out"));
}

void expect_links_and_permissions_kept(const Checked& checked) {
  const Folder& folder = checked.folder;
  const std::string target = folder.write("kept/target", "stale");
  const fs::perms only_mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, only_mine);
  fs::create_symlink("target", folder / "kept/link.json");
  end_by(checked, "return", "kept/link.json");
  EXPECT_TRUE(fs::is_symlink(folder / "kept/link.json"));
  EXPECT_EQ(fs::status(target).permissions(), only_mine);
  EXPECT_EQ(json_value(target, "findings 0 kind"), "out-of-bounds");

  // Unless the tests run as root, the file can now be written but not replaced.
  fs::permissions(folder / "kept", fs::perms::owner_write, fs::perm_options::remove);
  end_by(checked, std::to_string(SIGKILL), "kept/link.json");
  EXPECT_TRUE(!fs::exists(target) || fs::is_empty(target));
  end_by(checked, "return", "kept/link.json");
  EXPECT_EQ(json_value(target, "findings 0 kind"), "out-of-bounds");
  fs::permissions(folder / "kept", fs::perms::owner_all);

  fs::create_symlink("/dev/stdout", folder / "stdout.json");
  EXPECT_THAT(end_by(checked, "return | cat", "stdout.json").output, Says("\"version\": 1"));
}

// One test, because each would build the program again.
TEST(Endings, LoseNoFindingAndLeaveNoStaleReport) {
  const Checked checked(program("endings.cu"));
  expect_findings_after_every_ending(checked);
  expect_endless_kernels_named(checked);
  expect_whole_reports_or_none(checked);
  expect_links_and_permissions_kept(checked);
}

// The kernel is never at one of its own instructions, and signals arrive during each other's work.
TEST(Endings, NameAKernelsLineAmongManySignals) {
  const Checked checked(R"(#include <csignal>
    #include <thread>
    #include <unistd.h>
    __global__ void asleep(int pipe_end) { for (close(pipe_end);;) usleep(100000); }
    int main() {
      int ends[2];
      pipe(ends);
      std::thread([&, kernels = pthread_self()] {
        for (read(ends[0], ends, 1);; usleep(1))
          pthread_kill(kernels, SIGINT), pthread_kill(kernels, SIGTERM);
      }).detach();
      asleep<<<1, 1>>>(ends[1]);
    })");
  const Outcome outcome = end_by(checked, "", "r.json");
  EXPECT_THAT(outcome.status, testing::AnyOf(128 + SIGINT, 128 + SIGTERM));
  EXPECT_THAT(outcome.output, Says("lab.cu:4: note: kernel `asleep` was still running here"));
}

// Block 1 gets a core of its own, and outlasts block 0. So the launching thread is only waiting.
TEST(Endings, NameAKernelThatRunsOnlyOnAnotherCore) {
  const Checked checked(R"(#include <csignal>
    #include <unistd.h>
    __device__ int turn;
    __global__ void last() {
      for (int mine = 1; mine <= 2; ++mine) {
        if (blockIdx.x == mine % 2) atomicExch(&turn, mine);
        while (atomicAdd(&turn, 0) < mine) {}
      }
      if (blockIdx.x == 1) for (usleep(50000), kill(getpid(), SIGTERM);;) usleep(1000);
    }
    int main() { last<<<2, 1>>>(); })");
  EXPECT_THAT(checked.run().output,
              Says("lab.cu:9: note: kernel `last` was still running here, in block 1"));
}

TEST(Endings, NameAKernelByItsLaunchIfItsLineIsUnknown) {
  const Folder other;
  const std::string kernel = other.write("kernel.cu", R"(#include <csignal>
    #include <unistd.h>
    __global__ void unchecked() { kill(getpid(), SIGTERM); for (;;) usleep(1000); })");
  ASSERT_EQ(run({cc, "--fast", "-c", kernel, "-o", other / "kernel.o"}).output, "");
  const Checked checked("__global__ void unchecked();\nint main() { unchecked<<<1, 1>>>(); }",
                        {other / "kernel.o"});
  EXPECT_THAT(checked.run().output,
              Says("lab.cu:2: note: kernel `unchecked` from here was still running"));
}

}  // namespace
