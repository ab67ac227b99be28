#include "window/kernels.hpp"

#include <cctype>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include "support/windows.hpp"

namespace idemcat::window {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::string encodedBy(const Kernels& chosen, const Bytes& bytes) {
  std::vector<char> text(base64CharsFor(bytes.size()));
  chosen.encodeBase64(bytes, text.data());
  return {text.begin(), text.end()};
}

TEST_CASE("base64url is that of RFC 4648 at every length") {
  const Kernels& chosen = *GENERATE(&portableKernels(), &kernels());
  CHECK(encodedBy(chosen, {'f', 'o', 'o', 'b', 'a'}) == "Zm9vYmE");
  CHECK(encodedBy(chosen, {0xfb, 0xff, 0xbe, 0x00}) == "-_--AA");

  std::mt19937_64 random(1);
  for (Bytes bytes; bytes.size() < 300; bytes.push_back(static_cast<std::uint8_t>(random()))) {
    const std::string text = encodedBy(chosen, bytes);
    REQUIRE(text == encodedBy(portableKernels(), bytes));
    Bytes decoded(bytes.size());
    REQUIRE(chosen.decodeBase64(text, decoded.data()) == text.size());
    REQUIRE(decoded == bytes);
  }
}

TEST_CASE("decoding stops at any character outside base64url, wherever it stands") {
  const Kernels& chosen = *GENERATE(&portableKernels(), &kernels());
  for (int code = 0; code < 256; ++code) {
    const auto c = static_cast<char>(code);
    const bool isDigit = std::isalnum(code) != 0 || c == '-' || c == '_';
    for (std::size_t place = 0; place < 80; ++place) {
      std::string text(80, 'A');
      text[place] = c;
      Bytes bytes(60);
      REQUIRE(chosen.decodeBase64(text, bytes.data()) == (isDigit ? text.size() : place));
    }
  }
}

TEST_CASE("keys are read and written as libuuid does it") {
  const Kernels& chosen = *GENERATE(&portableKernels(), &kernels());
  std::mt19937_64 random(2);
  for (const WindowEntry& entry : test::randomEntries(random, 200)) {
    Bytes text(36);
    chosen.formatKey(entry.key, text.data());
    REQUIRE(std::string(text.begin(), text.end()) == entry.key.toString());
  }
  for (int code = 0; code < 256; ++code) {
    for (std::size_t place = 0; place < 36; ++place) {
      std::string text = "01234567-89ab-cdef-ABCD-EF9876543210";
      text[place] = static_cast<char>(code);
      Key key;
      const bool parsed = chosen.parseKey(Bytes(text.begin(), text.end()).data(), key);
      REQUIRE(((parsed ? std::optional(key) : std::nullopt) == Key::tryParse(text)));
    }
  }
}

}  // namespace
}  // namespace idemcat::window
