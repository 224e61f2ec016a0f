// Writes JSON values. It is linked into students' programs, so it uses no library.
#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace gpulearn::report {

// The text of one value.
struct Json {
  Json() = default;
  // `<` is escaped too, so that the result can stand inside a page's <script>.
  Json(std::string_view string);
  Json(const std::string& string) : Json(std::string_view(string)) {}
  Json(const char* string) : Json(std::string_view(string)) {}
  Json(bool truth) : text(truth ? "true" : "false") {}
  template <class Number, std::enable_if_t<std::is_integral_v<Number>, int> = 0>
  Json(Number number) : text(std::to_string(number)) {}
  Json(const std::array<unsigned, 3>& size);

  std::string text;  // Empty for a value that is left out of its list or object.
};

struct Member {
  const char* name;
  Json value;
};

// `gap` follows each comma and colon.
Json json_object(std::initializer_list<Member> members, const char* gap = "");
Json json_tuple(std::initializer_list<Json> values, const char* gap = "");

template <class Items, class Render>
Json json_list(const Items& items, Render render, const char* before_each = "") {
  Json list;
  list.text = "[";
  for (const auto& item : items) {
    const Json value = render(item);
    if (value.text.empty()) continue;
    if (list.text.size() > 1) list.text += ',';
    list.text.append(before_each).append(value.text);
  }
  list.text += ']';
  return list;
}

template <class Items>
Json json_list(const Items& items) {
  return json_list(items, [](const auto& item) { return item; });
}

}  // namespace gpulearn::report
