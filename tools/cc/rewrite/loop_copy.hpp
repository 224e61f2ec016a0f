// Writes the unchecked copy of one host loop, if the loop is simple: arithmetic on numbers and on
// elements of arrays.
#pragma once

#include <string>

#include "cc/rewrite/host_names.hpp"

namespace gpulearn::cc {

inline const std::string host_loops = " ::gpulearn::checker::host_loops::";

// Gives `test, copy, variables...` for run() in sim/host_loops.hpp, or "". The first two are
// generic lambdas. The test holds each of the loop's expressions in its return type, so the copy is
// compiled only if it has no error.
std::string loop_copy(const Tokens& tokens, HostNames& names, At keyword, At last,
                      bool optimises_fully);

}  // namespace gpulearn::cc
