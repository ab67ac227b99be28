#include "warehouse/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace idemcat::warehouse {

void sideBySide(std::size_t count, std::size_t threads,
                const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto takeTurns = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
      }
    } catch (...) {
      next = count;
      const std::lock_guard guard(mutex);
      failure = failure ? failure : std::current_exception();
    }
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min(threads, count)) {
    others.emplace_back(takeTurns);
  }
  takeTurns();
  others.clear();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace idemcat::warehouse
