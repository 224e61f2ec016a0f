#include "report/json_text.hpp"

#include <gpulearn/detail/format.hpp>

namespace gpulearn::report {
namespace {

// The length of the valid UTF-8 character that starts `text`, or 0.
size_t character_length(std::string_view text) {
  const auto byte = [&](size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
  };
  const unsigned first = byte(0);
  if (first < 0x80) return 1;
  if (first < 0xC2 || first > 0xF4) return 0;
  const unsigned least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const unsigned most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  const size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

}  // namespace

Json::Json(std::string_view string) : text("\"") {
  while (!string.empty()) {
    const size_t length = character_length(string);
    const auto first = static_cast<unsigned char>(string[0]);
    if (length == 0) {
      text += "\\ufffd";
    } else if (first < ' ' || first == '<') {
      text += detail::format("\\u%04x", first);
    } else {
      if (first == '"' || first == '\\') text += '\\';
      text += string.substr(0, length);
    }
    string.remove_prefix(length == 0 ? 1 : length);
  }
  text += '"';
}

Json::Json(const std::array<unsigned, 3>& size)
    : Json(json_tuple({size[0], size[1], size[2]}, " ")) {}

Json json_object(std::initializer_list<Member> members, const char* gap) {
  Json object;
  object.text = "{";
  for (const auto& [name, value] : members) {
    if (value.text.empty()) continue;
    if (object.text.size() > 1) object.text.append(",").append(gap);
    object.text.append("\"").append(name).append("\":").append(gap).append(value.text);
  }
  object.text += '}';
  return object;
}

Json json_tuple(std::initializer_list<Json> values, const char* gap) {
  Json tuple;
  tuple.text = "[";
  for (const Json& value : values) {
    if (value.text.empty()) continue;
    if (tuple.text.size() > 1) tuple.text.append(",").append(gap);
    tuple.text += value.text;
  }
  tuple.text += ']';
  return tuple;
}

}  // namespace gpulearn::report
