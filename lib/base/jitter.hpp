#pragma once

#include <chrono>

namespace idemcat {

/// Between half and one and a half times `wait`, so that those who collided part ways.
std::chrono::nanoseconds jittered(std::chrono::nanoseconds wait);

}  // namespace idemcat
