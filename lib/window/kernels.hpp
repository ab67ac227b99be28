#pragma once

// The loops in which a large window spends its time: base64url, and keys to and from text.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "idemcat/uuid.hpp"

namespace idemcat::window {

inline constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
inline constexpr std::string_view kHexDigits = "0123456789abcdef";
inline constexpr std::uint8_t kNoDigit = 0xff;

/// For each byte, its place in `digits` or in `otherCase`, or else kNoDigit.
constexpr std::array<std::uint8_t, 256> digitValues(std::string_view digits,
                                                    std::string_view otherCase = {}) {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (const std::string_view alphabet : {digits, otherCase}) {
    for (std::size_t i = 0; i < alphabet.size(); ++i) {
      values[static_cast<std::uint8_t>(alphabet[i])] = static_cast<std::uint8_t>(i);
    }
  }
  return values;
}

inline constexpr auto kBase64Values = digitValues(kBase64Digits);
inline constexpr auto kHexValues = digitValues(kHexDigits, "0123456789ABCDEF");

constexpr bool isBase64(char c) {
  return kBase64Values[static_cast<std::uint8_t>(c)] != kNoDigit;
}
/// Without padding.
constexpr std::size_t base64CharsFor(std::size_t bytes) {
  return (bytes * 4 + 2) / 3;
}
constexpr std::size_t bytesInBase64(std::size_t chars) {
  return chars * 3 / 4;
}

/// Where the hyphens stand in a key's text.
inline constexpr std::array<std::size_t, 4> kHyphenPlaces{8, 13, 18, 23};

inline bool hasHyphens(const std::uint8_t* key) {
  return key[8] == '-' && key[13] == '-' && key[18] == '-' && key[23] == '-';
}

/// One implementation of the loops. All give the same results.
struct Kernels {
  /// Decodes up to the first character outside the alphabet, and says how many came before it.
  /// `bytes` has room for bytesInBase64(text.size()).
  std::size_t (*decodeBase64)(std::string_view text, std::uint8_t* bytes);
  /// Writes base64CharsFor(bytes.size()) characters.
  void (*encodeBase64)(std::span<const std::uint8_t> bytes, char* text);
  /// Reads kKeyChars bytes in either letter case. False if they are no UUID.
  bool (*parseKey)(const std::uint8_t* text, Key& key);
  /// Writes kKeyChars bytes.
  void (*formatKey)(const Key& key, std::uint8_t* text);
};

const Kernels& portableKernels();
/// The fastest that this processor runs.
const Kernels& kernels();

}  // namespace idemcat::window
