#include "checker/host_stack.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace gpulearn::checker {
namespace {

bool is_in_function_of(const StackArray& array, sim::Site site) {
  return site.file != nullptr && array.first_line <= site.line && site.line <= array.last_line &&
         std::filesystem::path(site.file).filename() ==
             std::filesystem::path(array.file).filename();
}

// Those of the functions that are running, the largest first.
std::vector<const StackArray*> arrays_in(const Calls& calls, const Sites& sites) {
  std::vector<const StackArray*> arrays;
  for (const StackArray* array = large_stack_arrays; array != nullptr; array = array->next) {
    if (std::any_of(calls.begin(), calls.end(),
                    [&](Address call) { return is_in_function_of(*array, sites.at(call)); }))
      arrays.push_back(array);
  }
  std::stable_sort(arrays.begin(), arrays.end(), [](const StackArray* a, const StackArray* b) {
    return a->bytes != b->bytes ? a->bytes > b->bytes : a->line < b->line;
  });
  return arrays;
}

// The list is full, and mostly of the same few calls.
bool is_recursion(const Calls& calls) {
  return calls.back() != 0 && std::set(calls.begin(), calls.end()).size() < calls.size() * 2 / 3;
}

}  // namespace

std::optional<Draft> explain_stack_overflow(const void* interrupted, const Sites& sites) {
  const std::size_t stack_bytes = overflowed_stack_bytes(interrupted);
  if (stack_bytes == 0) return std::nullopt;
  const Calls calls = sites.calls_of(interrupted);
  Draft draft(Kind::stack_overflow, sites.first_of(calls),
              format("the host's stack of %zu KiB overflows here", stack_bytes >> 10),
              "a local array is on the stack, so make a large one a std::vector, or static");
  if (is_recursion(calls)) {
    draft.help = "check that the recursion ends; if it has to go so deep, use a loop instead";
    return draft;
  }
  const std::vector<const StackArray*> arrays = arrays_in(calls, sites);
  std::size_t total = 0;
  for (const StackArray* array : arrays) total += array->bytes;
  if (total < stack_bytes / 2) return draft;

  const StackArray& largest = *arrays.front();
  draft.spot = sim::Site{largest.file, largest.line};
  draft.message = format("the local array `%s` takes %zu KiB, and the host's stack has %zu KiB",
                         largest.name, largest.bytes >> 10, stack_bytes >> 10);
  for (auto other = arrays.begin() + 1; other != arrays.end(); ++other) {
    draft.note(sim::Site{(*other)->file, (*other)->line},
               format("`%s` takes another %zu KiB", (*other)->name, (*other)->bytes >> 10));
  }
  return draft;
}

}  // namespace gpulearn::checker
