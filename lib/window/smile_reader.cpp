#include "window/smile_reader.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text.hpp"
#include "window/format.hpp"
#include "window/kernels.hpp"

namespace idemcat::window {
namespace {

constexpr std::size_t kSharedTableSize = 1024;
constexpr std::size_t kLongestShownName = 64;

constexpr bool isLongReference(std::uint8_t token, std::uint8_t first) {
  return (token & 0xfcU) == first;
}

std::string_view describeValueToken(std::uint8_t token) {
  struct Range {
    std::uint8_t first;
    std::uint8_t last;
    std::string_view kind;
  };
  static constexpr std::array<Range, 17> kRanges{{
      {0x01, 0x1f, "a reference to text"},
      {0x20, 0x20, "empty text"},
      {0x21, 0x21, "null"},
      {0x22, 0x23, "a boolean"},
      {0x24, 0x26, "an integer"},
      {0x28, 0x2a, "a fraction"},
      {0x40, 0xbf, "text"},
      {0xc0, 0xdf, "an integer"},
      {0xe0, 0xe0, "text"},
      {0xe4, 0xe4, "text"},
      {0xe8, 0xe8, "binary data"},
      {0xec, 0xef, "a reference to text"},
      {0xf8, 0xf8, "an array"},
      {0xf9, 0xf9, "the end of an array"},
      {0xfa, 0xfa, "an object"},
      {0xfd, 0xfd, "binary data"},
      {0xff, 0xff, "the end marker"},
  }};
  const auto* range = std::ranges::find_if(
      kRanges, [token](const Range& each) { return token >= each.first && token <= each.last; });
  return range != kRanges.end() ? range->kind : "no value";
}

bool fitsKeyAt(std::size_t place, std::uint8_t c) {
  const bool hyphen = std::ranges::find(kHyphenPlaces, place) != kHyphenPlaces.end();
  return hyphen ? c == '-' : kHexValues[c] != kNoDigit;
}

std::string shownText(std::span<const std::uint8_t> bytes, std::size_t limit) {
  bytes = bytes.first(std::min(bytes.size(), limit));
  return printable(std::string(bytes.begin(), std::ranges::find(bytes, smile::kEndString)));
}

}  // namespace

template <typename Item>
Item SmileReader::SharedTable<Item>::remember(Item item) {
  if (enabled) {
    if (items.size() == kSharedTableSize) {
      items.clear();
    }
    items.push_back(item);
  }
  return item;
}

template <typename Item>
Item SmileReader::SharedTable<Item>::recall(std::size_t index, std::size_t start) const {
  if (index >= items.size()) {
    throwDamage(textOffsetOf(start),
                fmt::format("wrong Smile token: a reference to shared text {}, which {}", index,
                            enabled ? "has not appeared" : "the header rules out"));
  }
  return items[index];
}

void SmileReader::readHeader() {
  for (const char expected : smile::kSignature) {
    if (bytes_.take("the Smile header") != static_cast<std::uint8_t>(expected)) {
      throwDamage(lastOffset(), "no Smile header (3a 29 0a)");
    }
  }
  const std::uint8_t flags = bytes_.take("the Smile header");
  if (flags >> 4U != 0) {
    throwDamage(lastOffset(), fmt::format("unknown Smile version {}", flags >> 4U));
  }
  names_.enabled = (flags & smile::kSharesNames) != 0;
  keys_.enabled = (flags & smile::kSharesValues) != 0;
}

bool SmileReader::hasCanonicalTables() const {
  return !keys_.enabled && names_.items.size() >= 2 && names_.items[0] == Field::key &&
         names_.items[1] == Field::expiry;
}

std::optional<Field> SmileReader::readName() {
  const std::size_t start = bytes_.offset();
  const std::uint8_t token = bytes_.take("an entry");
  if (token == smile::kEndObject) {
    return std::nullopt;
  }
  if (token >= smile::kNameReference && token < smile::kAsciiName) {
    return names_.recall(token - smile::kNameReference, start);
  }
  if (isLongReference(token, smile::kLongNameReference)) {
    return names_.recall(readLongReference(token), start);
  }
  return names_.remember(readSpeltName(token));
}

Field SmileReader::readSpeltName(std::uint8_t token) {
  const std::size_t start = lastOffset();
  std::size_t length = 0;
  if (token == smile::kLongName) {
    length = kLongestShownName;
  } else if (token >= smile::kAsciiName && token < smile::kUnicodeName) {
    length = token - smile::kAsciiName + 1;
  } else if (token >= smile::kUnicodeName && token < smile::kStartArray) {
    length = token - smile::kUnicodeName + 2;
  } else if (token != smile::kEmptyName) {
    throwDamage(start, fmt::format("wrong Smile token 0x{:02x}: expected a field name", token));
  }
  std::string name;
  while (name.size() < length) {
    const std::uint8_t c = bytes_.take("a field name");
    if (c == smile::kEndString && token == smile::kLongName) {
      break;
    }
    name += static_cast<char>(c);
  }
  if (name != "k" && name != "e") {
    throwDamage(start, fmt::format("extra field \"{}\"", printable(name)));
  }
  return static_cast<Field>(name[0]);
}

Key SmileReader::readKey() {
  const std::size_t start = bytes_.offset();
  const std::uint8_t token = bytes_.take("an entry");
  if (token >= smile::kValueReference && token < smile::kEmptyText) {
    return keys_.recall(token - smile::kValueReference, start);
  }
  if (isLongReference(token, smile::kLongValueReference)) {
    return keys_.recall(readLongReference(token), start);
  }
  if (token == smile::kLongAsciiText || token == smile::kLongUnicodeText) {
    const Key key = readKeyText();
    if (bytes_.take("a key") != smile::kEndString) {
      throwDamage(lastOffset(), fmt::format("the key is not a UUID: {} goes on", key.toString()));
    }
    return key;  // Smile does not share long text.
  }
  if (token < smile::kAsciiText || token >= smile::kSmallInt) {
    rejectValue(token, "a key as text");
  }
  const std::size_t length =
      token < smile::kUnicodeText ? token - smile::kAsciiText + 1 : token - smile::kUnicodeText + 2;
  if (length != kKeyChars) {
    throwDamage(lastOffset(), fmt::format("the key \"{}\" is not a UUID",
                                          shownText(bytes_.peek(length), length)));
  }
  return keys_.remember(readKeyText());
}

Key SmileReader::readKeyText() {
  const std::span<const std::uint8_t> text = bytes_.peek(kKeyChars);
  if (Key key; text.size() >= kKeyChars && kernels().parseKey(text.data(), key)) {
    bytes_.skip(kKeyChars);
    return key;
  }
  const std::string shown = shownText(text, kKeyChars);
  for (std::size_t place = 0; fitsKeyAt(place, bytes_.take("a key")); ++place) {
  }
  throwDamage(lastOffset(), fmt::format("the key \"{}\" is not a UUID", shown));
}

std::int64_t SmileReader::readInteger() {
  const std::uint8_t token = bytes_.take("an entry");
  if (token >= smile::kSmallInt && token < smile::kLongAsciiText) {
    return smile::unzigzag(token - smile::kSmallInt);
  }
  if (token == smile::kInt32 || token == smile::kInt64) {
    return smile::unzigzag(readVInt(token == smile::kInt32 ? 32 : 64));
  }
  if (token != smile::kBigInteger) {
    rejectValue(token, "an expiry as an integer");
  }
  return readBigInteger();
}

/// Seven bits a byte, the highest first; the last byte starts with the bits 10 and holds six.
std::uint64_t SmileReader::readVInt(unsigned maxBits) {
  std::uint64_t value = 0;
  for (unsigned bitsRead = 0;; bitsRead += 7) {
    const std::uint8_t byte = bytes_.take("an expiry");
    if (byte >= 0xc0) {
      throwDamage(lastOffset(), fmt::format("bad byte 0x{:02x} in an expiry", byte));
    }
    const bool last = byte >= 0x80;
    const unsigned width = last ? 6 : 7;
    if (bitsRead >= maxBits || value >> (maxBits - width) != 0) {
      throwDamage(lastOffset(), fmt::format("the expiry does not fit in {} bits", maxBits));
    }
    value = value << width | (byte & 0x7fU);
    if (last) {
      return value;
    }
  }
}

/// A count of bytes, then those bytes (two's complement) at seven bits a byte. Jackson keeps the
/// bits that are left over at the low end of the last byte.
std::int64_t SmileReader::readBigInteger() {
  const std::size_t start = lastOffset();
  const std::uint64_t length = readVInt(32);
  if (length == 0 || length > sizeof(std::int64_t)) {
    throwDamage(start, fmt::format("the expiry has {} bytes, where 1 to 8 fit in 64 bits", length));
  }
  std::uint64_t value = 0;
  for (std::uint64_t bitsLeft = length * 8; bitsLeft > 0;) {
    const std::uint8_t byte = bytes_.take("an expiry");
    if (byte >= 0x80) {
      throwDamage(lastOffset(), fmt::format("bad byte 0x{:02x} in an expiry", byte));
    }
    const std::uint64_t width = std::min<std::uint64_t>(bitsLeft, 7);
    value = value << width | (byte & ((1U << width) - 1));
    bitsLeft -= width;
  }
  const std::uint64_t spareBits = 64 - length * 8;
  return static_cast<std::int64_t>(value << spareBits) >> spareBits;
}

std::size_t SmileReader::readLongReference(std::uint8_t token) {
  return (token & 3U) << 8U | bytes_.take("a reference");
}

void SmileReader::rejectValue(std::uint8_t token, std::string_view expected) const {
  throwDamage(lastOffset(), fmt::format("wrong Smile token 0x{:02x} ({}): expected {}", token,
                                        describeValueToken(token), expected));
}

std::size_t SmileReader::lastOffset() const {
  return textOffsetOf(bytes_.offset() - 1);
}

}  // namespace idemcat::window
