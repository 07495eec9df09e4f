#include "base/threads.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace pmpp {

void in_parallel(s64 count, int threads, const std::function<void(s64)>& body) {
  in_parallel_runs(count, threads, [&](s64 first, s64 end) {
    for (s64 i = first; i < end; ++i) body(i);
  });
}

void in_parallel_runs(s64 count, int threads, const std::function<void(s64, s64)>& body) {
  const s64 batch = count / (s64{64} * threads) + 1;
  std::atomic<s64> next = 0;
  const auto work = [&] {
    for (s64 first = next.fetch_add(batch); first < count; first = next.fetch_add(batch))
      body(first, std::min(first + batch, count));
  };
  std::vector<std::future<void>> others;
  for (s64 thread = 1; thread < std::min<s64>(threads, count); ++thread) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace pmpp
