#include "rewrite.hpp"

#include <algorithm>
#include <utility>

#include "unit.hpp"

namespace gpulearn::cc {

void Unit::replace(At at, std::string text) {
  if (tokens[at].kind == Token::Kind::none) return;
  edits_.push_back({offset_of(at), tokens[at].text.size(), std::move(text)});
}

void Unit::insert_before(At at, std::string text) {
  if (tokens[at].kind == Token::Kind::none) return;
  edits_.push_back({offset_of(at), 0, std::move(text)});
}

void Unit::insert_after(At at, std::string text) {
  if (tokens[at].kind == Token::Kind::none) return;
  edits_.push_back({offset_of(at) + tokens[at].text.size(), 0, std::move(text)});
}

void Unit::report(int file, int line, bool is_error, const std::string& message) {
  reports_.emplace(file, line, is_error, message);
}

Rewritten Unit::finish() {
  Rewritten result;
  for (const auto& [file, line, is_error, message] : reports_) {
    result.failed |= is_error;
    result.messages += tokens.files()[file].name + ":" + std::to_string(line) +
                       (is_error ? ": error: " : ": warning: ") + message + "\n";
  }

  // At one place insertions come first, in the order made. Of two replacements the first counts.
  std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& a, const Edit& b) {
    return std::pair(a.offset, a.length) < std::pair(b.offset, b.length);
  });
  size_t copied = 0;
  for (const Edit& edit : edits_) {
    if (edit.offset < copied) continue;
    result.text += tokens.source().substr(copied, edit.offset - copied);
    result.text += edit.text;
    copied = edit.offset + edit.length;
  }
  result.text += tokens.source().substr(copied);
  return result;
}

Rewritten rewrite(std::string_view source, const std::string& name, RewriteOptions options) {
  Unit unit(source, name, options);
  refuse_unsupported(unit);
  enforce_nvcc_rules(unit);
  if (!options.checked) warn_of_lockstep(unit);  // The checker finds the race itself.
  // What follows a brace or a semicolon must be inserted before what precedes the next token.
  rewrite_variables(unit);
  rewrite_device_code(unit);
  if (options.checked) mark_loops(unit);
  rewrite_launches(unit);
  return unit.finish();
}

}  // namespace gpulearn::cc
