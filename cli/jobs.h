// Work that is shared among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace dovetail::cli {

// For -j, which is 0 for one thread on each core.
inline size_t thread_count(uint32_t jobs, size_t items) {
  return std::min<size_t>(jobs != 0 ? jobs : std::max(std::thread::hardware_concurrency(), 1U), items);
}

// Calls `work(index, thread)` for each index below `count`. An exception stops them all, and is passed on.
template <class Work>
void in_parallel(size_t count, size_t threads, const Work& work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&](size_t thread) {
    try {
      for (size_t i = next++; i < count; i = next++) work(i, thread);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (size_t thread = 1; thread < threads; ++thread)
    others.push_back(std::async(std::launch::async, take_turns, thread));
  take_turns(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace dovetail::cli
