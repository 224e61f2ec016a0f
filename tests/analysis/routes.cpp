// An instruction that has a route misses nothing that the long way would find.
#include "analysis/scene.hpp"

namespace gpulearn::checker {
namespace {

class OpenRoute : public Scene {
 protected:
  // The first read prepares the buffer, and the second opens the route of line 8.
  void SetUp() override {
    add_races_check(bus, run);
    add_unset_reads_check(bus, run);
    add_overruns_check(bus, run);
    run.buffers.mark_set(data, {data.range.start, 90 * sizeof(float)});
    begin_launch(2, 64);
    block = &begin_block(0);
    read(0, 0);
    read(1, 1);
  }

  void observe(unsigned thread, const Access& it) {
    threadIdx = {thread, 0, 0};
    block->core->observe(it.address, it.bytes, it.writes, it.mode, it.instruction);
  }
  void read(unsigned thread, int index) { observe(thread, access(data, index, false, 8)); }
  void write(unsigned thread, int index, std::size_t bytes = sizeof(float)) {
    Access it = access(data, index, true, 16);
    it.bytes = bytes;
    observe(thread, it);
    ++*bytes_at(it.address);
  }
  std::string findings_at_end() {
    end_block(*block);
    end_launch();
    return findings();
  }

  Buffer& data = floats(100);
  TestBatch* block = nullptr;
};

TEST_F(OpenRoute, SeesAWriteToABufferThatWasOnlyReadSoFar) {
  write(2, 5);
  read(40, 5);
  EXPECT_THAT(findings_at_end(), testing::HasSubstr("[race]"));
}

TEST_F(OpenRoute, SeesAWriteOfOneByte) {
  write(2, 2);
  read(3, 3);
  write(4, 5, 1);
  read(40, 5);
  EXPECT_THAT(findings_at_end(), testing::HasSubstr("[race]"));
}

TEST_F(OpenRoute, FollowsAWriteAfterABarrier) {
  write(2, 5);
  read(3, 3);
  block->core->on(events::BarrierReleased{64});
  read(40, 5);
  EXPECT_EQ(findings_at_end(), "");
}

TEST_F(OpenRoute, LeavesItsReadsForALaterWriteToMeet) {
  read(40, 5);
  write(2, 5);
  EXPECT_THAT(findings_at_end(), testing::HasSubstr("[race]"));
}

TEST_F(OpenRoute, SeesAnElementThatIsNotSet) {
  read(2, 90);
  EXPECT_THAT(findings_at_end(), testing::HasSubstr("[uninitialized-read]"));
}

TEST_F(OpenRoute, EndsWhereItsBufferDoes) {
  read(2, 100);
  EXPECT_THAT(findings_at_end(), testing::HasSubstr("[out-of-bounds]"));
}

}  // namespace
}  // namespace gpulearn::checker
