// Gives each simple host loop a copy that is optimised and not checked:
//
//     for (...) body      becomes      if (!run(test, copy, variables...)) for (...) body
#include <algorithm>

#include "cc/rewrite/loop_copy.hpp"
#include "cc/rewrite/statements.hpp"
#include "cc/rewrite/unit.hpp"

namespace gpulearn::cc {
namespace {

// `code` on a line of its own in a system header, where it causes no warnings. What follows it
// stays at `resumes`, in the line of `token`.
std::string aside(const Tokens& tokens, const Token& token, const char* resumes,
                  const std::string& code) {
  const std::string marker =
      "\n# " + std::to_string(token.line) + " " + string_literal(tokens.files()[token.file].name);
  const char* line = resumes;
  while (line > tokens.source().data() && line[-1] != '\n' && resumes - line < longest_phrase)
    --line;
  return marker + " 3\n" + code + marker + "\n" + std::string(resumes - line, ' ');
}

void add_copy(Unit& unit, At keyword, At last, const std::string& arguments, bool has_vector) {
  const Tokens& tokens = unit.tokens;
  const std::string library =
      host_loops + "Library<" + (has_vector ? " ::std::vector" : host_loops + "NoVector") + ">";
  unit.insert_before(keyword, aside(tokens, tokens[keyword], tokens[keyword].text.data(),
                                    "{ if (__builtin_is_constant_evaluated() || !" + host_loops +
                                        "run<" + library + ">(" + arguments + ")) {"));
  unit.insert_after(last, aside(tokens, tokens[last], &tokens[last].text.back() + 1, "}}"));
}

bool opens_lambda(const Tokens& tokens, At at) {
  const Token& previous = tokens[at - 1];
  const bool follows_operand =
      previous.is_any({")", "]"}) || (previous.is_word() && !previous.is("return"));
  return tokens[at].is("[") && !tokens[at + 1].is("[") && !previous.is("[") && !follows_operand;
}

bool is_plain(const Tokens& tokens, const Function& function) {
  for (At at = function.body; at < function.end; ++at) {
    const Token& token = tokens[at];
    // These declare names that HostNames does not see, or that a lambda cannot capture.
    if (token.is("union") || (token.is("[") && tokens[at - 1].is_any({"auto", "&"}))) return false;
    // A linker knows lambdas by their numbers, which must be the same wherever a header is used.
    if (token.file != 0 && opens_lambda(tokens, at)) return false;
  }
  // A pragma may belong to a loop, or to its variables.
  const char* first = tokens[function.body].text.data();
  const std::string_view text(first, tokens[function.end].text.data() - first);
  return text.find("#pragma") == std::string_view::npos;
}

// The end of a local class, or of a lambda that does not capture everything. Otherwise `at`.
At skip_closed_scope(const Tokens& tokens, At at) {
  const bool captures_all = tokens[at + 1].is_any({"&", "="}) && tokens[at + 2].is("]");
  if (opens_lambda(tokens, at) ? captures_all : !tokens[at].is_any({"struct", "class"})) return at;
  for (At brace = at; brace - at < longest_phrase; brace = tokens.after(brace)) {
    if (tokens[brace].is("{")) return std::max(at, tokens[brace].partner);
    if (tokens[brace].is(";") || tokens[brace].closes()) break;
  }
  return at;
}

void copy_loops_in(Unit& unit, const Function& function, HostNames& names, At vector_class) {
  const Tokens& tokens = unit.tokens;
  const Statements statements(tokens, function.body, function.end);
  struct Scope {
    At close;
    At end;  // Of the names that are declared in it, or nowhere if none can be.
    HostNames::Place place;
  };
  std::vector<Scope> scopes{{function.end, nowhere, {}}};
  At copied = nowhere;
  names.enter(function);
  for (At at = function.name; at < function.end; at = skip_closed_scope(tokens, at) + 1) {
    const Token& token = tokens[at];
    while (scopes.back().close <= at) scopes.pop_back();
    if (token.is("{") && token.partner != nowhere) {
      scopes.push_back({token.partner, token.partner, HostNames::Place::local});
    } else if (token.is("(") && token.partner != nowhere) {
      const At brace = at < function.body ? function.body : token.partner + 1;
      if (tokens[at - 1].is("for")) {
        scopes.push_back({token.partner, statements.end_of(at - 1), HostNames::Place::local});
      } else {
        const bool has_parameters = at < function.body || tokens[at - 1].is("]");
        const At end = has_parameters && tokens[brace].is("{") ? tokens[brace].partner : nowhere;
        scopes.push_back({token.partner, end, HostNames::Place::parameter});
      }
    }
    const Scope& scope = scopes.back();
    const bool in_list = scope.place == HostNames::Place::parameter;
    const bool in_for = tokens[scope.close].is(")") && !in_list;
    if (scope.end != nowhere && (token.is_any({"(", "{"}) ||
                                 (in_list ? token.is(",") : !in_for && token.is_any({";", "}"}))))
      names.read_declaration(at + 1, scope.end, scope.place);
    if (token.is_word()) names.mention(at);

    if (!token.is("for") || at < copied || unit.outline.runs_at(at) != on_host) continue;
    const At last = statements.end_of(at);
    if (last == nowhere || last - at > longest_phrase || !tokens.by_user(at) ||
        !tokens.by_user(last))
      continue;
    const std::string arguments = loop_copy(tokens, names, at, last, unit.options.optimises_fully);
    if (arguments.empty()) continue;
    add_copy(unit, at, last, arguments, vector_class < at);
    copied = last;
  }
}

}  // namespace

void copy_host_loops(Unit& unit) {
  const Tokens& tokens = unit.tokens;
  At vector_class = 0;
  while (vector_class < tokens.size() &&
         !(tokens[vector_class].is("_Vector_base") && !tokens.by_user(vector_class)))
    ++vector_class;
  HostNames names(tokens, unit.outline);
  for (const Function& function : unit.outline.functions()) {
    if (function.body != nowhere && function.runs == on_host && is_plain(tokens, function))
      copy_loops_in(unit, function, names, vector_class);
  }
}

}  // namespace gpulearn::cc
