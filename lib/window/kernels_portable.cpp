#include "window/kernels.hpp"

namespace idemcat::window {
namespace {

/// Where each byte of a key starts in its text.
constexpr std::array<std::uint8_t, 16> kBytePlaces{0,  2,  4,  6,  9,  11, 14, 16,
                                                   19, 21, 24, 26, 28, 30, 32, 34};

std::size_t decodeBase64(std::string_view text, std::uint8_t* bytes) {
  const auto valueAt = [text](std::size_t i) -> std::uint32_t {
    return kBase64Values[static_cast<std::uint8_t>(text[i])];
  };
  std::size_t at = 0;
  for (; at + 4 <= text.size(); at += 4) {
    const std::array group{valueAt(at), valueAt(at + 1), valueAt(at + 2), valueAt(at + 3)};
    if ((group[0] | group[1] | group[2] | group[3]) == kNoDigit) {
      break;
    }
    const std::uint32_t bits = group[0] << 18U | group[1] << 12U | group[2] << 6U | group[3];
    *bytes++ = static_cast<std::uint8_t>(bits >> 16U);
    *bytes++ = static_cast<std::uint8_t>(bits >> 8U);
    *bytes++ = static_cast<std::uint8_t>(bits);
  }
  for (std::uint32_t bits = 0; at < text.size() && isBase64(text[at]); ++at) {
    bits = bits << 6U | valueAt(at);
    if (at % 4 != 0) {
      *bytes++ = static_cast<std::uint8_t>(bits >> (6 - at % 4 * 2));
    }
  }
  return at;
}

void encodeBase64(std::span<const std::uint8_t> bytes, char* text) {
  const auto put = [&text](std::uint32_t bits, std::size_t chars) {
    for (std::size_t i = 0; i < chars; ++i) {
      *text++ = kBase64Digits[bits >> (18 - 6 * i) & 0x3fU];
    }
  };
  for (; bytes.size() >= 3; bytes = bytes.subspan(3)) {
    put(bytes[0] << 16U | bytes[1] << 8U | bytes[2], 4);
  }
  if (!bytes.empty()) {
    put(bytes[0] << 16U | (bytes.size() == 2 ? bytes[1] << 8U : 0), bytes.size() + 1);
  }
}

bool parseKey(const std::uint8_t* text, Key& key) {
  unsigned seen = 0;
  for (std::size_t i = 0; i < kBytePlaces.size(); ++i) {
    const unsigned high = kHexValues[text[kBytePlaces[i]]];
    const unsigned low = kHexValues[text[kBytePlaces[i] + 1]];
    seen |= high | low;
    key.bytes[i] = static_cast<std::uint8_t>(high << 4U | low);
  }
  return seen != kNoDigit && hasHyphens(text);
}

void formatKey(const Key& key, std::uint8_t* text) {
  for (std::size_t i = 0; i < kBytePlaces.size(); ++i) {
    const unsigned byte = key.bytes[i];
    text[kBytePlaces[i]] = kHexDigits[byte >> 4U];
    text[kBytePlaces[i] + 1] = kHexDigits[byte & 0xfU];
  }
  for (const std::size_t place : kHyphenPlaces) {
    text[place] = '-';
  }
}

}  // namespace

const Kernels& portableKernels() {
  static constexpr Kernels kPortable{decodeBase64, encodeBase64, parseKey, formatKey};
  return kPortable;
}

}  // namespace idemcat::window
