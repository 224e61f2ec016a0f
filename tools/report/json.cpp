// Renders the report as JSON. It is linked into students' programs, so it uses no library.
#include <gpulearn/detail/format.hpp>

#include <string_view>

#include "report/model.hpp"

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

std::string json_string(std::string_view text) {
  std::string json = "\"";
  while (!text.empty()) {
    const size_t length = character_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (length == 0) {
      json += "\\ufffd";
    } else if (first < ' ') {
      json += detail::format("\\u%04x", first);
    } else {
      if (first == '"' || first == '\\') json += '\\';
      json += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return json + '"';
}

std::string member(const char* name, const std::string& text) {
  return json_string(name) + ": " + json_string(text);
}
std::string member(const char* name, std::uint64_t number) {
  return json_string(name) + ": " + std::to_string(number);
}
std::string member(const char* name, const std::array<unsigned, 3>& size) {
  return json_string(name) + detail::format(": [%u, %u, %u]", size[0], size[1], size[2]);
}

template <class Item, class Render>
std::string member(const char* name, const std::vector<Item>& items, const char* indent,
                   Render render) {
  std::string json = json_string(name) + ": [";
  for (const Item& item : items)
    json += std::string(&item == items.data() ? "\n" : ",\n") + indent + render(item);
  return json + "]";
}

std::string object(std::initializer_list<std::string> members) {
  std::string json;
  for (const std::string& text : members) json += (json.empty() ? "{" : ", ") + text;
  return json + "}";
}

std::string note_json(const Note& note) {
  return object({member("file", note.location.file), member("line", note.location.line),
                 member("message", note.message)});
}

std::string finding_json(const Finding& finding) {
  return object({member("kind", finding.kind),
                 member("severity", finding.is_error ? "error" : "warning"),
                 member("file", finding.location.file), member("line", finding.location.line),
                 member("message", finding.message), member("source", finding.source),
                 member("help", finding.help), member("count", finding.count),
                 member("notes", finding.notes, "    ", note_json)});
}

std::string launch_json(const Launch& launch) {
  return object({member("kernel", launch.kernel), member("grid", launch.grid),
                 member("block", launch.block), member("load_requests", launch.loads.requests),
                 member("load_sectors", launch.loads.sectors),
                 member("store_requests", launch.stores.requests),
                 member("store_sectors", launch.stores.sectors),
                 member("shared_load_conflicts", launch.loads.shared_conflicts),
                 member("shared_store_conflicts", launch.stores.shared_conflicts)});
}

}  // namespace

std::string render_json(const Report& report) {
  return "{\"version\": 1,\n " + member("findings", report.findings, "  ", finding_json) + ",\n " +
         member("launches", report.launches, "  ", launch_json) + "}\n";
}

}  // namespace gpulearn::report
