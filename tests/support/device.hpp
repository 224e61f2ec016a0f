// Helpers for tests that run kernels.
#pragma once

#include <gpulearn/gpulearn.hpp>

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/says.hpp"

namespace gl = gpulearn;

inline const gl::Grid one_thread{gl::Blocks{1}, gl::Threads{1}};
[[maybe_unused]] static __global__ void nothing() {}

// What the Error says that `statement` throws.
#define MESSAGE_OF(...) message_of([&] { __VA_ARGS__; })

template <class Body>
std::string message_of(Body body) {
  try {
    body();
  } catch (const gl::Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline std::string line_here(int line = __builtin_LINE(), const char* file = __builtin_FILE()) {
  return std::string(file) + ":" + std::to_string(line) + ": error: ";
}

// A fault ends a process's use of the device, so `body` gets a process of its own. It must return,
// and all that it prints must match.
template <class Body>
void expect_output_alone(Body body, const testing::Matcher<const std::string&>& output) {
  testing::FLAGS_gtest_death_test_style = gl::simulated ? "fast" : "threadsafe";
  const auto run = [&] {
    std::fflush(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    body();
    std::fflush(stdout);
    std::_Exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), output);
}
