// Rewrites `kernel<<<config>>>(arguments)` into a call of sim::chevrons.
#include "unit.hpp"

namespace gpulearn::cc {
namespace {

bool three(const Tokens& tokens, At at, std::string_view mark) {
  return tokens[at].is(mark) && tokens[at + 1].is(mark) && tokens[at + 2].is(mark);
}

// The `>>>` that closes a launch is the one in front of its arguments.
At find_closing(const Tokens& tokens, At opening) {
  for (At at = opening + 3; at < tokens.size(); at = tokens.after(at)) {
    if (three(tokens, at, ">") && tokens[at + 3].is("(")) return at;
    if (tokens[at].is(";") || tokens[at].closes() || opens_launch(tokens, at)) break;
  }
  return nowhere;
}

// The token in front of the template arguments that end at `at`, or nowhere.
At before_angles(const Tokens& tokens, At at) {
  int depth = 0;
  for (At steps = 0; at >= 0 && steps < longest_phrase; at = tokens.before(at), ++steps) {
    if (tokens[at].is(";") || tokens[at].opens()) break;
    if (tokens[at].is(">")) ++depth;
    if (tokens[at].is("<") && --depth == 0) return at - 1;
  }
  return nowhere;
}

bool is_name(const Token& token) {
  return token.is_word() &&
         !token.is_any({"else", "do", "return", "if", "for", "while", "switch", "constexpr"});
}

struct Callee {
  At start = nowhere;
  bool is_plain_name = true;  // Such as `lab::scale<float>`; not `kernels[i]` or `(*pointer)`.
};

// Walks back over the expression that ends at `last`.
Callee find_callee(const Tokens& tokens, At last) {
  Callee callee;
  for (At at = last; at >= 0 && last - at < longest_phrase;) {
    const Token& token = tokens[at];
    if (token.is(">")) {
      at = before_angles(tokens, at);
    } else if (token.is_any({")", "]"}) && token.partner != nowhere) {
      callee = {token.partner, false};
      at = token.partner - 1;
      if (!is_name(tokens[at]) && !tokens[at].is_any({"]", ">"})) break;
    } else if (is_name(token)) {
      callee.start = at--;
      if (tokens[at].is("template")) --at;
      if (!tokens[at].is_any({"::", ".", "->"})) break;
      callee.is_plain_name &= tokens[at].is("::");
      callee.start = at--;
      if (tokens[at + 1].is("::") && tokens[at].is(")")) break;  // As in `if (x) ::kernel`.
    } else {
      break;
    }
  }
  if (last - callee.start >= longest_phrase) callee.start = nowhere;
  return callee;
}

// NULL is an integer once it has passed through a template, as the arguments may.
void keep_null_a_pointer(Unit& unit, At parenthesis) {
  const Tokens& tokens = unit.tokens;
  for (At at = parenthesis + 1; at < tokens[parenthesis].partner; at = tokens.after(at)) {
    if (tokens[at].is_any({"__null", "NULL"}) && tokens[at - 1].is_any({"(", ","}) &&
        tokens[at + 1].is_any({")", ","})) {
      unit.replace(at, "nullptr");
    }
  }
}

void rewrite_launch(Unit& unit, At opening) {
  const At closing = find_closing(unit.tokens, opening);
  const Callee callee = find_callee(unit.tokens, opening - 1);
  if (closing == nowhere || callee.start == nowhere) {
    unit.error(opening, "this launch is not of the form kernel<<<blocks, threads>>>(arguments)");
    return;
  }
  const std::string name = unit.tokens.join(callee.start, opening);
  const std::string rest = ", " + string_literal(name) + "," + sim + "Config(";
  if (callee.is_plain_name) {
    // The first lambda finds the kernel's type, if it has just one. The second calls it by name,
    // which resolves overloads, deduces templates, fills in default arguments, and can inline.
    const std::string probe = "gpulearn_probe(" + name + ")";
    unit.insert_before(callee.start, sim + "chevrons([&](auto gpulearn_probe) -> decltype(" +
                                         probe + ") { return " + probe +
                                         "; }, [&](auto&... gpulearn_arguments) { ");
    unit.replace(opening, "(gpulearn_arguments...); }" + rest);
  } else {
    unit.insert_before(callee.start, sim + "chevrons(");
    unit.replace(opening, rest);
  }
  unit.replace(closing, "))");
  for (const At at : {opening + 1, opening + 2, closing + 1, closing + 2}) unit.replace(at, "");
  keep_null_a_pointer(unit, closing + 3);
}

}  // namespace

bool opens_launch(const Tokens& tokens, At at) {
  return three(tokens, at, "<") && !tokens[at - 1].is_any({"operator", "<"});
}

void rewrite_launches(Unit& unit) {
  for (At at = 0; at < unit.tokens.size(); ++at) {
    if (opens_launch(unit.tokens, at)) rewrite_launch(unit, at);
  }
}

}  // namespace gpulearn::cc
