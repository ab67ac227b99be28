#include "support/windows.hpp"

#include <algorithm>
#include <tuple>

namespace idemcat::test {

std::vector<WindowEntry> randomEntries(std::mt19937_64& random, std::size_t count) {
  std::vector<WindowEntry> entries(count);
  for (WindowEntry& entry : entries) {
    for (std::uint8_t& byte : entry.key.bytes) {
      byte = static_cast<std::uint8_t>(random());
    }
    const auto bits = static_cast<std::int64_t>(random());
    const bool ofToday = random() % 3 != 0;
    entry.expiry = fromEpochMs(ofToday ? 1'767'225'600'000 + bits % 500 : bits >> random() % 64);
  }
  std::ranges::sort(entries, {}, [](const WindowEntry& e) { return std::tie(e.expiry, e.key); });
  return entries;
}

std::string listed(const std::vector<WindowEntry>& entries) {
  std::string text;
  for (const WindowEntry& entry : entries) {
    text += entry.key.toString() + '=' + std::to_string(toEpochMs(entry.expiry)) + ' ';
  }
  return text;
}

}  // namespace idemcat::test
