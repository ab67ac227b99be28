#include "base/jitter.hpp"

#include <random>

namespace idemcat {

std::chrono::nanoseconds jittered(std::chrono::nanoseconds wait) {
  thread_local std::minstd_rand generator{std::random_device{}()};
  return wait / 2 +
         decltype(wait){std::uniform_int_distribution<std::int64_t>(0, wait.count())(generator)};
}

}  // namespace idemcat
