// The chain of calls that leads to an instruction, also where the stack misleads.
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "checker/checked.hpp"
#include "instrument/calls.hpp"

namespace {

using Word = std::uintptr_t;

Word word(const void* pointer) { return reinterpret_cast<Word>(pointer); }

constexpr Word itself = 1;

// How many calls are found if this function's frame leads to `outer`, or to `itself`.
[[gnu::noinline]] long calls_with_outer_frame(Word outer) {
  volatile Word& link = *static_cast<Word*>(__builtin_frame_address(0));
  const Word right = link;
  link = outer == itself ? word(__builtin_frame_address(0)) : outer;
  const gpulearn::checker::Calls calls = gpulearn::checker::calls_here();
  link = right;
  return std::find(calls.begin(), calls.end(), 0) - calls.begin();
}

TEST(Calls, EndWhereAFramePointerIsWrong) {
  void* unreadable = mmap(nullptr, getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  const auto frame = word(__builtin_frame_address(0));
  for (const Word wrong :
       {Word{0}, itself, word(unreadable), word(unreadable) - 3, frame - 8192, frame + 3, ~Word{7}})
    EXPECT_EQ(calls_with_outer_frame(wrong), 2) << wrong;
  EXPECT_GT(calls_with_outer_frame(frame), 2);
  munmap(unreadable, getpagesize());
}

// The kernel is stopped in code that has no place, above the return addresses of earlier calls. Its
// own caller has been overwritten too.
TEST(Calls, LeadToAKernelsPresentLineWhateverTheStackHolds) {
  const Checked checked(R"(#include <csignal>
    #include <unistd.h>
    __host__ __device__ void library();
    __host__ __device__ __noinline__ void earlier(int depth) { if (depth > 0) earlier(depth - 1); }
    __global__ void stuck(int depth, void* garbage) {
      earlier(depth);
      void* volatile* frame = (void**)__builtin_frame_address(0);
      if (garbage) frame[0] = garbage, frame[1] = garbage;
      library();
    }
    int main(int, char** argv) { stuck<<<1, 1>>>(20, (void*)atol(argv[1])); }
    #line 1 "/usr/include/library.h"
    __host__ __device__ __noinline__ void library() {
      volatile char room[256];
      for (room[0] = kill(getpid(), SIGTERM);;) usleep(1000);
    })");
  for (const char* garbage : {"0", "4096"}) {
    const Outcome outcome = checked.run({}, garbage);
    EXPECT_EQ(outcome.status, 128 + SIGTERM);
    EXPECT_THAT(outcome.output, Says("lab.cu:9: note: kernel `stuck` was still running here"));
  }
}

}  // namespace
