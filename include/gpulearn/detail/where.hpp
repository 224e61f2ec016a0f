// The caller's file and line, captured by default arguments instead of a macro.
#pragma once

#include <gpulearn/runtime.hpp>

namespace gpulearn::detail {

// As a last parameter, `Where where = {}` holds the place of the call.
struct Where {
  __host__ __device__ constexpr Where(const char* file_name = __builtin_FILE(),
                                      int line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}

  const char* file;
  int line;
};

}  // namespace gpulearn::detail
