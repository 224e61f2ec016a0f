// Marks the loops of device code, so that the checker knows which pass each thread is in:
//
//     for (...) body      becomes      { Loop loop; for (...) { loop.pass(); body } }
#include <unordered_map>
#include <unordered_set>

#include "unit.hpp"

namespace gpulearn::cc {
namespace {

bool starts_control(const Token& token) {
  return token.is_word() && token.is_any({"for", "while", "do", "if", "switch"});
}

// Finds where a function's statements end. It works from the back, so that nesting costs nothing.
class Statements {
 public:
  Statements(const Tokens& tokens, const Function& function) : tokens_(tokens) {
    for (At at = function.end; at > function.body; --at) {
      if (starts_control(tokens[at])) ends_[at] = end_of_control(at);
    }
  }

  // The first token of what a `for`, `while`, `do`, `if` or `switch` controls.
  At body_of(At keyword) const {
    if (tokens_[keyword].is("do")) return keyword + 1;
    const At head = tokens_[keyword + 1].is("constexpr") ? keyword + 2 : keyword + 1;
    return tokens_[head].is("(") ? tokens_.after(head) : nowhere;
  }

  // The last token of the statement that starts here, or nowhere if that is unclear.
  At end_of(At at) const {
    if (tokens_[at].is("[") && tokens_[at + 1].is("[")) at = tokens_.after(at);
    if (tokens_[at].is("{")) return tokens_[at].partner;
    if (const auto known = ends_.find(at); known != ends_.end()) return known->second;
    for (; at != nowhere && at < tokens_.size(); at = tokens_.after(at)) {
      const Token& token = tokens_[at];
      if (token.is(";")) return at;
      if (token.closes() || starts_control(token) || token.is_any({"try", "else"})) break;
    }
    return nowhere;
  }

  bool closes_a_do(At keyword) const { return tails_.count(keyword) != 0; }

 private:
  At end_of_control(At keyword) {
    const At end = end_of(body_of(keyword));
    if (end == nowhere) return nowhere;
    if (tokens_[keyword].is("if") && tokens_[end + 1].is("else")) return end_of(end + 2);
    if (!tokens_[keyword].is("do")) return end;
    tails_.insert(end + 1);
    return tokens_[end + 1].is("while") ? end_of(end + 1) : nowhere;
  }

  const Tokens& tokens_;
  std::unordered_map<At, At> ends_;
  std::unordered_set<At> tails_;
};

// Nothing may jump past a Loop's constructor, and a constant expression cannot hold one.
bool can_mark(const Tokens& tokens, const Function& function) {
  std::vector<At> braces;
  bool has_constexpr = false;
  bool has_lambda = false;
  for (At at = function.start; at < function.end; ++at) {
    const Token& token = tokens[at];
    if (token.is("{")) braces.push_back(at);
    if (token.is("}") && !braces.empty()) braces.pop_back();
    const bool stray_label =
        token.is_any({"case", "default"}) &&
        (braces.empty() || !tokens[tokens.before(braces.back() - 1)].is("switch"));
    has_constexpr |= token.is_any({"constexpr", "consteval", "static_assert"});
    has_lambda |= token.is("[") && tokens[at - 1].is_any({"=", "("});
    if (stray_label || token.is("goto") || (has_constexpr && (has_lambda || at < function.body)))
      return false;
  }
  return true;
}

}  // namespace

void mark_loops(Unit& unit) {
  const Tokens& tokens = unit.tokens;
  for (const Function& function : unit.outline.functions()) {
    if (function.body == nowhere || !tokens.by_user(function.body) || !can_mark(tokens, function))
      continue;
    const Statements statements(tokens, function);
    for (At at = function.body; at < function.end; ++at) {
      if (!tokens[at].is_any({"for", "while", "do"}) || !unit.outline.device_may_run(at) ||
          statements.closes_a_do(at) || statements.end_of(at) == nowhere)
        continue;
      const At body = statements.body_of(at);
      const std::string loop = unit.fresh_name();
      // Behind the token before, so that a `#pragma unroll` stays next to its loop.
      unit.insert_after(at - 1, " { const ::gpulearn::checker::record::Loop " + loop + "; ");
      unit.insert_after(body - 1, " { " + loop + ".pass(); ");
      unit.insert_after(statements.end_of(body), " }");
      unit.insert_after(statements.end_of(at), " }");
    }
  }
}

}  // namespace gpulearn::cc
