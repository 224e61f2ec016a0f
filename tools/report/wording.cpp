// Small pieces of text that several formats share.
#include "report/render.hpp"

namespace gpulearn::report {

const std::string& name_in(const Report& report, const Profile& profile, ArrayId array) {
  for (const Use& use : profile.uses) {
    if (use.array == array) return use.name;
  }
  return report.arrays[array].name;
}

void write_all(std::FILE* file, std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) std::fwrite(text.data(), 1, text.size(), file);
}

std::string mean_text(Count total, Count count) {
  const Count tenths = (20 * total + count) / (2 * count);
  return std::to_string(tenths / 10) + (tenths % 10 == 0 ? "" : "." + std::to_string(tenths % 10));
}

std::string place_text(const Location& location) {
  return location.line > 0 ? location.file + ":" + std::to_string(location.line) : location.file;
}

std::string printable(std::string text) {
  for (char& c : text) {
    if ((static_cast<unsigned char>(c) < ' ' && c != '\t') || c == '\x7f') c = '?';
  }
  return text;
}

}  // namespace gpulearn::report
