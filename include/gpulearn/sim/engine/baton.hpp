// Lets one worker run at a time, in the order in which they queued. An observed launch uses it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace gpulearn::detail::sim {

class Baton {
 public:
  // For a new worker.
  void join() {
    std::unique_lock lock(mutex_);
    ++joined_;
    turn_.notify_all();
    wait_for(next_++, lock);
  }

  // For the holder, after inviting a worker, so that the order does not depend on when it starts.
  void await_newcomer() {
    std::unique_lock lock(mutex_);
    ++invited_;
    turn_.wait(lock, [&] { return joined_ == invited_; });
  }

  void pass_and_wait() {
    std::unique_lock lock(mutex_);
    ++serving_;
    turn_.notify_all();
    wait_for(next_++, lock);
  }

  void put_down() {
    const std::lock_guard lock(mutex_);
    ++serving_;
    turn_.notify_all();
  }

 private:
  void wait_for(std::uint64_t ticket, std::unique_lock<std::mutex>& lock) {
    turn_.wait(lock, [&] { return serving_ == ticket; });
  }

  std::mutex mutex_;
  std::condition_variable turn_;
  std::uint64_t serving_ = 0;  // The launching thread starts with it.
  std::uint64_t next_ = 1;
  unsigned invited_ = 0;
  unsigned joined_ = 0;
};

}  // namespace gpulearn::detail::sim
