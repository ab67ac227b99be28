// The files in test/data/is1 are the output of Apache Polaris 1.7.0.

#include <algorithm>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "idemcat/window.hpp"
#include "samples.hpp"
#include "support/errors.hpp"
#include "support/windows.hpp"

namespace idemcat::test {
namespace {

std::vector<nlohmann::json> vectorsIn(const std::string& name, std::size_t atLeast) {
  std::vector<nlohmann::json> vectors;
  std::istringstream lines(readSample(name));
  for (std::string line; std::getline(lines, line);) {
    vectors.push_back(nlohmann::json::parse(line));
  }
  REQUIRE(vectors.size() >= atLeast);
  return vectors;
}

/// Checks that the vector's window decodes to its entries, and gives those.
std::vector<WindowEntry> checkDecoding(const nlohmann::json& vector) {
  std::vector<WindowEntry> entries;
  for (const nlohmann::json& entry : vector.at("entries")) {
    entries.push_back(
        {Key::parse(entry.at("key").get<std::string>()), fromEpochMs(entry.at("expiry_ms"))});
  }
  const DecodedWindow decoded = decodeWindow(vector.at("window").get<std::string>());
  CHECK_FALSE(decoded.damage);
  CHECK(listed(decoded.entries) == listed(entries));
  return entries;
}

TEST_CASE("Polaris's windows decode, and encode to the same text from any order") {
  for (const nlohmann::json& vector : vectorsIn("windows.jsonl", 32)) {
    INFO(vector.at("name"));
    std::vector<WindowEntry> entries = checkDecoding(vector);
    CHECK(encodeWindow(entries) == vector.at("window"));
    std::ranges::reverse(entries);
    CHECK(encodeWindow(entries) == vector.at("window"));
  }
}

TEST_CASE("the spellings that Polaris reads but does not write decode") {
  for (const nlohmann::json& vector : vectorsIn("other-encodings.jsonl", 8)) {
    const auto name = vector.at("name").get<std::string>();
    INFO(name);
    const DecodedWindow decoded{checkDecoding(vector), std::nullopt};
    CHECK(decoded.isSorted() == (name != "not sorted"));
    CHECK(decoded.repeatsKey() == name.starts_with("one key twice"));
  }
}

TEST_CASE("a window follows Polaris's through each step") {
  Properties properties{{"metadata-location", "kept"}};
  for (const nlohmann::json& step : vectorsIn("record-steps.jsonl", 120)) {
    const Key key = Key::parse(step.at("key").get<std::string>());
    const Timestamp now = fromEpochMs(step.at("now_ms"));
    REQUIRE(hasLiveKey(properties, key, now) == step.at("live_before").get<bool>());
    properties = recordKey(properties, key, fromEpochMs(step.at("expiry_ms")), now);
    REQUIRE(properties == Properties{{"metadata-location", "kept"},
                                     {std::string(kWindowProperty), step.at("window_after")}});
  }
}

TEST_CASE("a full window makes a new key wait as long as Polaris does") {
  const std::string text = fullWindow();
  const Properties full{{std::string(kWindowProperty), text}};
  const std::vector<WindowEntry> entries = decodeWindow(text).entries;
  REQUIRE(entries.size() == kMaxLiveKeys);
  CHECK((encodeWindow(entries) == text));

  const Key key = Key::fromText("one more");
  const auto waitAt = [&](std::int64_t ms) {
    const Error error = errorOf([&] { recordKey(full, key, kEndOfTime, fromEpochMs(ms)); });
    CHECK(error.code() == ErrorCode::windowFull);
    return error.retryAfter().value().count();
  };
  CHECK(waitAt(1767225600000) == 101);
  CHECK(waitAt(1767225699499) == 2);
  CHECK(waitAt(1767225699500) == 1);
  const Timestamp later = fromEpochMs(1767225700500);
  CHECK(hasLiveKey(recordKey(full, key, kEndOfTime, later), key, later));
}

}  // namespace
}  // namespace idemcat::test
