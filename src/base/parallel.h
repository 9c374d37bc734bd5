#pragma once

#include <cstddef>
#include <functional>

namespace ibid {

// The cores that this process may use.
std::size_t core_count();

// Runs `work` on that many threads, this one among them, and waits for all. Rethrows the first
// exception.
void run_on_threads(std::size_t threads, const std::function<void()>& work);

}  // namespace ibid
