#include "cc/rewrite/loop_copy.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <map>

#include "cc/rewrite/unit.hpp"

namespace gpulearn::cc {
namespace {

using NameKind = HostNames::Kind;

const std::string library_type = "decltype(gpulearn_library)";

// g++ needs each pass that the checker's flags turn off. The last three keep the results of the
// checked loop: nothing is fused, and nothing is concluded from overflow or from types.
std::string unchecked(bool optimises_fully) {
  return R"( __attribute__((noinline, no_sanitize("thread", "bounds", "alignment",)"
         R"( "shift-exponent", "float-cast-overflow"), optimize()" +
         std::string(optimises_fully ? R"("O3",)" : R"("O2",)") +
         R"( "tree-fre", "tree-dse", "tree-dominator-opts", "tree-loop-im", "tree-dce", "tree-sink",)"
         R"( "tree-loop-optimize", "tree-sra", "fp-contract=off", "wrapv", "no-strict-aliasing"))))";
}

std::string if_number(const std::string& type) {
  return host_loops + "Number<" + library_type + ", " + type + ">";
}

bool is_whole_number(const std::string& text) {
  char* suffix = nullptr;
  const bool fits = std::strtoull(text.c_str(), &suffix, 0) != ULLONG_MAX;
  return fits &&
         Token{suffix}.is_any({"", "u", "U", "l", "L", "ul", "UL", "ll", "LL", "ull", "ULL"});
}

bool is_fraction(const std::string& text) {
  char* suffix = nullptr;
  return std::isfinite(std::strtod(text.c_str(), &suffix)) &&
         text.find_first_of(".eE") != std::string::npos &&
         Token{suffix}.is_any({"", "f", "F", "L"});
}

// For a function of the C library that uses no memory of the program. Otherwise -1.
int arguments_of(Token name, bool in_std) {
  if (name.is("rand")) return 0;
  if (name.is_any({"abs", "exit"})) return 1;
  if (name.is_any({"min", "max"})) return 2;
  if (!in_std && name.text.back() == 'f') name.text.remove_suffix(1);
  if (name.is_any({"fabs", "sqrt", "exp", "log", "log2", "sin", "cos", "tan", "tanh", "floor",
                   "ceil", "round"}))
    return 1;
  return name.is_any({"pow", "fmin", "fmax", "fmod", "atan2"}) ? 2 : -1;
}

// Parses one loop, and writes its test and its copy. Each `bool` function moves past what it is
// named after, or gives false if that is not simple.
class LoopCopy {
 public:
  LoopCopy(const Tokens& tokens, HostNames& names, At keyword)
      : tokens_(tokens), names_(names), first_(keyword), at_(keyword) {}

  // The arguments for run(), or "".
  std::string arguments(At last, bool optimises_fully) {
    if (!statement() || at_ != last + 1) return "";
    std::string parameters = "(auto gpulearn_library";
    std::string types, before, after, variables;
    for (const auto& [text, use] : outer_) {
      const std::string name(text);
      const std::string original = "gpulearn_outer_" + name;
      const std::string copy = " gpulearn_copy_" + name + " = ";
      if (use.rank == 0) types += if_number("decltype(" + name + ")") + "(), ";
      if (use.is_constant) {  // To take its address would hide its value from the optimiser.
        before += if_number("decltype(" + name + ")") + copy + name + "; ";
        continue;
      }
      parameters += ", auto& " + original;
      variables += use.is_parameter
                       ? ", (" + host_loops + "Parameter<decltype(" + name + ")>)" + name
                       : ", " + name;
      if (use.rank == 0) {
        before += "auto" + copy + original + "; ";
        if (use.is_assigned) after += original + " = gpulearn_copy_" + name + "; ";
        continue;
      }
      types += host_loops + "Indexed<" + library_type + ", decltype(" + original + "), " +
               std::to_string(use.rank) + ">(), ";
      before += "auto*" + copy + host_loops + "elements(gpulearn_library, " + original + "); ";
      if (use.needs_size)
        before += "auto gpulearn_size_" + name + " =" + host_loops + "size_of(" + original + "); ";
    }
    if (exits_ && !after.empty()) return "";
    return "[]" + parameters + ") -> decltype(" + types + tests_ + "void()) {}, [&]" + parameters +
           ")" + unchecked(optimises_fully) + " -> void { " + before +
           spell(first_, at_, &Spelling::copy) + after + "}" + variables;
  }

