// Reinterpreting a value's bytes, which C++17 has no function for.
#pragma once

#include <cstring>

namespace gpulearn::detail::sim {

// Copies as many bytes as both types have. The rest of the result is zero.
template <class To, class From>
To bits_as(const From& from) {
  To to{};
  std::memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

}  // namespace gpulearn::detail::sim
