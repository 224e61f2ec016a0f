#include "instrument/sites.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace gpulearn::checker {

// Counted from its own address, so that the table is the same wherever it is loaded.
struct RelativeAddress {
  std::uintptr_t get() const { return reinterpret_cast<std::uintptr_t>(this) + distance; }
  std::int32_t distance;
};

// Holds from its offset in the function until the next row's.
struct SiteRow {
  bool is_in_library() const { return column < 0; }

  std::uint32_t offset;
  RelativeAddress file;
  std::int32_t line;    // 0 if the code is not the user's.
  std::int32_t column;  // Its bits are inverted in a library's code.
};

// A table is a record for each function, as cc/driver/site_table.cpp writes it. After these fields
// come the rows, the first at offset 0, and the symbol, with zeros up to a multiple of 4 bytes.
struct Sites::Record {
  const SiteRow* rows() const { return reinterpret_cast<const SiteRow*>(this + 1); }
  const char* symbol() const { return reinterpret_cast<const char*>(rows() + row_count); }
  const Record* next() const {
    return reinterpret_cast<const Record*>(symbol() + std::strlen(symbol()) / 4 * 4 + 4);
  }

  RelativeAddress start;
  std::uint32_t bytes;
  std::uint32_t row_count;
};

void Sites::add(SiteTable table) {
  const auto is_same = [&](SiteTable known) { return known.begin == table.begin; };
  if (std::any_of(tables_.begin(), tables_.end(), is_same)) return;
  tables_.push_back(table);
  for (const auto* it = static_cast<const Record*>(table.begin); it < table.end; it = it->next()) {
    // An empty function has the same start as the next one.
    if (it->bytes > 0) functions_.push_back({it->start.get(), it});
    has_library_code_ |= std::any_of(it->rows(), it->rows() + it->row_count,
                                     [](const SiteRow& row) { return row.is_in_library(); });
  }
  std::sort(functions_.begin(), functions_.end(),
            [](const Function& a, const Function& b) { return a.start < b.start; });
}

const Sites::Function* Sites::find(std::uintptr_t address) const {
  const auto after = std::partition_point(functions_.begin(), functions_.end(),
                                          [&](const Function& it) { return it.start <= address; });
  if (after == functions_.begin()) return nullptr;
  const Function& function = after[-1];
  return address - function.start < function.record->bytes ? &function : nullptr;
}

const SiteRow* Sites::row_at(std::uintptr_t instruction) const {
  const Function* function = find(instruction);
  if (function == nullptr) return nullptr;
  const SiteRow* rows = function->record->rows();
  const std::uintptr_t offset = instruction - function->start;
  return std::partition_point(rows, rows + function->record->row_count,
                              [&](const SiteRow& it) { return it.offset <= offset; }) -
         1;
}

detail::sim::Site Sites::at(std::uintptr_t instruction) const {
  const SiteRow* row = row_at(instruction);
  if (row == nullptr || row->line == 0) return {nullptr, 0};
  return {reinterpret_cast<const char*>(row->file.get()), row->line,
          row->is_in_library() ? ~row->column : row->column};
}

bool Sites::start_in_library(const Calls& calls) const {
  for (const std::uintptr_t call : calls) {
    if (call == 0 || !has_library_code_) break;
    const SiteRow* row = row_at(call);
    if (row != nullptr && (row->is_in_library() || row->line != 0)) return row->is_in_library();
  }
  return false;
}

detail::sim::Site Sites::first_of(const Calls& calls) const {
  for (const std::uintptr_t call : calls) {
    if (call == 0) break;
    if (const detail::sim::Site site = at(call); site.file != nullptr) return site;
  }
  return {nullptr, 0};
}

std::string Sites::function_at(std::uintptr_t address) const {
  const Function* function = find(address);
  if (function == nullptr) return "";
  const char* symbol = function->record->symbol();
  // Otherwise an `extern "C"` function called `f` would come out as `float`.
  if (std::strncmp(symbol, "_Z", 2) != 0) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return name != nullptr ? name.get() : symbol;
}

}  // namespace gpulearn::checker
