// The checker writes its report when a program ends. So to read the report of one case, the program
// runs itself again, silently, on that case alone.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "failure.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS needs it.

namespace exercise {

inline constexpr const char* rerun_setting = "GPULEARN_DETAIL_EXERCISE_CASE";

// The number of the only case that this process should run, or -1 in the first run.
inline int case_to_rerun() {
  static const char* const setting = std::getenv(rerun_setting);
  return setting == nullptr ? -1 : std::atoi(setting);
}

inline bool run_self_silently() {
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO);
  char self[4096] = {};
  char* const arguments[] = {self, nullptr};
  pid_t child = 0;
  const bool started = readlink("/proc/self/exe", self, sizeof self - 1) > 0 &&
                       posix_spawn(&child, self, &silence, nullptr, arguments, environ) == 0;
  posix_spawn_file_actions_destroy(&silence);
  return started && waitpid(child, nullptr, 0) == child;
}

// The report of one case as a C string, in the format that docs/reports.md describes.
inline std::vector<char> report_of_case(int index) {
  const char* folder = std::getenv("TMPDIR");
  char path[4096];
  std::snprintf(path, sizeof path, "%s/exercise-XXXXXX.json", folder == nullptr ? "/tmp" : folder);
  const int file = mkstemps(path, sizeof ".json" - 1);
  if (file < 0) fail("cannot create %s\nhelp: set TMPDIR to a folder that you can write to", path);

  // This process has read its own settings already.
  char number[16];
  std::snprintf(number, sizeof number, "%d", index);
  setenv(rerun_setting, number, 1);
  setenv("GPULEARN_REPORT", path, 1);
  unsetenv("GPULEARN_IGNORE");
  unsetenv("GPULEARN_EXPLAIN");
  const bool ran = run_self_silently();

  const off_t size = lseek(file, 0, SEEK_END);
  std::vector<char> text(size + 1);
  const bool complete = ran && size > 0 && pread(file, text.data(), size, 0) == size;
  close(file);
  std::remove(path);
  if (!complete) {
    fail(
        "the program could not run itself again for the checker's report\n"
        "help: leave the program's file in place while it runs");
  }
  return text;
}

}  // namespace exercise
