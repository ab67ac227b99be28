#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "idemcat/window.hpp"

namespace idemcat::test {

/// Random keys, in stored order. Expiries are mostly of today, with every other size of integer
/// and some ties among them.
std::vector<WindowEntry> randomEntries(std::mt19937_64& random, std::size_t count);

/// "KEY=EXPIRY KEY=EXPIRY ", which a failed check can show.
std::string listed(const std::vector<WindowEntry>& entries);

}  // namespace idemcat::test
