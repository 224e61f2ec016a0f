// Threads that write the same values to the same elements. That is no race, but when it covers much
// of the output, the index leaves out something that should tell the threads apart.
#include <cstring>
#include <map>

#include "checker/checks.hpp"

namespace gpulearn::checker::duplicates {
namespace {

// What one instruction has repeated in this launch.
struct Repeats {
  Buffer* buffer;
  std::string message;
  std::string first_value;
  long long first_element = 0;
  std::uint64_t first_block = 0;
  std::uint64_t count = 0;
  bool values_vary = false;
  bool across_blocks = false;
  bool always_same_thread = true;
};

struct RepeatsByOrigin : std::map<unsigned, Repeats> {};

bool is_waste(const Repeats& repeats, std::uint64_t elements) {
  if (elements < 2 || 2 * repeats.count < elements) return false;
  // Many threads raising flags all write one value, but then which threads meet is up to the data.
  if (!repeats.values_vary)
    return repeats.always_same_thread && elements >= 8 && repeats.count % elements == 0;
  // A whole block or warp may store its one result without an `if`.
  const std::uint64_t warps =
      launch->total_threads / launch->block_size * ((launch->block_size + 31) / 32);
  return repeats.across_blocks || elements > warps;
}

}  // namespace

void repeated_write(Buffer& buffer, Address address, std::size_t bytes, Record earlier,
                    Record later) {
  if (earlier.origin() != later.origin()) return;
  const std::uint64_t earlier_block = block_at(earlier.tick());
  const std::uint64_t later_block = block_at(later.tick());
  const std::string_view value(reinterpret_cast<const char*>(address), bytes);
  Repeats& repeats = the<RepeatsByOrigin>()[later.origin()];
  if (repeats.count++ == 0) {
    repeats.buffer = &buffer;
    repeats.first_value = value;
    repeats.first_element = buffer.element_at(address);
    repeats.first_block = later_block;
    repeats.message = thread_text(later_block, later.rank()) + " wrote the same value to " +
                      buffer.element_text(address) + " of " + buffer.text() + " as " +
                      thread_text(earlier_block, earlier.rank());
  }
  repeats.values_vary |= value != repeats.first_value;
  repeats.across_blocks |= earlier_block != later_block;
  repeats.always_same_thread &= earlier.rank() == later.rank();
}

void end_launch() {
  for (const auto& [number, repeats] : the<RepeatsByOrigin>()) {
    const std::uint64_t elements =
        first_writes[number].launch == launch->number ? first_writes[number].count : 0;
    if (launch->spoiled || !launch->drafts.empty() || !is_waste(repeats, elements)) continue;
    Draft draft(Kind::duplicate_work, origin(number).spot, repeats.message,
                repeats.across_blocks
                    ? "the index must tell the blocks apart: use blockIdx.x for the column, "
                      "blockIdx.y for the row, and the whole grid as a stride"
                    : "the index must tell the threads apart: use every part of threadIdx that the "
                      "block has");
    draft.count = repeats.count;
    draft.subject = {launch->number, repeats.buffer->number, repeats.first_element,
                     repeats.first_block};
    const std::uint64_t writes = elements + repeats.count;
    note_launch(draft, "; they make " + counted(static_cast<long long>(writes), "write") + " to " +
                           counted(static_cast<long long>(elements), "element"));
    repeats.buffer->duplicates = &add_finding(std::move(draft));
    break;
  }
  the<RepeatsByOrigin>().clear();
}

}  // namespace gpulearn::checker::duplicates
