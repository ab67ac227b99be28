#include <algorithm>
#include <array>
#include <limits>

#include "base/fail.hpp"
#include "idemcat/window.hpp"
#include "window/canonical.hpp"
#include "window/format.hpp"
#include "window/kernels.hpp"
#include "window/order.hpp"

namespace idemcat::window {
namespace {

/// Turns Smile bytes into a window's text a block at a time, as ByteReader does the reverse.
class TextWriter {
 public:
  explicit TextWriter(std::size_t mostBytes) {
    text_.reserve(kMarker.size() + base64CharsFor(mostBytes));
    text_ += kMarker;
  }

  /// Calls `fill` with room for one entry; it returns the end of what it wrote.
  template <typename Fill>
  void write(Fill fill) {
    used_ = fill(block_.data() + used_) - block_.data();
    if (used_ >= kBlockBytes) {
      flush(kBlockBytes);
    }
  }

  std::string finish() {
    flush(used_);
    return std::move(text_);
  }

 private:
  /// Whole groups of three, so that base64 carries nothing from one block to the next.
  static constexpr std::size_t kBlockBytes = std::size_t{3} * 2048;

  void flush(std::size_t count) {
    std::array<char, base64CharsFor(kBlockBytes)> chars;
    kernels().encodeBase64({block_.data(), count}, chars.data());
    text_.append(chars.data(), base64CharsFor(count));
    used_ -= count;
    std::copy_n(block_.data() + count, used_, block_.data());
  }

  std::string text_;
  std::array<std::uint8_t, kBlockBytes + canonical::kMaxEntryBytes> block_;
  std::size_t used_ = 0;
};

template <typename... Bytes>
std::uint8_t* put(std::uint8_t* at, Bytes... bytes) {
  ((*at++ = static_cast<std::uint8_t>(bytes)), ...);
  return at;
}

std::uint8_t* putInteger(std::uint8_t* at, std::int64_t value) {
  const std::uint64_t bits = smile::zigzag(value);
  if (bits < 32) {
    return put(at, smile::kSmallInt + bits);
  }
  const bool fitsInt32 = bits <= std::numeric_limits<std::uint32_t>::max();
  return canonical::writeVInt(bits, put(at, fitsInt32 ? smile::kInt32 : smile::kInt64));
}

std::string writeSorted(const std::vector<WindowEntry>& entries) {
  constexpr std::size_t kFrameBytes = 6;
  const auto formatKey = kernels().formatKey;
  TextWriter writer(kFrameBytes + entries.size() * canonical::kMaxEntryBytes);
  writer.write([](std::uint8_t* at) {
    at = std::ranges::copy(smile::kSignature, at).out;
    return put(at, smile::kSharesNames, smile::kStartArray);
  });
  for (const WindowEntry& entry : entries) {
    const bool first = &entry == entries.data();
    writer.write([&](std::uint8_t* at) {
      at = first ? put(at, smile::kStartObject, smile::kAsciiName, 'k', smile::kKeyText)
                 : std::copy_n(canonical::kBeforeKey.data(), canonical::kBeforeKey.size(), at);
      formatKey(entry.key, at);
      at += kKeyChars;
      at = first ? put(at, smile::kAsciiName, 'e') : put(at, canonical::kExpiryName);
      return put(putInteger(at, toEpochMs(entry.expiry)), smile::kEndObject);
    });
  }
  writer.write([](std::uint8_t* at) { return put(at, smile::kEndArray); });
  return writer.finish();
}

/// Entries are mostly a sorted window with a few added at its end.
void sortForStorage(std::vector<WindowEntry>& entries) {
  const auto unsorted = std::is_sorted_until(entries.begin(), entries.end(), StoredOrder{});
  std::sort(unsorted, entries.end(), StoredOrder{});
  std::inplace_merge(entries.begin(), unsorted, entries.end(), StoredOrder{});
}

}  // namespace
}  // namespace idemcat::window

std::string idemcat::encodeWindow(std::vector<WindowEntry> entries) {
  if (entries.size() > window::kMaxEntries) {
    fail(ErrorCode::invalid, "a window of {} entries could not be read back; the limit is {}",
         entries.size(), window::kMaxEntries);
  }
  window::sortForStorage(entries);
  return window::writeSorted(entries);
}
