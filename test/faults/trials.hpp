#pragma once

// What the suites of this folder share.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

#include "idemcat/catalog.hpp"

namespace idemcat::test {

inline bool isLongRun() {
  const char* setting = std::getenv("IDEMCAT_TEST_LONG");
  return setting != nullptr && std::string_view(setting) == "1";
}

/// Choices that depend only on the seed.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  bool oneIn(std::size_t chances) { return below(chances) == 0; }
  template <typename Choices>
  auto pick(const Choices& choices) {
    return *std::next(std::begin(choices), static_cast<std::ptrdiff_t>(below(std::size(choices))));
  }

 private:
  std::mt19937_64 engine_;
};

/// What `check` finds, a line for each fault.
inline std::string faultsIn(Catalog& catalog) {
  std::string lines;
  catalog.check({}, [&](const Fault& fault) { lines += fault.kind + ": " + fault.message + '\n'; });
  return lines;
}

}  // namespace idemcat::test
