#include "cc/driver/pruning.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "cc/driver/declarations.hpp"

namespace gpulearn::cc {
namespace {

// The tokens from `first` to just before `last`.
struct Stretch {
  At first, last;
};

// What gpulearn-cc puts in front of a .cu file, or what <cuda_runtime.h> brings into another. All
// else that the program includes stays whole. Its macros may break those headers, as with nvcc.
Stretch built_in_part(const Tokens& tokens) {
  const auto& files = tokens.files();
  const auto file_named = [&](const char* name) {
    const auto found = std::find_if(files.begin(), files.end(), [=](const SourceFile& file) {
      return file.system && file.name.find(name) != std::string::npos;
    });
    return found - files.begin();
  };
  const bool is_rewritten = tokens.includes("gpulearn/sim/rewritten.hpp");
  const At last_file =
      file_named(is_rewritten ? "gpulearn/sim/rewritten.hpp" : "gpulearn/sim/api/graphs.hpp");
  Stretch part{0, tokens.size()};
  while (part.last > 0 && tokens[part.last - 1].file != last_file) --part.last;
  // Files are numbered as they are first entered.
  const At first_file = is_rewritten ? 0 : file_named("gpulearn/sim/cuda_runtime.hpp");
  while (part.first < part.last && tokens[part.first].file < first_file) ++part.first;
  return part;
}

// In it, or just in front of it.
bool has_pragma(const Tokens& tokens, const Declaration& declaration) {
  const char* begin =
      declaration.first > 0 ? tokens[declaration.first - 1].text.data() : tokens.source().data();
  const std::string_view text(begin, tokens[declaration.last - 1].text.data() - begin);
  return text.find("#pragma") != std::string_view::npos;
}

// By an attribute, or by a pragma that must keep its place.
bool is_wanted_anyway(const Tokens& tokens, const Declaration& declaration) {
  for (At at = declaration.first; at < declaration.last; ++at) {
    if (tokens[at].is_word() && tokens[at].is_any({"used", "constructor", "destructor"}))
      return true;
  }
  return has_pragma(tokens, declaration);
}

// The declarations of one name stay or go together, so a call has all its overloads or none.
class Pruner {
 public:
  explicit Pruner(const Tokens& tokens) : tokens_(tokens) {
    const auto [begin, end] = built_in_part(tokens);
    unread_.push_back({0, begin, {}});
    for (At at = begin; at < tokens.size();) {
      const Declaration next =
          at < end ? declaration_at(tokens, at) : Declaration{at, tokens.size(), {}};
      const bool may_go = !next.name.empty() && next.last <= end && !is_wanted_anyway(tokens, next);
      (may_go ? unused_[next.name] : unread_).push_back(next);
      at = next.last;
    }
  }

  void keep_what_is_used() {
    // A compiler uses these unasked: for loops, bindings and braces, and in place of other calls.
    for (const char* name : {"begin", "end", "get", "tuple_size", "tuple_element",
                             "initializer_list", "putchar", "stpcpy"})
      keep(name);
    while (!unread_.empty()) {
      const Declaration kept = unread_.back();
      unread_.pop_back();
      for (At at = kept.first; at < kept.last; ++at) {
        if (tokens_[at].is_word()) keep(tokens_[at].text);
      }
    }
  }

  // Lines and columns stay as they are.
  std::string without_the_rest() const {
    std::string text(tokens_.source());
    for (const auto& [name, declarations] : unused_) {
      for (const Declaration& declaration : declarations) {
        for (At at = declaration.first; at < declaration.last; ++at) {
          const std::string_view token = tokens_[at].text;
          std::fill_n(&text[token.data() - tokens_.source().data()], token.size(), ' ');
        }
      }
    }
    return text;
  }

 private:
  void keep(std::string_view name) {
    // __builtin_sin takes its attributes from the declaration of sin.
    constexpr std::string_view builtin = "__builtin_";
    if (name.substr(0, builtin.size()) == builtin) keep(name.substr(builtin.size()));
    const auto found = unused_.find(name);
    if (found == unused_.end()) return;
    unread_.insert(unread_.end(), found->second.begin(), found->second.end());
    unused_.erase(found);
  }

  const Tokens& tokens_;
  std::unordered_map<std::string_view, std::vector<Declaration>> unused_;
  std::vector<Declaration> unread_;  // They stay, and so must all that they name.
};

}  // namespace

std::string pruned(const std::string& source) {
  const Tokens tokens(source, "");
  Pruner pruner(tokens);
  pruner.keep_what_is_used();
  return pruner.without_the_rest();
}

}  // namespace gpulearn::cc
