#include "analysis/memory/faults.hpp"

#include <algorithm>
#include <cstdlib>

#include <utility>
#include "analysis/library_code.hpp"

namespace gpulearn::checker {

void Faults::outside_buffer(Buffer& buffer, const Access& access) {
  const Thread thread = block_.running_thread();
  if (buffer.freed) return stop_with(events::UsedFreedBuffer{thread, buffer, access});
  if (!access.writes && buffer.is_shared() && run_.environment.has_library_code() &&
      may_read_spare_cells(buffer, run_.here().code))
    return;
  block_.take_turn();
  Strays& strays = run_.launch.strays;
  strays.add_access(buffer, run_.launch.number_of(thread), access.writes);
  bus_.publish(events::OutsideBuffer{thread, buffer, access});

  const Buffers& buffers = run_.buffers;
  const bool is_harmless = buffers.arena().range().covers(access.range()) &&
                           buffers.near(access.address) == &buffer &&
                           buffers.near(access.range().end() - 1) == &buffer;
  const bool may_never_end = strays.group_of(buffer).accesses > 20'000'000;
  if (!is_harmless || may_never_end) block_.stop_launch();
  // One that straddles the end changes bytes that the batch has not claimed.
  if (access.range().overlaps(buffer.range)) block_.run_alone();
}

void Faults::outside_any_buffer(const Access& access) {
  check_virtual_call(access);
  // There a shared library keeps the references to its __shared__ variables.
  if (platform::is_thread_local(access.address) || is_own_constant(access)) return;
  block_.take_turn();
  const Thread thread = block_.running_thread();
  const Range heap_block = run_.kernel_heap.before(access.address);
  if (heap_block.covers(access.range())) return;
  if (heap_block.start != 0 && access.address < heap_block.end() + kernel_heap_slack)
    return stop_with(events::OutsideHeapBlock{thread, heap_block, access});

  const std::size_t argument = host_argument_before(access.address);
  Buffer* overrun = overrun_buffer(access);
  if (overrun != nullptr &&
      (argument == 0 || run_.buffers.arena().range().contains(access.address)))
    return outside_buffer(*overrun, access);
  stop_with(events::UsedHostMemory{thread, access, argument});
}

// A virtual call reads the address of a table from the object, and then an entry of that table.
void Faults::check_virtual_call(const Access& access) {
  const Address object = std::exchange(last_access_, 0);
  if (access.writes || access.bytes != sizeof(Address)) return;
  const Buffer* buffer = run_.buffers.near(object);
  const Range unreachable{address_of(sim::unreachable_table), sizeof sim::unreachable_table};
  if (unreachable.contains(access.address)) {
    stop_with(events::UsedHostTable{block_.running_thread(), nullptr, 0});
  } else if (buffer != nullptr && run_.virtual_tables.is_hosts(*buffer, object, access.address)) {
    stop_with(events::UsedHostTable{block_.running_thread(), buffer, object});
  }
}

// A kernel has constants of its own, such as string literals; but not ones that the host passed in.
bool Faults::is_own_constant(const Access& access) const {
  const auto leads_here = [&](const sim::Argument& argument) {
    return access.address - address_of(argument.pointer) < 4096 &&
           run_.buffers.near(argument.pointer) == nullptr;
  };
  const std::vector<sim::Argument>& arguments = run_.launch.arguments;
  return !access.writes && platform::is_program_constant(access.address) &&
         std::none_of(arguments.begin(), arguments.end(), leads_here);
}

// Just outside a variable, or far from a buffer but still nowhere near the host's memory.
Buffer* Faults::overrun_buffer(const Access& access) const {
  if (run_.buffers.arena().range().contains(access.address)) return closest_buffer(access.address);
  Buffer* overrun = run_.buffers.near(access.address - access.bytes);
  for (Buffer* touched : run_.launch.touched) {
    if (touched->home == Home::variable && touched->range.start - access.address <= 16)
      overrun = touched;
  }
  return overrun;
}

// Among the kernel's arguments and shared arrays.
Buffer* Faults::closest_buffer(Address address) const {
  std::vector<Buffer*> candidates = run_.launch.touched;
  for (const sim::Argument& argument : run_.launch.arguments)
    candidates.push_back(run_.buffers.near(argument.pointer));
  candidates.insert(candidates.end(), shared_.all().begin(), shared_.all().end());
  // An unsigned index that went below 0 comes out just under 2^32.
  const auto distance = [&](const Buffer* buffer) {
    const long long index = buffer->element_at(address);
    return std::min(std::llabs(index), std::llabs((1LL << 32) - index));
  };
  Buffer* best = nullptr;
  for (Buffer* buffer : candidates) {
    if (buffer != nullptr && (best == nullptr || distance(buffer) < distance(best))) best = buffer;
  }
  return best;
}

// Which argument, counted from 1, is a host pointer that leads to this address; 0 if none is.
std::size_t Faults::host_argument_before(Address address) const {
  const std::vector<sim::Argument>& arguments = run_.launch.arguments;
  std::size_t position = 0;
  Address closest = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Address pointer = address_of(arguments[i].pointer);
    if (pointer > closest && address - pointer < (1 << 20) &&
        run_.buffers.near(pointer) == nullptr) {
      closest = pointer;
      position = i + 1;
    }
  }
  return position;
}

// A bad index into a shared array is harmless: the access lands in that array or its surroundings.
void Faults::bad_index(const BadIndex& index) {
  block_.take_turn();
  const events::IndexOutsideArray event{block_.running_thread(), index,
                                        shared_.indexed_at(index.site)};
  if (event.array == nullptr) return stop_with(event);
  run_.launch.strays.add_bad_index(*event.array);
  bus_.publish(event);
}

void Faults::misaligned(const Misalignment& value, bool is_on_stack) {
  const Buffer* buffer = run_.buffers.near(value.address);
  // A wild pointer is better explained by the access that follows.
  if (buffer != nullptr || is_on_stack)
    stop_with(events::UsedMisaligned{block_.running_thread(), value, buffer});
}

// A copy of a vector type's size is taken for one, unless the buffer is known to hold another
// struct.
void Faults::check_copy(Range value, unsigned vector_sizes) {
  const std::size_t bytes = value.bytes;
  if (bytes == 0 || (vector_sizes & bytes) != bytes || (bytes & (bytes - 1)) != 0 ||
      value.start % bytes == 0)
    return;
  const sim::Unobserved unobserved;
  const Buffer* buffer = run_.buffers.near(value.start);
  if (buffer == nullptr || (buffer->element_bytes >= bytes && buffer->element_alignment < bytes))
    return;
  const Spot here = run_.here();
  misaligned({{here.file, here.line, here.column},
              value.start,
              format("vector of %zu bytes", bytes),
              bytes},
             false);
}

}  // namespace gpulearn::checker
