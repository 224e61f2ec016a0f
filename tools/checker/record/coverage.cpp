// Keeps, for the running launch, the touches of each buffer that it reads or writes.
#include <memory>

#include "checker/record/touches.hpp"

namespace gpulearn::checker::record::coverage {
namespace {

struct Covered {
  Touches reads, writes;
  bool in_use = false;
  Count first_block = 0;
};

struct Coverages {
  std::vector<std::unique_ptr<Covered>> by_buffer;
  std::vector<report::ArrayId> in_use;
};

[[gnu::noinline]] Covered& start_using(const Buffer& buffer) {
  auto& all = the<Coverages>();
  if (all.by_buffer.size() <= static_cast<std::size_t>(buffer.number))
    all.by_buffer.resize(buffer.number + 1);
  std::unique_ptr<Covered>& covered = all.by_buffer[buffer.number];
  if (covered == nullptr) covered = std::make_unique<Covered>();
  covered->reads.begin_launch(buffer);
  covered->writes.begin_launch(buffer);
  covered->in_use = true;
  covered->first_block = block->number;
  all.in_use.push_back(buffer.number);
  return *covered;
}

}  // namespace

void add(const Buffer& buffer, const Request& request) {
  const auto& by_buffer = the<Coverages>().by_buffer;
  Covered* covered = static_cast<std::size_t>(buffer.number) < by_buffer.size()
                         ? by_buffer[buffer.number].get()
                         : nullptr;
  if (covered == nullptr || !covered->in_use) covered = &start_using(buffer);
  if (buffer.is_shared() && covered->first_block != block->number) return;
  (request.op == Op::read ? covered->reads : covered->writes).add(buffer.range.start, request);
}

std::vector<report::Use> take(bool with_pictures) {
  std::vector<report::Use> uses;
  uses.reserve(the<Coverages>().in_use.size());
  for (const report::ArrayId number : the<Coverages>().in_use) {
    Covered& covered = *the<Coverages>().by_buffer[number];
    uses.push_back({number, "", covered.reads.elements(), covered.reads.element_bytes(), 0,
                    with_pictures ? covered.reads.picture() : covered.reads.counts(),
                    with_pictures ? covered.writes.picture() : covered.writes.counts()});
  }
  discard();
  return uses;
}

void discard() {
  auto& all = the<Coverages>();
  for (const report::ArrayId number : all.in_use) {
    Covered& covered = *all.by_buffer[number];
    covered.reads.clear();
    covered.writes.clear();
    covered.in_use = false;
  }
  all.in_use.clear();
}

void forget(const Buffer& buffer) {
  auto& by_buffer = the<Coverages>().by_buffer;
  if (static_cast<std::size_t>(buffer.number) < by_buffer.size()) by_buffer[buffer.number].reset();
}

}  // namespace gpulearn::checker::record::coverage
