#include "report/json_text.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

namespace gpulearn::report {
namespace {

// The length of the valid multi-byte UTF-8 character that starts `text`, or 0.
size_t character_length(std::string_view text) {
  const auto byte = [&](size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
  };
  const unsigned first = byte(0);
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

char* put(char* to, std::string_view text) { return std::copy(text.begin(), text.end(), to); }

char* put_string(char* to, std::string_view string) {
  *to++ = '"';
  for (size_t at = 0; at < string.size();) {
    const auto byte = static_cast<unsigned char>(string[at]);
    if (byte >= 0x80) {
      const size_t length = character_length(string.substr(at));
      to = put(to, length == 0 ? "\\ufffd" : string.substr(at, length));
      at += std::max<size_t>(length, 1);
      continue;
    }
    if (byte < ' ' || byte == '<') {
      to = put(to, "\\u00");
      *to++ = "0123456789abcdef"[byte / 16];
      *to++ = "0123456789abcdef"[byte % 16];
    } else {
      if (byte == '"' || byte == '\\') *to++ = '\\';
      *to++ = string[at];
    }
    ++at;
  }
  *to++ = '"';
  return to;
}

// A run of 10,000 launches has a million values. So each list and object is put together here
// first, with no check of room for each, and then copied once.
char* workbench(size_t bytes) {
  static auto* const room = new std::vector<char>;  // Reports are written after static objects end.
  if (room->size() < bytes) room->resize(bytes);
  return room->data();
}

}  // namespace

char* Value::write(char* to) const {
  switch (kind_) {
    case Kind::string:
      return put_string(to, text_);
    case Kind::count:
      return std::to_chars(to, to + 20, number_).ptr;
    case Kind::integer:
      return std::to_chars(to, to + 20, static_cast<std::int64_t>(number_)).ptr;
    default:
      return put(to, text_);
  }
}

Json json_value(const Value& value) {
  char* const start = workbench(value.most_bytes());
  return {{start, value.write(start)}};
}

Json json_object(std::initializer_list<Member> members, bool spaced) {
  size_t bytes = 2;
  for (const auto& [name, value] : members) bytes += name.size() + value.most_bytes() + 6;
  char* const start = workbench(bytes);
  char* to = put(start, "{");
  for (const auto& [name, value] : members) {
    if (value.is_left_out()) continue;
    if (to > start + 1) to = spaced ? put(to, ", ") : put(to, ",");
    to = put(put(to, "\""), name);
    to = value.write(spaced ? put(to, "\": ") : put(to, "\":"));
  }
  return {{start, put(to, "}")}};
}

Json json_tuple(std::initializer_list<Value> values, bool spaced) {
  size_t bytes = 2;
  for (const Value& value : values) bytes += value.most_bytes() + 2;
  char* const start = workbench(bytes);
  char* to = put(start, "[");
  for (const Value& value : values) {
    if (value.is_left_out()) continue;
    if (to > start + 1) to = spaced ? put(to, ", ") : put(to, ",");
    to = value.write(to);
  }
  return {{start, put(to, "]")}};
}

void add_to_list(Json& list, const Value& value, std::string_view before) {
  if (value.is_left_out()) return;
  char* const start = workbench(1 + before.size() + value.most_bytes());
  char* const end = value.write(put(list.text.size() > 1 ? put(start, ",") : start, before));
  list.text.append(start, end - start);
}

}  // namespace gpulearn::report
