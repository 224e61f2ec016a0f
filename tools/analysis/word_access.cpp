// The rarer steps of the short way.
#include "analysis/word_access.hpp"

#include <algorithm>

namespace gpulearn::checker {

void Core::open_route(Address address, bool writes, const void* instruction) {
  if (sim::unobserved_depth != 0) return;
  const Route* route = nullptr;
  {
    const sim::Unobserved unobserved;
    if (const std::optional<Route> found = find_route(address, writes, instruction))
      route = &routes_.open(*found, writes);
  }
  if (route == nullptr) return long_way(address, 4, writes, Mode::plain, instruction);
  const std::size_t cell = route->cell_at(address);
  writes ? write_word(*route, cell) : read_word(*route, cell);
}

// None if the long way has something to prepare, or to report.
std::optional<Route> Core::find_route(Address address, bool writes, const void* instruction) {
  const Buffer* buffer = run_.buffers.near(address);
  if (buffer == nullptr || !buffer->is_ready[writes ? 1 : 0]) return {};
  Route route{instruction, buffer, 0, buffer->shadow.words, &buffer->settled};
  const std::size_t cell = route.cell_at(address);
  if (cell >= route.end_cell) return {};
  route.origin = run_.origins.find(instruction);
  if (route.origin == Origins::none) return {};
  route.old_before = &block_.old_values_before(*buffer);

  if (buffer->is_shared()) {  // No other block uses this core's copy while this one lasts.
    route.settled = &block_.barrier;
    return route;
  }
  route.follows_writes = !buffer->is_written && buffer->settled >= run_.launch.began;
  route.is_unclaimed = block_.has_company && route.follows_writes && Claims::needs_none(*buffer);
  if (block_.has_company && !route.is_unclaimed) {
    if (!claims_.holds(*buffer, 4 * cell)) return {};
    const std::size_t in_chunk = (std::size_t{1} << buffer->sharing.chunk_shift) / 4;
    route.first_cell = cell & ~(in_chunk - 1);
    route.end_cell = std::min(route.first_cell + in_chunk, route.end_cell);
  }
  if (writes) route.first_writes = &conflicts_.first_writes_by(route.origin);
  return route;
}

// A read of a word that other threads may have read, with nothing to order them.
void Core::read_word_too(const Route& route, std::size_t cell, Record made) {
  route.is_unclaimed ? claims_.note_read(*route.buffer, cell, made)
                     : block_.note_read(*route.buffer, cell, made);
  if (requests_ != nullptr) count_word(route, cell, made, Op::read);
}

void Core::count_word(const Route& route, std::size_t cell, Record made, Op op) {
  requests_->add(route.address_of_cell(cell), made.rank(), {made.origin(), 4, op});
}

void Core::give_way(const Route& route, std::size_t cell, bool writes) {
  long_way(route.address_of_cell(cell), 4, writes, Mode::plain, route.instruction);
}

}  // namespace gpulearn::checker
