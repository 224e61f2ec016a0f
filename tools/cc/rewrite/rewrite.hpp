// Turns preprocessed CUDA into C++ for the simulator, line for line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpulearn::cc {

struct RewriteOptions {
  bool checked = false;
  bool relaxed_constexpr = false;  // nvcc's --expt-relaxed-constexpr.
  bool sees_headers = true;        // False for a file that has not been preprocessed.
  bool repeats_arguments = true;   // To find out how calls are written.
  bool is_whole_program = false;   // To nvcc, which it is without -rdc=true.
  bool optimises_fully = false;    // With -O3, at which a CPU loop uses vector instructions.
};

struct Rewritten {
  std::string text;
  std::string messages;  // As a compiler prints them.
  bool failed = false;
  std::string missing_header;      // If there is one, include it first and start again.
  bool repeats_arguments = false;  // A compiler would then repeat its errors about them too.
};

// Takes time linear in the source. Source without CUDA syntax comes out unchanged.
Rewritten rewrite(std::string_view source, const std::string& name, RewriteOptions options = {});

// If the header at this path belongs to something that is not simulated, the sentence that says so.
std::string refusal_for_header(std::string_view path);
// The same for a header that was not found. One that is found may be the program's own.
std::string refusal_for_missing_header(std::string_view path);

}  // namespace gpulearn::cc
