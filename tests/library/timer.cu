#include "support/device.hpp"

#include <stdexcept>
#include <vector>

namespace {

__global__ void count(int* launches) { ++*launches; }

class Timer : public testing::Test {
 protected:
  void launch() { timer.launch(count, one_thread, launches); }
  int launched() const { return launches.to_host()[0]; }

  gl::Timer timer;
  gl::DeviceBuffer<int> launches = gl::to_device(std::vector<int>{0});
};

TEST_F(Timer, MeasureRunsItsBodyOnceAndContainsItsKernels) {
  const gl::Timing timing = timer.measure([&] {
    launch();
    timer.kernel([&] { gl::launch_async(nullptr, count, one_thread, launches); });
  });
  EXPECT_EQ(launched(), 2);
  EXPECT_GT(timing.kernel_ms, 0);
  EXPECT_GE(timing.end_to_end_ms, timing.kernel_ms);
  EXPECT_EQ(timing.simulated, gl::simulated);
}

TEST_F(Timer, KernelsAddUpAndHostWorkCountsOnlyEndToEnd) {
  const gl::Timing timing = timer.measure([&] {
    for (int i = 0; i < 3; ++i) timer.kernel([] { usleep(10'000); });
    usleep(20'000);
  });
  // Sleeping gives lower bounds, which hold on a machine of any speed.
  EXPECT_GE(timing.kernel_ms, 21);
  EXPECT_GE(timing.end_to_end_ms - timing.kernel_ms, 15);
  EXPECT_GE(gl::cpu_ms([] { usleep(5'000); }), 5);
}

TEST_F(Timer, MedianOfWarmsUpOnceAndRepeats) {
  timer.median_of(4, [&] { launch(); });
  EXPECT_EQ(launched(), 5);
  EXPECT_EQ(gl::detail::median({9, 1, 3}), 3);
  EXPECT_EQ(gl::detail::median({9, 1, 3, 5}), 4);
}

TEST_F(Timer, MisuseIsNamedAndLeavesItUsable) {
  const auto no_work = [] {};
  const auto once = [&] { launch(); };
  EXPECT_THAT(MESSAGE_OF(timer.measure(no_work)), Says(line_here(), "no kernel", "cpu_ms"));
  EXPECT_THAT(MESSAGE_OF(launch()), Says("outside measure()", "wrap it"));
  EXPECT_THAT(MESSAGE_OF(timer.kernel(no_work)), Says("outside measure()", "wrap it"));
  EXPECT_THAT(MESSAGE_OF(timer.measure([&] { timer.measure(once); })),
              Says("inside measure()", "help"));
  EXPECT_THAT(MESSAGE_OF(timer.measure([&] { timer.kernel(once); })), Says("count twice", "help"));
  EXPECT_THAT(MESSAGE_OF(timer.median_of(0, once)), Says("0 runs", "1 or more"));
  EXPECT_THROW(timer.measure([] { throw std::logic_error("from the body"); }), std::logic_error);
  EXPECT_EQ(launched(), 0);
  timer.measure(once);
  EXPECT_EQ(launched(), 1);
}

}  // namespace