 private:
  // A variable that is declared outside the loop.
  struct Use {
    int rank = 0;  // The number of its subscripts.
    bool is_constant = false;
    bool is_parameter = false;
    bool is_assigned = false;
    bool needs_size = false;
  };
  struct Local {
    std::string_view name;
    std::string type;
  };
  struct Spelling {
    std::string test;
    std::string copy;
    At end;  // It replaces the tokens before this one.
  };

  const Token& next() const { return tokens_[at_]; }

  // Whether `text` is written at a token. An operator is several tokens with no space between.
  bool reads(At at, std::string_view text) const {
    if (tokens_[at].kind != Token::Kind::mark) return tokens_[at].is(text);
    const size_t offset = tokens_[at].text.data() - tokens_.source().data();
    return tokens_[at].text.size() == 1 && tokens_.source().substr(offset, text.size()) == text;
  }
  bool take(std::string_view text) {
    if (!reads(at_, text)) return false;
    at_ += next().is_word() ? 1 : static_cast<At>(text.size());
    return true;
  }
  bool take_any(std::initializer_list<std::string_view> texts) {
    return std::any_of(texts.begin(), texts.end(), [&](auto text) { return take(text); });
  }
  bool take_assignment() {
    return !reads(at_, "==") &&
           take_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
  }
  bool take_step() { return take_any({"++", "--"}); }

  void respell(At first, const std::string& test, const std::string& copy) {
    spellings_[first] = {test, copy, at_};
  }
  std::string spell(At first, At last, std::string Spelling::*which) const {
    std::string text;
    for (At at = first; at < last;) {
      const auto changed = spellings_.lower_bound(at);
      const At plain = changed == spellings_.end() ? last : std::min(changed->first, last);
      text += tokens_.join(at, plain) + " ";
      if (plain == last) break;
      text += changed->second.*which + " ";
      at = changed->second.end;
    }
    return text;
  }

  // ---- Statements

  bool statement() {
    if (take("for")) return scoped([&] { return take("(") && for_head() && body(); });
    if (take("while")) return condition() && body();
    if (take("if")) {
      ++branches_;
      const bool simple = condition() && body() && (!take("else") || body());
      --branches_;
      return simple;
    }
    if (take_any({"break", "continue"})) return take(";");
    if (next().is("{")) return scoped([&] { return block(); });
    return declaration_or_expression() && take(";");
  }

  template <class Parse>
  bool scoped(Parse parse) {
    const size_t known = locals_.size();
    const bool simple = parse();
    locals_.resize(known);
    return simple;
  }
  bool body() {
    return scoped([&] { return statement(); });
  }
  bool block() {
    for (++at_; !take("}");) {
      if (!take(";") && !statement()) return false;
    }
    return true;
  }
  bool condition() { return take("(") && tested(true) && take(")"); }

  bool for_head() {
    const At close = tokens_[at_ - 1].partner;
    if (tokens_[close - 2].is(":") && !tokens_[close - 1].is(";")) {
      const At start = at_;
      if (range(close - 1)) return take(")");
      if (at_ != start) return false;
    }
    if (!(next().is(";") || declaration_or_expression()) || !take(";")) return false;
    // After `for (...; true; ...)` a compiler expects no return, but after its copy it would.
    return !tokens_[at_ + 1].is(";") && tested(true) && take(";") && tested(true) && take(")");
  }

  // `float& x : values`
  bool range(At array) {
    const At start = at_;
    const std::string name(tokens_[array].text);
    const std::string original = "gpulearn_outer_" + name;
    std::string held = take("const") ? "const " : "";
    const std::string element =
        host_loops + "Element<" + library_type + ", decltype(" + original + ")>";
    const std::string written = take("auto") ? element : type();
    held = if_number(held + written);
    respell(start, held, held);
    if (take("&"))
      tests_ += "void(static_cast<" + held + "&>(" + host_loops + "local<" + element + ">())), ";
    if (written.empty() || at_ != array - 2 || tokens_[at_].text == name || !declare(held) ||
        !take(":") || find_local(array) != nullptr)
      return false;
    Use* use = use_outer(at_++, 1);
    if (use == nullptr) return false;
    use->needs_size = true;
    tests_ += "void(" + host_loops + "size_of(" + original + ")), ";
    respell(array, "",
            host_loops + "Range<" + element + ">{gpulearn_copy_" + name + ", gpulearn_size_" +
                name + "}");
    return true;
  }

