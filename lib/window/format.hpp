#pragma once

// The constants of the IS1 format: a marker, then the base64url of a Smile document.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace idemcat::window {

inline constexpr std::string_view kMarker = "IS1";
inline constexpr std::size_t kKeyChars = 36;

/// Ten times what a writer may put in a window, so that an overfull one can still be looked at.
inline constexpr std::size_t kMaxEntries = 100'000;
/// Room for kMaxEntries in Smile's longest spelling.
inline constexpr std::size_t kMaxChars = std::size_t{8} << 20U;

/// The character of a window's text in which a byte of its Smile document starts.
constexpr std::size_t textOffsetOf(std::size_t byteOffset) {
  return kMarker.size() + byteOffset * 4 / 3;
}

namespace smile {

inline constexpr std::string_view kSignature = ":)\n";
/// Flags in the byte after the signature, whose high half is the version of Smile.
inline constexpr std::uint8_t kSharesNames = 0x01;
inline constexpr std::uint8_t kSharesValues = 0x02;

inline constexpr std::uint8_t kStartArray = 0xf8;
inline constexpr std::uint8_t kEndArray = 0xf9;
inline constexpr std::uint8_t kStartObject = 0xfa;
inline constexpr std::uint8_t kEndObject = 0xfb;
inline constexpr std::uint8_t kEndString = 0xfc;
inline constexpr std::uint8_t kEndContent = 0xff;

// Where a name is due. A range is named by its first token.
inline constexpr std::uint8_t kEmptyName = 0x20;
inline constexpr std::uint8_t kLongNameReference = 0x30;
inline constexpr std::uint8_t kLongName = 0x34;
inline constexpr std::uint8_t kNameReference = 0x40;
inline constexpr std::uint8_t kAsciiName = 0x80;
inline constexpr std::uint8_t kUnicodeName = 0xc0;

// Where a value is due.
inline constexpr std::uint8_t kValueReference = 0x01;
inline constexpr std::uint8_t kEmptyText = 0x20;
inline constexpr std::uint8_t kInt32 = 0x24;
inline constexpr std::uint8_t kInt64 = 0x25;
inline constexpr std::uint8_t kBigInteger = 0x26;
inline constexpr std::uint8_t kAsciiText = 0x40;
inline constexpr std::uint8_t kKeyText = kAsciiText + kKeyChars - 1;
inline constexpr std::uint8_t kUnicodeText = 0x80;
inline constexpr std::uint8_t kSmallInt = 0xc0;
inline constexpr std::uint8_t kLongAsciiText = 0xe0;
inline constexpr std::uint8_t kLongUnicodeText = 0xe4;
inline constexpr std::uint8_t kLongValueReference = 0xec;

/// Integers are stored with the sign in the lowest bit, so that small ones are short.
constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1U ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t bits) {
  return static_cast<std::int64_t>(bits >> 1U ^ (0 - (bits & 1U)));
}

}  // namespace smile
}  // namespace idemcat::window
