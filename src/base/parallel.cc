#include "base/parallel.h"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace ibid {

std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

void run_on_threads(std::size_t threads, const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace ibid
