#include "window/reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "window/byte_reader.hpp"
#include "window/canonical.hpp"
#include "window/format.hpp"
#include "window/kernels.hpp"
#include "window/smile_reader.hpp"

namespace idemcat::window {
namespace {

/// The grammar of a window: one array of objects, each with the fields "k" and "e".
class WindowReader {
 public:
  WindowReader(std::string_view text, const TokenObserver& observer,
               std::vector<WindowEntry>& entries)
      : bytes_(text), smile_(bytes_), observer_(observer), entries_(entries) {}

  void read() {
    smile_.readHeader();
    note([this] {
      return fmt::format("Smile header: names {}shared, values {}shared",
                         smile_.sharesNames() ? "" : "not ", smile_.sharesValues() ? "" : "not ");
    });
    if (const std::uint8_t token = bytes_.take("the array"); token != smile::kStartArray) {
      smile_.rejectValue(token, "the array of entries");
    }
    note([] { return "start of the array"; });
    while (startEntry()) {
      entries_.push_back(readFields());
      if (!observer_ && smile_.hasCanonicalTables()) {
        readCanonicalEntries();
      }
    }
    note([] { return "end of the array"; });
    readEnd();
  }

 private:
  /// False at the end of the array.
  bool startEntry() {
    const std::size_t start = textOffsetOf(bytes_.offset());
    const std::uint8_t token = bytes_.take("the array");
    if (token == smile::kEndArray) {
      return false;
    }
    if (token != smile::kStartObject) {
      smile_.rejectValue(token, "an entry or the end of the array");
    }
    if (entries_.size() == kMaxEntries) {
      throwDamage(start, fmt::format("more entries than the limit of {}", kMaxEntries));
    }
    note([this] { return fmt::format("start of entry {}", entries_.size() + 1); });
    return true;
  }

  WindowEntry readFields() {
    std::optional<Key> key;
    std::optional<Timestamp> expiry;
    std::size_t start = textOffsetOf(bytes_.offset());
    while (const std::optional<Field> field = smile_.readName()) {
      const auto name = static_cast<char>(*field);
      if (*field == Field::key ? key.has_value() : expiry.has_value()) {
        throwDamage(start, fmt::format("extra field: a second \"{}\"", name));
      }
      note([name] { return fmt::format("field \"{}\"", name); });
      if (*field == Field::key) {
        key = smile_.readKey();
        note([&key] { return fmt::format("key {}", key->toString()); });
      } else {
        expiry = fromEpochMs(smile_.readInteger());
        note([&expiry] {
          return fmt::format("expiry {} ({})", toEpochMs(*expiry), formatTimestamp(*expiry));
        });
      }
      start = textOffsetOf(bytes_.offset());
    }
    if (!key || !expiry) {
      throwDamage(start,
                  key ? "missing field \"e\" (the expiry)" : "missing field \"k\" (the key)");
    }
    note([] { return "end of the entry"; });
    return {*key, *expiry};
  }

  /// The fast path. It leaves whatever is unusual, or damaged, to readFields().
  void readCanonicalEntries() {
    const auto parseKey = kernels().parseKey;
    while (entries_.size() < kMaxEntries) {
      const std::span<const std::uint8_t> next = bytes_.peek(canonical::kMaxEntryBytes);
      if (next.size() < canonical::kMaxEntryBytes ||
          !std::ranges::equal(next.first<canonical::kBeforeKey.size()>(), canonical::kBeforeKey)) {
        return;
      }
      const std::uint8_t* key = &next[canonical::kBeforeKey.size()];
      WindowEntry& entry = entries_.emplace_back();
      const std::uint8_t* end = canonical::readAfterKey(key + kKeyChars, entry.expiry);
      if (end == nullptr || !parseKey(key, entry.key)) {
        entries_.pop_back();
        return;
      }
      bytes_.skip(end - next.data());
    }
  }

  void readEnd() {
    if (const auto rest = bytes_.peek(1); !rest.empty() && rest[0] == smile::kEndContent) {
      bytes_.skip(1);
      note([] { return "end marker"; });
    }
    if (!bytes_.peek(1).empty()) {
      throwDamage(textOffsetOf(bytes_.offset()), "extra data after the end of the window");
    }
    bytes_.requireEnd();
  }

  /// Tells the observer of the token just read. Without one, the text is never made.
  template <typename Describe>
  void note(Describe describe) const {
    if (observer_) {
      observer_(bytes_.offset(), describe());
    }
  }

  ByteReader bytes_;
  SmileReader smile_;
  const TokenObserver& observer_;
  std::vector<WindowEntry>& entries_;
};

void checkMarkerAndSize(std::string_view text) {
  if (kMarker.starts_with(text) && text != kMarker) {
    throwDamage(text.size(), text.empty() ? "empty text" : "truncated in the version marker");
  }
  const std::size_t length = markerLength(text);
  if (text.substr(0, length) != kMarker) {
    const std::string_view marker = text.substr(0, std::max(length, kMarker.size()));
    throwDamage(0, fmt::format("unknown version marker \"{}\" (only {} is known)",
                               printable(marker), kMarker));
  }
  if (text.size() > kMaxChars) {
    throwDamage(kMaxChars, fmt::format("longer than the limit of {} MiB", kMaxChars >> 20U));
  }
}

}  // namespace

DecodedWindow readWindow(std::string_view text, const TokenObserver& observer) {
  DecodedWindow window;
  try {
    checkMarkerAndSize(text);
    // With room to spare, so that recording a key does not move them all.
    window.entries.reserve(bytesInBase64(text.size()) / canonical::kUsualEntryBytes + 4);
    WindowReader(text, observer, window.entries).read();
  } catch (WindowDamage& damage) {
    window.damage = std::move(damage);
  }
  return window;
}

std::size_t markerLength(std::string_view text) {
  constexpr std::string_view kStem = "IS";
  constexpr std::size_t kMaxDigits = 3;
  if (!text.starts_with(kStem)) {
    return 0;
  }
  const std::string_view number = text.substr(kStem.size(), kMaxDigits);
  const std::size_t digits = std::min(number.find_first_not_of("0123456789"), number.size());
  return digits == 0 ? 0 : kStem.size() + digits;
}

}  // namespace idemcat::window

idemcat::DecodedWindow idemcat::decodeWindow(std::string_view text) {
  return window::readWindow(text, {});
}
