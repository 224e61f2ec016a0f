// Most of a small program's compile time goes on the headers that gpulearn-cc puts in front of it:
// all of CUDA's functions, and <math.h>. A program uses few of them.
#pragma once

#include <string>

namespace gpulearn::cc {

// Gives the preprocessed file with spaces in place of each declaration of those headers whose name
// nothing else spells. If that compiles, it is the same program. If not, its errors are not fit to
// show, because the compiler cannot suggest a name that it has not seen.
std::string pruned(const std::string& source);

}  // namespace gpulearn::cc
