#include "window/reader.hpp"

#include <algorithm>
#include <tuple>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "idemcat/window.hpp"
#include "samples.hpp"
#include "support/errors.hpp"
#include "support/windows.hpp"
#include "window/explain.hpp"
#include "window/format.hpp"

namespace idemcat::test {
namespace {

constexpr std::string_view kSpeltKey = "bb1ad573-19b8-7cd8-a8fb-0e6f684df992";

/// A window of `entries`, in which each K stands for a key's text.
std::string spelt(std::string entries, std::string_view flags = "01") {
  for (std::size_t at = entries.find('K'); at != std::string::npos; at = entries.find('K')) {
    entries.replace(at, 1, fmt::format("'{}", kSpeltKey));
  }
  return windowOf(fmt::format("3a 29 0a {} f8 {}", flags, entries));
}

/// The entries, and then the damage if there is any.
std::string outcomeOf(const DecodedWindow& window) {
  return listed(window.entries) + (window.damage ? window.damage->describe() : "");
}

TEST_CASE("every Smile spelling of an entry is read") {
  const std::vector<std::pair<std::string, std::int64_t>> cases{
      {"80 'k 63 'BB1AD573-19B8-7CD8-A8FB-0E6F684DF992 80 'e c2", 1},
      {"80 'k a2 K 80 'e c1", -1},
      {"80 'k e0 K fc 80 'e 24 82", 1},
      {"80 'k e4 K fc 80 'e 25 00 00 00 00 82", 1},
      {"34 'k fc 63 K 34 'e fc df", -16},
      {"80 'k 63 K 80 'e 26 81 7f 01", -1},
      {"80 'k 63 K 80 'e 26 82 00 40 00", 256},
      {"80 'k 63 K 80 'e 26 88 3f 7f 7f 7f 7f 7f 7f 7f 7f 01", INT64_MAX},
      {"80 'k 63 K 80 'e 24 1f 7f 7f 7f bf", INT32_MIN},
      {"80 'k 63 K 80 'e 25 03 7f 7f 7f 7f 7f 7f 7f 7f bf", INT64_MIN},
  };
  for (const auto& [fields, expiry] : cases) {
    INFO(fields);
    CHECK(outcomeOf(decodeWindow(spelt("fa " + fields + " fb f9"))) ==
          fmt::format("{}={} ", kSpeltKey, expiry));
  }
}

TEST_CASE("the table of shared names takes long references and starts again when full") {
  std::string entries;
  for (int i = 0; i < 512; ++i) {
    entries += "fa 80 'k 63 K 80 'e c0 fb ";
  }
  entries += "fa 33 fc 63 K 33 fd c0 fb  fa 80 'e c0 80 'k 63 K fb  fa 40 c2 41 63 K fb ";
  const DecodedWindow sound = decodeWindow(spelt(entries + "f9"));
  CHECK_FALSE(sound.damage);
  CHECK(sound.entries.size() == 515);
  CHECK_THAT(outcomeOf(decodeWindow(spelt(entries + "fa 42"))), Catch::Contains("shared text 2"));
}

TEST_CASE("the table of shared keys takes long references and starts again when full") {
  std::mt19937_64 random(3);
  const std::vector<WindowEntry> pool = randomEntries(random, 1025);
  const auto entryWith = [](const std::string& key) { return "fa 80 'k " + key + " 80 'e c0 fb "; };
  std::string entries = entryWith("e0 K fc");  // Long text takes no place in the table.
  for (std::size_t i = 0; i < 1024; ++i) {
    entries += entryWith("63 '" + pool[i].key.toString());
  }
  entries += entryWith("1f") + entryWith("ef fd") + entryWith("63 '" + pool[1024].key.toString());
  const DecodedWindow window = decodeWindow(spelt(entries + entryWith("01") + "f9", "02"));
  REQUIRE(window.entries.size() == 1029);
  CHECK(window.entries[1025].key == pool[30].key);
  CHECK(window.entries[1026].key == pool[1021].key);
  CHECK(window.entries[1028].key == pool[1024].key);
}

TEST_CASE("damage is named, with its offset, after the entries before it") {
  // What follows the sound entry starts at byte 49, in character 68.
  const auto after = [](const std::string& rest) {
    return spelt("fa 80 'k 63 K 80 'e c2 fb " + rest);
  };
  const std::vector<std::tuple<std::string, std::size_t, std::string, std::size_t>> cases{
      {"", 0, "empty text", 0},
      {"IS", 0, "truncated in the version marker", 2},
      {"IS2OikKAfj5", 0, "unknown version marker \"IS2\"", 0},
      {"IS10OikKAfj5", 0, "unknown version marker \"IS10\"", 0},
      {"\x1b[31m", 0, "unknown version marker \"\\u001b[3\"", 0},
      {"IS1", 0, "truncated in the Smile header", 3},
      {"IS1OikKAf", 0, "truncated in the array", 9},
      {"IS1OikK*fj5", 0, "bad base64 character '*'", 7},
      {"IS1OikKA+j5", 0, "'+' (base64url has - and _", 8},
      {"IS1OikK=fj5", 0, "bad base64 character '='", 7},
      {"IS1OikKAfj5\n", 0, "bad base64 character 0x0a", 11},
      {"IS1OikKAfj5===", 0, "padding", 11},
      {"IS1OikKAfj5A", 0, "extra character", 11},
      {windowOf("f8 f9"), 0, "no Smile header", 3},
      {spelt("f9", "11"), 0, "unknown Smile version 1", 7},
      {windowOf("3a 29 0a 01 fa fb"), 0, "0xfa (an object): expected the array", 8},
      {spelt("f8 f8 f8"), 0, "0xf8 (an array): expected an entry", 9},
      {spelt("fa 40", "00"), 0, "which the header rules out", 11},
      {after("21"), 1, "0x21 (null)", 68},
      {after("f9 ff 00"), 1, "extra data", 71},
      {after("fa fb"), 1, "missing field \"k\"", 69},
      {after("fa 40 63 K fb"), 1, "missing field \"e\"", 120},
      {after("fa 82 'ttl"), 1, "extra field \"ttl\"", 69},
      {after("fa c0 'é"), 1, "extra field \"é\"", 69},
      {after("fa 20"), 1, "extra field \"\"", 69},
      {after("fa 41 c0 41"), 1, "a second \"e\"", 72},
      {after("fa f9"), 1, "0xf9: expected a field name", 69},
      {after("fa 34 'k"), 1, "truncated in a field name", 73},
      {after("fa 40 44 'hello"), 1, "the key \"hello\" is not a UUID", 71},
      {after("fa 40 63 'bb1ax"), 1, "is not a UUID", 77},
      {after("fa 40 63 'bb1a"), 1, "truncated in a key", 78},
      {after("fa 40 e0 K 'x fc"), 1, "goes on", 120},
      {after("fa 40 01"), 1, "which the header rules out", 71},
      {after("fa 40 fd 7f 7f 7f bf"), 1, "(binary data): expected a key", 71},
      {after("fa 41 29"), 1, "(a fraction): expected an expiry", 71},
      {after("fa 41 25 01"), 1, "truncated in an expiry", 74},
      {after("fa 41 25 01 fb"), 1, "bad byte 0xfb in an expiry", 73},
      {after("fa 41 24 20 00 00 00 80"), 1, "does not fit in 32 bits", 77},
      {after("fa 41 25 04 00 00 00 00 00 00 00 00 80"), 1, "does not fit in 64 bits", 84},
      {after("fa 41 26 0f 7f 7f 7f bf"), 1, "has 2147483647 bytes", 71},
      {after("fa 41 26 81 80"), 1, "bad byte 0x80 in an expiry", 73},
      {"IS1" + std::string(window::kMaxChars, 'A'), 0, "limit of 8 MiB", window::kMaxChars},
  };
  for (const auto& [text, before, reason, offset] : cases) {
    INFO(reason);
    const DecodedWindow window = decodeWindow(text);
    CHECK(window.entries.size() == before);
    CHECK_THAT(outcomeOf(window),
               Catch::Contains(reason) && Catch::EndsWith(fmt::format(" at offset {}", offset)));
  }
}

TEST_CASE("no window past the limit of entries is read or written") {
  std::vector<WindowEntry> entries(window::kMaxEntries, {Key{}, fromEpochMs(1767225600000)});
  std::string text = encodeWindow(entries);
  CHECK_FALSE(decodeWindow(text).damage);
  // Three entries are 147 bytes, or 196 whole characters.
  text.insert(1003, text, 1003, 196);
  const DecodedWindow over = decodeWindow(text);
  CHECK(over.entries.size() == window::kMaxEntries);
  CHECK(over.damage.value().reason == "more entries than the limit of 100000");
  entries.emplace_back();
  CHECK_FAILS(encodeWindow(entries), invalid, "the limit is 100000");
}

TEST_CASE("encoding and then decoding gives the entries back, sorted") {
  std::mt19937_64 random(4);
  for (std::size_t count = 0; count < 400; ++count) {
    const std::vector<WindowEntry> sorted = randomEntries(random, count);
    std::vector<WindowEntry> shuffled = sorted;
    std::shuffle(shuffled.begin() + static_cast<std::ptrdiff_t>(random() % (count + 1)),
                 shuffled.end(), random);
    const DecodedWindow window = decodeWindow(encodeWindow(shuffled));
    REQUIRE((!window.damage && window.entries == sorted));
  }
}

TEST_CASE("a window cut anywhere is truncated there, and keeps its whole entries") {
  std::mt19937_64 random(5);
  const std::vector<WindowEntry> entries = randomEntries(random, 200);
  const std::string text = encodeWindow(entries);
  std::size_t kept = 0;
  for (std::size_t length = 1; length < text.size(); ++length) {
    const DecodedWindow cut = decodeWindow(std::string_view(text).substr(0, length));
    REQUIRE((cut.damage && cut.damage->reason.starts_with("truncated")));
    REQUIRE(cut.damage->offset == length);
    REQUIRE(cut.entries.size() - std::exchange(kept, cut.entries.size()) <= 1);
    REQUIRE((kept == 0 || cut.entries.back() == entries[kept - 1]));
  }
  CHECK(kept == entries.size());
}

TEST_CASE("with any byte changed, the fast path and the token reader agree") {
  std::mt19937_64 random(6);
  std::vector<WindowEntry> entries = randomEntries(random, 4);
  entries[0].expiry = fromEpochMs(0);
  entries[1].expiry = fromEpochMs(1767225600000);
  entries[2].expiry = entries[3].expiry = kEndOfTime;
  std::string text = encodeWindow(entries);
  std::vector<std::uint8_t> bytes(window::bytesInBase64(text.size() - 3));
  window::kernels().decodeBase64(text.substr(3), bytes.data());
  // An observer turns the fast path off.
  const window::TokenObserver observer = [](std::size_t, std::string_view) {};
  for (std::uint8_t& byte : bytes) {
    // The last of the 256 steps puts the byte back.
    for (int step = 0; step < 256; ++step) {
      ++byte;
      window::kernels().encodeBase64(bytes, &text[3]);
      REQUIRE(outcomeOf(decodeWindow(text)) == outcomeOf(window::readWindow(text, observer)));
    }
  }
}

TEST_CASE("an explanation covers each byte, up to and with the damage") {
  std::string dump;
  window::explainWindow(spelt("fa 80 'k 63 K 80 'e 24 01 80 fb fa 41 21 fb"),
                        [&dump](const window::ExplainedToken& token) {
                          dump += fmt::format("{} {}+{} {}\n", token.offset, token.byteOffset,
                                              token.bytes.size(), token.meaning);
                        });
  CHECK(dump == R"dump(3 0+4 Smile header: names shared, values not shared
8 4+1 start of the array
9 5+1 start of entry 1
11 6+2 field "k"
13 8+37 key bb1ad573-19b8-7cd8-a8fb-0e6f684df992
63 45+2 field "e"
65 47+3 expiry 32 (1970-01-01T00:00:00.032Z)
69 50+1 end of the entry
71 51+1 start of entry 2
72 52+1 field "e"
73 53+2 damage: wrong Smile token 0x21 (null): expected an expiry as an integer at offset 73
)dump");
}

}  // namespace
}  // namespace idemcat::test
