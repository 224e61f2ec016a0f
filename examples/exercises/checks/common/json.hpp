// Just enough of a JSON reader for the checker's report.
#pragma once

#include <cstdlib>
#include <cstring>

#include "failure.hpp"

namespace exercise {

// A place in a JSON text, where a value starts. It is also its own iterator over an array.
class Json {
 public:
  explicit Json(const char* at) : at_(at + std::strspn(at, " \n,:")) {}

  // An object is read as a list in which names and values take turns.
  Json operator[](const char* name) const {
    for (Json item = begin(); item != end(); ++ ++item) {
      if (item.is(name)) return ++item;
    }
    fail("the checker's report has no `%s`", name);
  }

  double number() const { return std::strtod(at_, nullptr); }
  bool is_true() const { return *at_ == 't'; }

  // A string, for printf's "%.*s". Its escapes are left as they are.
  int length() const { return static_cast<int>(after() - at_) - 2; }
  const char* text() const { return at_ + 1; }
  bool is(const char* word) const {
    const size_t size = std::strlen(word);
    return std::strncmp(text(), word, size) == 0 && text()[size] == '"';
  }

  struct End {};
  Json begin() const { return Json(at_ + 1); }
  End end() const { return {}; }
  bool operator!=(End /*end*/) const { return *at_ != ']' && *at_ != '}'; }
  Json operator*() const { return *this; }
  Json& operator++() { return *this = Json(after()); }

  int size() const {
    int count = 0;
    for (Json item = begin(); item != end(); ++item) ++count;
    return count;
  }

 private:
  // Where this value ends.
  const char* after() const {
    if (*at_ == '\0') fail("the checker's report is cut short");
    if (*at_ == '[' || *at_ == '{') {
      Json item = begin();
      while (item != end()) ++item;
      return item.at_ + 1;
    }
    if (*at_ != '"') return at_ + std::strcspn(at_, ",]}");
    const char* last = at_ + 1;
    while (*last != '"' && *last != '\0') last += last[0] == '\\' && last[1] != '\0' ? 2 : 1;
    return *last == '"' ? last + 1 : last;
  }

  const char* at_;
};

}  // namespace exercise
