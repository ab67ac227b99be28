#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace idemcat::window {

/// Throws the WindowDamage that readWindow() returns. `offset` counts characters of the text.
[[noreturn]] void throwDamage(std::size_t offset, std::string reason);

/// The Smile bytes of a window's text. They are decoded a block at a time, which keeps them in
/// the processor's cache and off the heap.
class ByteReader {
 public:
  /// `text` starts with kMarker, and must outlive the reader.
  explicit ByteReader(std::string_view text);

  /// The bytes that come next: at least `wanted` (a few dozen), unless no more can be decoded.
  std::span<const std::uint8_t> peek(std::size_t wanted) {
    if (end_ - at_ < wanted) {
      refill();
    }
    return {block_.data() + at_, end_ - at_};
  }
  /// Moves past bytes that peek() gave.
  void skip(std::size_t count) { at_ += count; }
  /// The next byte. Throws damage, saying that the text ends in `place`, if there is none.
  std::uint8_t take(std::string_view place);
  /// How many bytes have been read.
  [[nodiscard]] std::size_t offset() const { return blockOffset_ + at_; }

  /// Once the bytes have run out: throws damage unless only their padding is left of the text.
  void requireEnd() const;

 private:
  void refill();
  void rejectStrayCharacter() const;

  std::string_view text_;
  std::size_t decodedChars_;
  std::array<std::uint8_t, 8192> block_;
  std::size_t blockOffset_ = 0;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
};

}  // namespace idemcat::window
