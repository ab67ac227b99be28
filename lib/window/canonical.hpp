#pragma once

// The one spelling that Polaris writes. All of its entries but the first are
//   fa 40 63 <key text> 41 <expiry> fb
// and an expiry between the years 2005 and 9999 is 25 and a VInt of seven or eight bytes, which is
// handled here as one 64-bit word.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "idemcat/time.hpp"
#include "window/format.hpp"

namespace idemcat::window::canonical {

inline constexpr std::array<std::uint8_t, 3> kBeforeKey{smile::kStartObject, smile::kNameReference,
                                                        smile::kKeyText};
inline constexpr std::uint8_t kExpiryName = smile::kNameReference + 1;

/// With an expiry between the years 2005 and 6428.
inline constexpr std::size_t kUsualEntryBytes = 49;
/// The first entry, which spells its names, with a VInt of ten bytes.
inline constexpr std::size_t kMaxEntryBytes = 54;

/// Converts between a number and the word that holds it in memory with its highest byte first.
inline std::uint64_t bigEndian(std::uint64_t word) {
  return std::endian::native == std::endian::big ? word : __builtin_bswap64(word);
}

/// Joins the low seven bits of each byte.
constexpr std::uint64_t joinSevens(std::uint64_t word) {
  word = (word & 0x7f00'7f00'7f00'7f00U) >> 1U | (word & 0x007f'007f'007f'007fU);
  word = (word & 0x3fff'0000'3fff'0000U) >> 2U | (word & 0x0000'3fff'0000'3fffU);
  return (word & 0x0fff'ffff'0000'0000U) >> 4U | (word & 0x0000'0000'0fff'ffffU);
}

/// The inverse of joinSevens(), for the low 56 bits.
constexpr std::uint64_t splitSevens(std::uint64_t word) {
  word = (word << 4U & 0x0fff'ffff'0000'0000U) | (word & 0x0000'0000'0fff'ffffU);
  word = (word << 2U & 0x3fff'0000'3fff'0000U) | (word & 0x0000'3fff'0000'3fffU);
  return (word << 1U & 0x7f00'7f00'7f00'7f00U) | (word & 0x007f'007f'007f'007fU);
}

/// Reads the rest of an entry and gives its end, or null if it is spelt in another way.
/// Eleven bytes must be readable.
inline const std::uint8_t* readAfterKey(const std::uint8_t* at, Timestamp& expiry) {
  const std::uint8_t* digits = at + 2;
  // Finding the end by branches, which the processor predicts, lets it start on the next entry.
  const std::size_t length = digits[7] == smile::kEndObject ? 7 : 8;
  if (at[0] != kExpiryName || at[1] != smile::kInt64 || digits[length] != smile::kEndObject) {
    return nullptr;
  }
  std::uint64_t word = 0;
  std::memcpy(&word, digits, sizeof word);
  word = bigEndian(word) >> (64 - 8 * length);
  if ((word & 0x8080'8080'8080'80c0U) != 0x80) {
    return nullptr;
  }
  expiry = fromEpochMs(smile::unzigzag(joinSevens(word >> 8U) << 6U | (word & 0x3fU)));
  return digits + length + 1;
}

/// Writes a VInt and gives its end. Ten bytes must be writable.
inline std::uint8_t* writeVInt(std::uint64_t value, std::uint8_t* at) {
  const std::uint64_t high = value >> 6U;
  auto sevens = static_cast<unsigned>((std::bit_width(high) + 6) / 7);
  if (sevens > 8) {
    *at++ = static_cast<std::uint8_t>(high >> 56U);
    sevens = 8;
  }
  if (sevens > 0) {
    const std::uint64_t word = bigEndian(splitSevens(high) << (64 - 8 * sevens));
    std::memcpy(at, &word, sizeof word);
    at += sevens;
  }
  *at++ = static_cast<std::uint8_t>(0x80U | (value & 0x3fU));
  return at;
}

}  // namespace idemcat::window::canonical
