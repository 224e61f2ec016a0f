// How a check says no. The checks keep to C strings, since a checked build compiles std::string
// slowly, and a student compiles them with every try.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <stdexcept>

namespace exercise {

// Whether this program was built with the checker, and so has findings and counters.
#ifdef GPULEARN_SIM_OBSERVED
inline constexpr bool checked = true;
#else
inline constexpr bool checked = false;
#endif

// Throws a message, made as by printf. Its last line should start with "help: ".
[[noreturn, gnu::format(printf, 1, 2)]] inline void fail(const char* format, ...) {
  char message[4096];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  throw std::runtime_error(message);
}

}  // namespace exercise
