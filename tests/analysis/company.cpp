// Batches side by side, in orders that a test chooses.
#include <gpulearn/sim/engine/pace.hpp>

#include "analysis/scene.hpp"

namespace gpulearn::checker {
namespace {

class Company : public Scene {
 protected:
  // Block 0 runs alone, and meets each buffer and instruction. Then blocks 1 and 2 begin together.
  void SetUp() override {
    add_races_check(bus, run);
    add_unset_reads_check(bus, run);
    table.all_set = true;
    begin_launch(3, 1);
    TestBatch& alone = begin_block(0);
    write(alone, data, 0, 0.5F);
    read(alone, table, 0);
    end_block(alone);
    early = &begin_block(1, true, true);
    late = &begin_block(2, true, false);
    late->before_turn = [&] { ADD_FAILURE() << "the later batch waited"; };
  }

  static float& element(const Buffer& buffer, int index) {
    return reinterpret_cast<float*>(buffer.range.start)[index];
  }
  void observe(const TestBatch& batch, const Access& it) {
    threadIdx = {0, 0, 0};
    batch.core->observe(it.address, it.bytes, it.writes, it.mode, it.instruction);
  }
  void read(const TestBatch& batch, const Buffer& buffer, int index) {
    observe(batch, access(buffer, index, false, 4));
  }
  void write(const TestBatch& batch, const Buffer& buffer, int index, float value) {
    observe(batch, access(buffer, index, true, 5));
    element(buffer, index) = value;
  }
  void undo_late_when_alone() {
    early->before_alone = [&] { late->core->on(events::BatchUndone{}); };
  }
  void use_chunks_of(Buffer& buffer, unsigned shift) {
    buffer.sharing = {nullptr, shift};
    run.buffers.need_owners(buffer);
  }
  // Gives the size of the chunks afterwards, as a shift.
  unsigned write_neighbours() {
    write(*late, data, 257, 2);
    undo_late_when_alone();
    write(*early, data, 256, 1);
    end_block(*early);
    return data.sharing.chunk_shift;
  }
  void read_neighbours() {
    read(*late, table, 257);
    undo_late_when_alone();
    read(*early, table, 256);
    end_block(*early);
  }
  void end_both() {
    end_block(*early);
    late->before_turn = nullptr;
    end_block(*late);
  }

  Buffer& data = floats(300);
  Buffer& table = floats(300);
  TestBatch* early = nullptr;
  TestBatch* late = nullptr;
};

TEST_F(Company, BatchesThatUseDifferentChunksNeverWait) {
  write(*late, data, 256, 2);
  write(*early, data, 32, 1);
  read(*late, data, 256);
  EXPECT_TRUE(early->has_company);
  end_both();
  end_launch();
  EXPECT_EQ(findings(), "");
}

TEST_F(Company, AWriteThatCameTooEarlyIsUndoneWithItsTraces) {
  write(*late, data, 256, 2);
  undo_late_when_alone();
  read(*early, data, 256);
  EXPECT_EQ(element(data, 256), 0);
  end_block(*early);
  end_launch();
  EXPECT_THAT(findings(), testing::MatchesRegex("4: .uninitialized-read. block 1,[^\n]*\n"));
}

TEST_F(Company, AnInstructionThatMovesOnToAnotherChunkClaimsThatToo) {
  write(*late, data, 254, 2);
  write(*late, data, 255, 2);
  write(*late, data, 256, 2);
  late->core->on(events::BatchUndone{});
  EXPECT_EQ(element(data, 255), 0);
  EXPECT_EQ(element(data, 256), 0);
}

TEST_F(Company, ALaterBatchWaitsForAChunkAndThenFindsTheRace) {
  use_chunks_of(data, 2);
  write(*early, data, 256, 1);
  late->before_turn = [&] { end_block(*early); };
  read(*late, data, 256);
  end_block(*late);
  end_launch();
  EXPECT_THAT(findings(),
              Says("4: [race] block 2, thread 0 read element 256", "block 1, thread 0 writes"));
}

TEST_F(Company, NeighboursInOneChunkClaimSmallerOnesFromThenOn) {
  EXPECT_EQ(write_neighbours(), 8U);
}

TEST_F(Company, NeighboursInASmallBlocksChunkClaimATilesRows) {
  use_chunks_of(data, 8);
  EXPECT_EQ(write_neighbours(), 6U);
}

TEST_F(Company, NeighboursInATilesRowClaimSingleCells) {
  use_chunks_of(data, 6);
  EXPECT_EQ(write_neighbours(), 2U);
}

TEST_F(Company, ReadersOfOneChunkTrySmallerOnesBeforeTheyShareTheBuffer) {
  read_neighbours();
  EXPECT_EQ(table.sharing.chunk_shift, 8U);
  EXPECT_FALSE(table.sharing.has_many_readers);
}

TEST_F(Company, ReadersOfASmallBlocksChunkShareTheBuffer) {
  use_chunks_of(table, 8);
  read_neighbours();
  EXPECT_TRUE(table.sharing.has_many_readers);
}

TEST_F(Company, ReadersShareABufferAndTheFirstBlocksReadIsKept) {
  table.sharing.has_many_readers = true;
  read(*late, table, 7);
  read(*late, table, 8);
  read(*early, table, 7);
  end_both();
  EXPECT_EQ(run.launch.thread_of(table.shadow.read[7]).block, 1U);
  EXPECT_EQ(run.launch.thread_of(table.shadow.read[8]).block, 2U);
}

// Ends batches of this length, one after another, for this long.
struct Paced {
  void run_for(std::chrono::microseconds total, std::chrono::microseconds each_block,
               bool holds_turn = false) {
    for (const auto end = now + total; now < end;) {
      const auto took = each_block * static_cast<long long>(pace.batch_size());
      now += took;
      pace.batch_ended(pace.batch_size(), took, holds_turn ? took : took.zero(), now);
    }
  }

  sim::Pace::Time now;
  sim::Pace pace{now};
};

using namespace std::chrono_literals;

TEST(Pace, AShortLaunchStaysAloneAndALongOneDoesNot) {
  Paced launch;
  launch.run_for(500us, 10us);
  EXPECT_FALSE(launch.pace.wants_company());
  launch.run_for(1ms, 10us);
  launch.run_for(200ms, 5us);
  EXPECT_TRUE(launch.pace.wants_company());
  EXPECT_EQ(launch.pace.batch_size(), 100U);
}

TEST(Pace, CompanyThatDoesNotHelpIsSentAway) {
  for (const bool holds_turn : {false, true}) {
    Paced launch;
    launch.run_for(1ms, 10us);
    launch.run_for(40ms, holds_turn ? 9us : 20us, holds_turn);
    EXPECT_FALSE(launch.pace.wants_company());
  }
}

}  // namespace
}  // namespace gpulearn::checker
