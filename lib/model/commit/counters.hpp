#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace idemcat::model {

/// How far one snapshot may move a table's sequence number or next row id, neither of which ever
/// goes back: half of what is left, so that a mistaken one leaves room for all that follow.
constexpr std::int64_t longestStepFrom(std::int64_t counter) {
  return (std::numeric_limits<std::int64_t>::max() - std::max<std::int64_t>(counter, 0)) / 2;
}

}  // namespace idemcat::model