  bool declaration_or_expression() {
    const At start = at_;
    const std::string written = type();
    if (written.empty() || !next().is_word()) {
      at_ = start;
      return tested(true);
    }
    const std::string held = if_number(written);
    respell(start, held, held);
    do {
      if (!declare(held) || (take("=") ? !tested(false) : tokens_[start].is("const"))) return false;
    } while (take(","));
    return true;
  }

  bool declare(const std::string& type) {
    if (!next().is_word() || is_keyword(next()) || find_local(at_) != nullptr) return false;
    tests_ += type + "(), ";
    locals_.push_back({tokens_[at_++].text, type});
    return true;
  }

  // Gives "" unless a type is written here, and is surely declared.
  std::string type() {
    const At start = at_;
    take("const");
    const At name = at_;
    if (next().is_any({"gl", "gpulearn"}) && tokens_[at_ + 2].is("Index")) {
      at_ += 3;
    } else if (const At last = next().is("std") && tokens_[at_ + 1].is("::") ? at_ + 2 : at_;
               tokens_[last].is_any({"size_t", "ptrdiff_t", "int8_t", "int16_t", "int32_t",
                                     "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"})) {
      at_ = last + 1;
    } else if (names_.kind_of(at_) == NameKind::type && find_local(at_) == nullptr) {
      ++at_;
    } else {
      take_any({"unsigned", "signed"});
      if (take("long")) take("long");
      if (at_ == name) take_any({"float", "double", "bool"});
      if (!tokens_[at_ - 1].is_any({"float", "double", "bool"})) take_any({"int", "short", "char"});
    }
    if (at_ == name) at_ = start;
    return tokens_.join(start, at_);
  }

  // ---- Expressions

  bool tested(bool may_have_commas) {
    const At start = at_;
    if (!(may_have_commas ? expressions() : expression())) return false;
    tests_ += "void((" + spell(start, at_, &Spelling::test) + ")), ";
    return true;
  }

  bool expressions() {
    while (expression()) {
      if (!take(",")) return true;
    }
    return false;
  }

  // Precedence does not matter here.
  bool expression() {
    for (bool assigns = false; operand(assigns);) {
      if (assigns) continue;
      if (take_assignment() || take_step()) return false;
      if (take("?")) {
        if (!expressions() || !take(":")) return false;
      } else if (!take_any({"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "+", "-", "*", "/", "%",
                            "&", "|", "^", "<", ">"})) {
        return true;
      }
    }
    return false;
  }

  // `assigns` is set if an assignment's operator has been taken too.
  bool operand(bool& assigns) {
    assigns = false;
    if (take_step()) return variable(true, assigns);
    if (take_any({"+", "-", "!", "~"}) || cast_in("(", ")")) return operand(assigns);
    if (take("(")) return expressions() && take(")");
    if (take("static_cast")) return cast_in("<", ">") && parenthesised();
    if (cast_in("", "")) return parenthesised();
    if (next().kind == Token::Kind::number) return number();
    if (take_any({"true", "false"})) return true;
    if (next().kind == Token::Kind::literal)
      return next().starts_with("'") && tokens_[at_++].text.size() == 3;
    return tokens_[at_ + 1].is_any({"(", "::"}) ? call() : variable(false, assigns);
  }

  bool parenthesised() { return take("(") && expression() && take(")"); }

  bool cast_in(std::string_view open, std::string_view close) {
    const At start = at_;
    if (open.empty() || take(open)) {
      const At first = at_;
      if (const std::string to = type(); !to.empty() && (close.empty() || next().is(close))) {
        respell(first, if_number(to), if_number(to));
        return close.empty() || take(close);
      }
    }
    at_ = start;
    return false;
  }

