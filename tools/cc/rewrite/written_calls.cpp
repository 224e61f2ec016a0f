// Tells the checker how the program wrote each allocation, copy and memset: see
// sim/api/written.hpp.
#include <algorithm>
#include <utility>

#include "cc/rewrite/factors.hpp"
#include "cc/rewrite/unit.hpp"

namespace gpulearn::cc {
namespace {

constexpr int absent = -1;

enum class Role { allocation, transfer, wrapper, release };

// Where a function has its arguments, counted from 0.
struct Signature {
  Role role;
  int size;  // For a release, the pointer.
  int to;
  int from = absent;
  int value = absent;
  int symbol = absent;
};
using Signatures = std::map<std::string_view, Signature>;

Signatures runtime_signatures() {
  Signatures all;
  const auto add = [&](std::initializer_list<const char*> names, Signature signature) {
    for (const char* name : names) all.emplace(name, signature);
  };
  add({"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc", "cudaMallocAsync"},
      {Role::allocation, 1, 0});
  add({"cudaMallocPitch"}, {Role::allocation, 2, 0});
  add({"cudaMemcpy", "cudaMemcpyAsync"}, {Role::transfer, 2, 0, 1});
  add({"cudaMemcpy2D", "cudaMemcpy2DAsync"}, {Role::transfer, 4, 0, 2});
  add({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"}, {Role::transfer, 2, 0, 1, absent, 0});
  add({"cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync"}, {Role::transfer, 2, 0, 1, absent, 1});
  add({"cudaMemset", "cudaMemsetAsync"}, {Role::transfer, 2, 0, absent, 1});
  add({"cudaMemset2D", "cudaMemset2DAsync"}, {Role::transfer, 3, 0, absent, 2});
  add({"cudaFree", "cudaFreeHost", "cudaFreeAsync"}, {Role::release, 0, 0});
  return all;
}

// Nothing, if they cannot be told apart or spelled a second time.
std::vector<Phrase> arguments_in(const Tokens& tokens, At open) {
  const At close = tokens[open].partner;
  if (!tokens[open].is("(") || close <= open || close - open > longest_phrase) return {};
  for (At at = open; at < close; ++at) {
    if (tokens[at].is_any({"{", "co_await"}) || (tokens[at].is(".") && tokens[at + 1].is(".")))
      return {};
  }
  std::vector<Phrase> arguments;
  At first = open + 1;
  for (At at = first; at <= close; at = tokens.after(at)) {
    if (tokens[at].is("<") && tokens[at + 1].is("<")) {
      ++at;
    } else if (tokens[at].is("<")) {
      at = after_angles(tokens, at);
      if (!tokens[at].is_any({"(", "::"})) return {};
    } else if (tokens[at].is(",") || at == close) {
      if (at == first) return {};
      arguments.push_back({first, at});
      first = at + 1;
    }
  }
  return arguments;
}

bool is_bit_pattern(const Token& token) {
  return token.kind == Token::Kind::literal || token.starts_with("0x") || token.starts_with("0X") ||
         token.starts_with("0b");
}

class WrittenCalls {
 public:
  explicit WrittenCalls(Unit& unit) : unit_(unit), tokens_(unit.tokens) {
    for (At at = 0; at < tokens_.size(); ++at) {
      if (!tokens_.by_user(at)) continue;
      const std::string_view next = tokens_[at + 1].text;
      // The second form is that of `typedef float& Cell;`.
      if (tokens_[at].is_any({"class", "typename", "using"}) ||
          (tokens_[at].is("&") && tokens_[at + 2].is(";") && tokens_[at - 1].is_word()))
        type_names_.insert(next);
      if (tokens_[at + 2].is("=") && is_bit_pattern(tokens_[at + 3])) patterns_.insert(next);
    }
    for (const Variables& members : unit.outline.members()) {
      for (const Declarator& member : declarators(tokens_, members.start, members.end))
        members_.insert(tokens_[member.name].text);
    }
    for (const Function& function : unit.outline.functions()) {
      if (!tokens_.by_user(function.name)) continue;
      const std::string_view name = tokens_[function.name].text;
      signatures_.erase(name);
      const std::size_t count = arguments_in(tokens_, function.name + 1).size();
      Declared& declared = declared_.try_emplace(name, Declared{count}).first->second;
      declared.is_overloaded |= count != declared.parameters;
      if (function.body != nowhere)
        declared.is_overloaded |= std::exchange(declared.has_body, true);
    }
  }

  // A function that hands a parameter on as a size is called like one of the runtime's.
  void learn_from(const Function& function) {
    const std::string_view name = tokens_[function.name].text;
    if (declared_[name].is_overloaded || unit_.outline.declared_as(name) != on_host) return;
    for_each_call(function, [&](const Signature& call, const std::vector<Phrase>& arguments) {
      const int size = parameter_at(arguments[call.size]);
      if (size != absent && call.role != Role::release)
        signatures_.insert({name, {Role::wrapper, size, pointers_[0], pointers_[1]}});
    });
  }

  void mark_calls_in(const Function& function) {
    for_each_call(function, [&](const Signature& call, const std::vector<Phrase>& arguments) {
      const auto operand = [&](int position) {
        return position == absent ? no_operand()
                                  : describe(arguments[position], position == call.symbol);
      };
      const Phrase size = arguments[call.size];
      const std::string number = std::to_string(size.first) + ",";
      if (call.role == Role::release) {
        if (tokens_[without_casts(tokens_, size).first].is("&"))
          watch(size, "", "release", "other", number + operand(call.to) + "," + no_operand());
        return;
      }
      const Product product = read_product(tokens_, size);
      const bool is_parameter = parameter_at(size) != absent;
      if (call.role == Role::wrapper && !is_parameter && product.measured.empty()) return;
      watch(size, call.role == Role::wrapper ? "" : "::std::size_t",
            call.role == Role::wrapper    ? "wrapper"
            : call.role == Role::transfer ? "transfer"
                                          : "allocation",
            is_parameter ? "parameter" : "other",
            number + operand(call.to) + "," + operand(call.from) + ", " + exact(product) + "," +
                measure_of(product));
      if (call.value == absent) return;
      const Phrase value = arguments[call.value];
      watch(value, "int", "fill_value", is_zero(size) ? "swapped" : spelling_of(value),
            number + no_operand() + "," + no_operand());
    });
  }

 private:
  struct Declared {
    std::size_t parameters = 0;
    bool has_body = false;
    bool is_overloaded = false;
  };

  template <class Visit>
  void for_each_call(const Function& function, Visit visit) {
    read_parameters(function);
    for (At at = function.body; at < function.end; ++at) {
      if (!tokens_[at + 1].is("(")) continue;
      const auto found = signatures_.find(tokens_[at].text);
      const Token& previous = tokens_[at - 1];
      const bool is_declaration =
          previous.is_any({">", "*"}) ||
          (previous.is_word() && !previous.is_any({"return", "else", "do"}));
      if (found == signatures_.end() || is_declaration || unit_.outline.device_may_run(at))
        continue;
      const Signature call = found->second;
      const std::vector<Phrase> arguments = arguments_in(tokens_, at + 1);
      if (std::max({call.size, call.to, call.from}) < static_cast<int>(arguments.size()))
        visit(call, arguments);
    }
  }

  void read_parameters(const Function& function) {
    parameters_.clear();
    pointers_[0] = pointers_[1] = absent;
    for (const Phrase parameter : arguments_in(tokens_, function.name + 1)) {
      const std::vector<Declarator> named = declarators(tokens_, parameter.first, parameter.end);
      const At name = named.empty() ? nowhere : named.front().name;
      if ((tokens_[name - 1].is("*") && !tokens_[name - 2].is("(")) || tokens_[name + 1].is("[")) {
        int& slot = pointers_[pointers_[0] == absent ? 0 : 1];
        if (slot == absent) slot = static_cast<int>(parameters_.size());
      }
      // An argument for a reference has to stay a variable.
      parameters_.push_back(tokens_[name - 1].is("&") ? "" : tokens_[name].text);
    }
  }

  int parameter_at(Phrase argument) const {
    argument = without_casts(tokens_, argument);
    const auto found =
        std::find(parameters_.begin(), parameters_.end(), tokens_[argument.first].text);
    return argument.length() == 1 && found != parameters_.end()
               ? static_cast<int>(found - parameters_.begin())
               : absent;
  }

  bool is_zero(Phrase phrase) const {
    return phrase.length() == 1 && tokens_[phrase.first].is("0");
  }
  std::string text_of(Phrase phrase) const { return tokens_.join(phrase.first, phrase.end); }
  static std::string target_of(const std::string& pointer) {
    return "decltype(" + sim + "target_of(" + pointer + "))";
  }
  static std::string no_operand() { return sim + "operand<>"; }
  // Null, with the type of a pointer to it.
  std::string pointer_to(Phrase object) const {
    return "static_cast<__typeof__(" + text_of(object) + ")*>(nullptr)";
  }

  // An Operand.
  std::string describe(Phrase argument, bool is_symbol) const {
    const std::string form = "," + sim + "Operand::Form::";
    if (is_symbol) {
      return is_variable(tokens_, argument, false)
                 ? sim + "operand<" + target_of(pointer_to(argument)) + form + "symbol>"
                 : no_operand();
    }
    const Phrase pointer = without_casts(tokens_, argument);
    const bool has_ampersand = tokens_[pointer.first].is("&");
    const Phrase object =
        has_ampersand ? without_casts(tokens_, {pointer.first + 1, pointer.end}) : pointer;
    const bool is_member = object.length() > 1 || members_.count(tokens_[object.first].text) != 0;
    const char* name = !has_ampersand || !is_variable(tokens_, object, true) ? "value, "
                       : is_member                                           ? "member, "
                                                                             : "variable, ";
    const int at = parameter_at(pointer);
    const int parameter = at == absent ? 0 : at == pointers_[0] ? 1 : at == pointers_[1] ? 2 : 0;
    return sim + "operand<" + target_of(text_of(pointer)) + form + name +
           first_row(object, has_ampersand) + ", " + std::to_string(parameter) + ">";
  }

  std::string first_row(Phrase object, bool has_ampersand) const {
    At bracket = object.first;
    while (bracket < object.end && !tokens_[bracket].is("[")) ++bracket;
    const At end = bracket + 3;
    const bool is_row = end <= object.end && tokens_[bracket + 1].is("0") &&
                        tokens_[end - 1].is("]") && (!has_ampersand || tokens_[end].is("[")) &&
                        is_variable(tokens_, {object.first, bracket}, true);
    return is_row ? target_of(pointer_to({object.first, end})) : sim + "Unknown";
  }

  // A type is left out unless it ends in `*`, since it could be a reference.
  bool may_be_pointer(Phrase operand) const {
    if (tokens_[operand.end - 1].is("*")) return true;
    for (At at = operand.first; at < operand.end; ++at) {
      const Token& token = tokens_[at];
      if ((is_keyword(token) && !token.is("this")) || token.is_any({"::", "<", "decltype"}) ||
          type_names_.count(token.text) != 0)
        return false;
    }
    return operand.length() > 0 && !tokens_[operand.end - 1].is("&");
  }

  // As a person would write it.
  std::string spelled(Phrase phrase) const {
    std::string text;
    for (At at = phrase.first; at < phrase.end; ++at) {
      if (at > phrase.first && tokens_[at].is_word() && tokens_[at - 1].is_word()) text += ' ';
      text += tokens_[at].text;
    }
    return text;
  }

  // A Measure.
  std::string measure_of(const Product& product) const {
    std::string calls, arguments;
    for (const Phrase operand : product.measured) {
      if (!may_be_pointer(operand)) continue;
      const Token& token = tokens_[operand.first];
      calls += sim + "either(";
      arguments += ", {decltype(" + sim + "pointee_of(" + pointer_to(operand) + "))::get(), " +
                   string_literal(spelled(operand)) +
                   (tokens_[operand.end - 1].is("*") ? ", true, {" : ", false, {") +
                   string_literal(tokens_.files()[token.file].name) + ", " +
                   std::to_string(token.line) + "}})";
    }
    return calls + sim + "no_measure" + arguments;
  }

  static std::string exact(const Product& product) {
    if (product.factors.size() < 2) return "0";
    std::string text = "1";
    for (const std::string& factor : product.factors)
      text.append(" *").append(sim).append("factor(").append(factor).append(")");
    return text;
  }

  const char* spelling_of(Phrase value) const {
    value = without_casts(tokens_, value);
    const Token& token = tokens_[value.end - 1];
    if (value.length() > 2) return "other";
    if (is_bit_pattern(token) || patterns_.count(token.text) != 0) return "bit_pattern";
    return token.kind == Token::Kind::number ? "decimal" : "other";
  }

  // The cast to `type` keeps the compiler from warning of a constant that no longer is one.
  void watch(Phrase argument, const std::string& type, const char* role, const char* spelling,
             const std::string& rest) {
    if (is_zero(argument)) return;
    unit_.repeats_arguments = true;
    unit_.insert_before(argument.first, (type.empty() ? " (" : " static_cast< " + type + ">(") +
                                            sim + "Watch(" + sim + "Written::Role::" + role + "," +
                                            sim + "Written::Spelling::" + spelling + ", " + rest +
                                            ").pass(");
    unit_.insert_before(argument.end, "))");
  }

  Unit& unit_;
  const Tokens& tokens_;
  Signatures signatures_ = runtime_signatures();
  std::set<std::string_view> type_names_, members_, patterns_;
  std::map<std::string_view, Declared> declared_;
  // Those of the function that is being read, and the positions of its first two pointers.
  std::vector<std::string_view> parameters_;
  int pointers_[2] = {absent, absent};
};

bool is_constexpr(const Tokens& tokens, const Function& function) {
  for (At at = function.start; at < function.name; ++at) {
    if (tokens[at].is_any({"constexpr", "consteval"})) return true;
  }
  return false;
}

void mark_destructor(Unit& unit, const Function& function) {
  if (unit.tokens[function.name - 1].is("~") && function.end > function.body + 1)
    unit.insert_after(function.body,
                      " const" + sim + "Destroying " + unit.fresh_name() + "(this);");
}

}  // namespace

void mark_written_calls(Unit& unit) {
  std::vector<Function> functions;
  for (const Function& function : unit.outline.functions()) {
    if (function.body != nowhere && unit.tokens.by_user(function.body) &&
        !unit.outline.device_may_run(function.body) && !is_constexpr(unit.tokens, function))
      functions.push_back(function);
  }
  WrittenCalls calls(unit);
  for (const Function& function : functions) calls.learn_from(function);
  for (const Function& function : functions) {
    calls.mark_calls_in(function);
    mark_destructor(unit, function);
  }
}

}  // namespace gpulearn::cc
