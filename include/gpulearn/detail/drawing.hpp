// Draws a map of elements as text. It knows nothing of CUDA or of how the map was recorded.
#pragma once

#include <gpulearn/detail/format.hpp>

#include <string>

namespace gpulearn::detail {

// One element: how often it was touched and, if once, by whom.
template <class Number>
struct MapCell {
  Number touches = 0;
  Number block = 0;
  Number thread = 0;
};

inline constexpr long long map_width = 96;   // Characters, less the row labels.
inline constexpr long long map_height = 48;  // Lines.

// "1:3" for block 1's thread 3, or in one character the last base-26 digit of the block.
template <class Number>
std::string cell_label(MapCell<Number> cell, bool compact) {
  if (cell.touches == 0) return ".";
  if (cell.touches > 1) return compact ? "#" : format("x%lld", cell.touches);
  if (compact) return {static_cast<char>('a' + cell.block % 26)};
  return format("%lld:%lld", cell.block, cell.thread);
}

// Draws `size` elements as a matrix of `cols` columns or, if that is 0, as a flat array wrapped
// into lines. Each cell names its block and thread if that fits, and otherwise only its block.
template <class CellAt>
std::string draw_map(long long size, long long cols, CellAt cell_at) {
  if (size == 0) return "";
  const auto at_most = [](long long value, long long limit) {
    return value < limit ? value : limit;
  };
  const bool flat = cols == 0;

  long long label_width = 1;
  for (long long i = 0; i < at_most(size, map_width * map_height); ++i) {
    const auto width = static_cast<long long>(cell_label(cell_at(i), false).size());
    if (width > label_width) label_width = width;
  }
  const long long labels_per_line = map_width / (label_width + 1);
  const long long wrap = labels_per_line >= 16 ? 16 : 8;
  const bool compact = flat ? size > wrap * 16 : cols > labels_per_line;
  if (flat) cols = compact ? 64 : wrap;

  const long long rows = (size + cols - 1) / cols;
  const long long shown_rows = at_most(rows, map_height);
  const long long shown_cols = at_most(cols, map_width);
  std::string text;
  for (long long row = 0; row < shown_rows; ++row) {
    text += flat ? format("%6lld |", row * cols) : format("row %2lld |", row);
    if (compact) text += ' ';
    for (long long i = row * cols; i < at_most(row * cols + shown_cols, size); ++i) {
      const std::string label = cell_label(cell_at(i), compact);
      text += compact ? label : format(" %*s", static_cast<int>(label_width), label.c_str());
    }
    text += '\n';
  }
  if (shown_rows < rows || shown_cols < cols) {
    text += flat ? format("(the first %lld of %lld elements)\n", shown_rows * cols, size)
                 : format("(the top left %lld x %lld of %lld x %lld elements)\n", shown_rows,
                          shown_cols, rows, cols);
  }
  return text + (compact ? "a letter for each block (a is block 0), # more than once, . never\n"
                         : "block:thread, x2 twice, . never\n");
}

}  // namespace gpulearn::detail