  // The test hides only errors that depend on a type, which that in `rand() % 10.0` would not.
  bool number() {
    const std::string text(tokens_[at_++].text);
    const bool is_whole = is_whole_number(text);
    if (!is_whole || calls_ > 0) {
      const std::string typed = if_number("decltype(" + text + ")") + "(" + text + ")";
      respell(at_ - 1, typed, typed);
    }
    return is_whole || is_fraction(text);
  }

  bool call() {
    const At start = at_;
    const bool in_std = next().is("std") && tokens_[at_ + 1].is("::");
    if (in_std) at_ += 2;
    const Token& name = next();
    if (!name.is_word() || find_local(at_) != nullptr || names_.kind_of(at_++) != NameKind::unknown)
      return false;
    if (name.is("fabs") || (in_std && name.is_any({"min", "max", "abs"})))
      respell(start, tokens_.join(start, at_), host_loops + std::string(name.text));
    if (!take("(")) return false;
    if (name.is_any({"printf", "fprintf"})) return message(name.is("fprintf"));
    exits_ |= name.is("exit");
    const int count = arguments_of(name, in_std);
    ++calls_;
    for (int argument = 0; argument < count; ++argument) {
      if ((argument > 0 && !take(",")) || !expression()) return false;
    }
    --calls_;
    return count >= 0 && take(")");
  }

  // A loop that prints in every pass would gain nothing.
  bool message(bool has_file) {
    if (branches_ == 0 || (has_file && !(take_any({"stderr", "stdout"}) && take(","))))
      return false;
    const At format = at_;
    while (next().starts_with("\"")) ++at_;
    return at_ > format && (!take(",") || expressions()) && take(")");
  }

  bool variable(bool is_stepped, bool& assigns) {
    const At name = at_++;
    const std::string text(tokens_[name].text);
    const Local* local = find_local(name);
    if (local != nullptr) {
      respell(name, host_loops + "local<" + local->type + ">()", text);
    } else if (take(".")) {
      Use* use = use_outer(name, 1);
      if (use == nullptr || !take("size") || !take("(") || !take(")")) return false;
      respell(name, "gpulearn_outer_" + text + ".size()", "gpulearn_size_" + text);
      return use->needs_size = true;
    }
    int rank = 0;
    for (; take("["); ++rank) {
      if (!expression() || !take("]")) return false;
    }
    const bool changes = is_stepped || take_step() || (assigns = take_assignment());
    if (local != nullptr) return rank == 0;

    Use* use = use_outer(name, rank);
    if (use == nullptr || (changes && rank == 0 && (use->is_constant || use->is_parameter)))
      return false;
    use->is_assigned |= changes;
    spellings_[name] = {use->is_constant
                            ? host_loops + "local<" + if_number("decltype(" + text + ")") + ">()"
                            : "gpulearn_outer_" + text,
                        "gpulearn_copy_" + text, name + 1};
    return true;
  }

  const Local* find_local(At name) const {
    const auto found = std::find_if(locals_.begin(), locals_.end(), [&](const Local& local) {
      return tokens_[name].is(local.name);
    });
    return found == locals_.end() ? nullptr : &*found;
  }

  Use* use_outer(At name, int rank) {
    const NameKind kind = names_.kind_of(name);
    if (!tokens_[name].is_word() || kind < NameKind::variable) return nullptr;
    const auto [entry, is_new] = outer_.try_emplace(
        tokens_[name].text,
        Use{rank, rank == 0 && kind >= NameKind::constant, kind == NameKind::parameter});
    // The compiler warns of an unset variable only if nothing has taken its address.
    if (is_new && kind == NameKind::unset && !tokens_[name + 1].is("=")) return nullptr;
    return entry->second.rank == rank ? &entry->second : nullptr;
  }

  const Tokens& tokens_;
  HostNames& names_;
  const At first_;
  At at_;
  std::map<std::string_view, Use> outer_;
  std::vector<Local> locals_;
  std::map<At, Spelling> spellings_;
  std::string tests_;
  int branches_ = 0;  // The `if` statements around the next token.
  int calls_ = 0;     // And the calls.
  bool exits_ = false;
};

}  // namespace

std::string loop_copy(const Tokens& tokens, HostNames& names, At keyword, At last,
                      bool optimises_fully) {
  return LoopCopy(tokens, names, keyword).arguments(last, optimises_fully);
}

}  // namespace gpulearn::cc
