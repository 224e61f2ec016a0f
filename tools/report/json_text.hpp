// Writes JSON values. It is linked into students' programs, so it uses no library.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace gpulearn::report {

// The text of one value.
struct Json {
  std::string text;
};

// A value on its way into a list or an object. It only refers to a string, so use it at once.
class Value {
 public:
  Value() = default;  // Left out of its list or object, as an empty Json is.
  Value(const Json& json) : kind_(json.text.empty() ? Kind::none : Kind::text), text_(json.text) {}
  // `<` is escaped too, so that the result can stand inside a page's <script>.
  Value(std::string_view string) : kind_(Kind::string), text_(string) {}
  Value(const std::string& string) : Value(std::string_view(string)) {}
  Value(const char* string) : Value(std::string_view(string)) {}
  Value(bool truth) : kind_(Kind::text), text_(truth ? "true" : "false") {}
  template <class Number, std::enable_if_t<std::is_integral_v<Number>, int> = 0>
  Value(Number number)
      : kind_(std::is_signed_v<Number> ? Kind::integer : Kind::count),
        number_(static_cast<std::uint64_t>(number)) {}
  template <class Number>
  Value(const std::optional<Number>& number) : Value(number ? Value(*number) : Value()) {}

  bool is_left_out() const { return kind_ == Kind::none; }
  std::size_t most_bytes() const {
    return kind_ == Kind::string ? 6 * text_.size() + 2 : text_.size() + 20;
  }
  // Gives the end of what it wrote.
  char* write(char* to) const;

 private:
  enum class Kind { none, text, string, count, integer };
  Kind kind_ = Kind::none;
  std::uint64_t number_ = 0;
  std::string_view text_;
};

struct Member {
  std::string_view name;
  Value value;
};

Json json_value(const Value& value);
// If `spaced`, a space follows each comma and colon.
Json json_object(std::initializer_list<Member> members, bool spaced = false);
Json json_tuple(std::initializer_list<Value> values, bool spaced = false);
inline Json json_size(const std::array<unsigned, 3>& size, bool spaced = false) {
  return json_tuple({size[0], size[1], size[2]}, spaced);
}

void add_to_list(Json& list, const Value& value, std::string_view before);

template <class Items, class Render>
Json json_list(const Items& items, Render render, std::string_view before_each = "") {
  Json list{"["};
  for (const auto& item : items) add_to_list(list, render(item), before_each);
  list.text += ']';
  return list;
}

template <class Items>
Json json_list(const Items& items) {
  return json_list(items, [](const auto& item) { return Value(item); });
}

}  // namespace gpulearn::report
