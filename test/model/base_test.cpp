#include "base/text.hpp"
#include "idemcat/time.hpp"
#include "idemcat/uuid.hpp"
#include "support/errors.hpp"

namespace idemcat::test {

using namespace std::chrono_literals;

TEST_CASE("durations") {
  const std::pair<const char*, Duration> good[] = {
      {"200ms", 200ms},      {"90s", 90s},
      {"5m", 5min},          {"24h", 24h},
      {"7d", 168h},          {"1h30m", 90min},
      {"1.5h", 90min},       {"PT5M", 5min},
      {"P1DT2H", 26h},       {"pt0.25s", 250ms},
      {"P2W", 336h},         {"0", 0ms},
      {"forever", kForever}, {"99999999999999999999d", kForever}};
  for (const auto& [text, duration] : good) {
    INFO(text);
    CHECK(parseDuration(text) == duration);
    CHECK(parseDuration(formatDuration(duration)) == duration);
  }
  for (const char* text :
       {"", "5", "-5s", "5M", "5 m", "m", "1s1h", "P", "PT", "P1M", "1e3s", "infs"}) {
    INFO(text);
    CHECK_FAILS(parseDuration(text), invalid, "not a duration");
  }
  CHECK(expiryAfter(Timestamp(), kForever) == kEndOfTime);
}

TEST_CASE("times") {
  for (const char* text : {"1767225600000", "2026-01-01T00:00:00Z", "2026-01-01t00:00:00.000999z",
                           "2026-01-01 05:30:00+05:30", "2025-12-31T19:00:00-05:00"}) {
    INFO(text);
    CHECK(parseTimestamp(text) == std::chrono::sys_days(2026y / 1 / 1));
  }
  for (const char* text : {"", "2026-01-01", "2026-01-01T00:00:00", "2026-02-30T00:00:00Z", "1x"}) {
    INFO(text);
    CHECK_FAILS(parseTimestamp(text), invalid, "not a time");
  }
  CHECK(formatTimestamp(kEndOfTime) == "9999-12-31T23:59:59.999Z");
  CHECK(parseTimestamp("9999-12-31T23:59:59.999Z") == kEndOfTime);
  CHECK(formatTimestamp(fromEpochMs(-1)) == "1969-12-31T23:59:59.999Z");
  CHECK(formatTimestamp(Timestamp::max()) == "9223372036854775807");
}

TEST_CASE("a long list is cut short, and the rest counted") {
  const std::vector<std::string> items{"a", "b", "c"};
  CHECK(firstFewOf(items, 3) == "a, b, c");
  CHECK(firstFewOf(items, 2) == "a, b and 1 more");
  CHECK(firstFewOf(items, 1, "; ") == "a; and 2 more");
}

TEST_CASE("keys") {
  // From Python: uuid.uuid5(uuid.NAMESPACE_URL, "demo")
  CHECK(Key::fromText("demo").toString() == "966aaed4-cfe6-5120-89f0-64d6c459770b");
  const Key v7 = Key::parse("017F22E2-79B0-7CC3-98C4-DC0C0C07398F");
  CHECK(v7.toString() == "017f22e2-79b0-7cc3-98c4-dc0c0c07398f");
  CHECK(v7.madeAt() == fromEpochMs(0x017F22E279B0));
  CHECK_FALSE(Key::fromText("demo").madeAt());
  CHECK_FALSE(Key::tryParse("017f22e279b07cc398c4dc0c0c07398f"));
  CHECK_FALSE(Key::tryParse(""));
}

TEST_CASE("text for terminals") {
  CHECK(printable("a\n\x1b[2J\xff\u009b \u00e9\u8868") ==
        "a\\n\\u001b[2J\\xff\\u009b \u00e9\u8868");
  CHECK(abbreviate("\u8868\u8868", 4) == "\u8868...");
  CHECK(didYouMean("odrers", {"owners", "orders"}) == "; did you mean orders?");
  CHECK(didYouMean("x", {"y"}).empty());
}

}  // namespace idemcat::test
