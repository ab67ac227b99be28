#include <catch2/catch.hpp>

#include "idemcat/window.hpp"
#include "support/errors.hpp"
#include "support/windows.hpp"

namespace idemcat::test {
namespace {

WindowEntry numberedEntry(std::size_t number, std::int64_t expiryMs) {
  return {Key::fromText(std::to_string(number)), fromEpochMs(expiryMs)};
}

/// Entry n expires n seconds after the epoch.
std::vector<WindowEntry> numberedEntries(std::size_t first, std::size_t count) {
  std::vector<WindowEntry> entries;
  for (std::size_t number = first; number < first + count; ++number) {
    entries.push_back(numberedEntry(number, static_cast<std::int64_t>(number) * 1000));
  }
  return entries;
}

TEST_CASE("a key is live until the millisecond of its expiry") {
  const Key key = Key::fromText("k");
  CHECK_FALSE(hasLiveKey({}, key, fromEpochMs(0)));
  const Properties properties = recordKey({}, key, fromEpochMs(10), fromEpochMs(0));
  CHECK(hasLiveKey(properties, key, fromEpochMs(9)));
  CHECK_FALSE(hasLiveKey(properties, key, fromEpochMs(10)));
  CHECK_FALSE(hasLiveKey(properties, Key::fromText("other"), fromEpochMs(9)));
}

TEST_CASE("an unreadable window is neither taken for empty nor overwritten") {
  const Properties damaged{{std::string(kWindowProperty), "IS2OikKAfj5"}};
  CHECK_FAILS(hasLiveKey(damaged, Key{}, {}), damaged, "unknown version marker");
  CHECK_FAILS(recordKey(damaged, Key{}, kEndOfTime, {}), damaged, "unknown version marker");
}

TEST_CASE("recording drops expired entries and earlier copies, also among the added") {
  std::vector<WindowEntry> entries = numberedEntries(1, 4);
  const std::vector added{numberedEntry(3, 9000), numberedEntry(5, 8000), numberedEntry(3, 2500)};
  recordKeys(entries, added, fromEpochMs(1000));
  CHECK(listed(decodeWindow(encodeWindow(entries)).entries) ==
        listed({numberedEntry(2, 2000), numberedEntry(3, 2500), numberedEntry(4, 4000),
                numberedEntry(5, 8000)}));
}

TEST_CASE("at the ceiling") {
  const std::vector<WindowEntry> full = numberedEntries(1, kMaxLiveKeys);
  std::vector<WindowEntry> entries = full;
  const auto waitFor = [&](const std::vector<WindowEntry>& added, Timestamp now) {
    const Error error = errorOf([&] { recordKeys(entries, added, now); });
    CHECK(error.code() == ErrorCode::windowFull);
    return error.retryAfter().value_or(std::chrono::seconds{-1}).count();
  };

  SECTION("the wait lasts until all the added keys fit, and nothing is lost") {
    std::vector<WindowEntry> added = numberedEntries(20'000, 3);
    CHECK(waitFor(added, {}) == 3);
    added.push_back(numberedEntry(2, 99'000));
    CHECK(waitFor(added, {}) == 4);
    CHECK((entries == full));
  }
  SECTION("keys that are there already take no further room") {
    recordKeys(entries, full, {});
    CHECK((encodeWindow(entries) == encodeWindow(full)));
  }
  SECTION("more keys than a window holds have no wait that would help") {
    CHECK(waitFor(numberedEntries(20'000, kMaxLiveKeys + 1), {}) == -1);
  }
  SECTION("an overfull window can still be purged") {
    entries = numberedEntries(1, kMaxLiveKeys + 5);
    recordKeys(entries, {}, fromEpochMs(2000));
    CHECK(entries.size() == kMaxLiveKeys + 3);
  }
  SECTION("the wait does not overflow") {
    for (WindowEntry& entry : entries) {
      entry.expiry = Timestamp::max();
    }
    CHECK(waitFor(numberedEntries(0, 1), fromEpochMs(-1000)) == 9'223'372'036'854'777);
  }
}

}  // namespace
}  // namespace idemcat::test
