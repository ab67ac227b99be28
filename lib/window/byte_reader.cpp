#include "window/byte_reader.hpp"

#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "idemcat/window.hpp"
#include "window/format.hpp"
#include "window/kernels.hpp"

namespace idemcat::window {

void throwDamage(std::size_t offset, std::string reason) {
  throw WindowDamage{std::move(reason), offset};
}

ByteReader::ByteReader(std::string_view text) : text_(text), decodedChars_(kMarker.size()) {}

std::uint8_t ByteReader::take(std::string_view place) {
  if (peek(1).empty()) {
    rejectStrayCharacter();
    throwDamage(decodedChars_, fmt::format("truncated in {}", place));
  }
  return block_[at_++];
}

void ByteReader::requireEnd() const {
  rejectStrayCharacter();
  const std::size_t inLastGroup = (decodedChars_ - kMarker.size()) % 4;
  if (inLastGroup == 1) {
    throwDamage(decodedChars_ - 1, "extra character after the end of the window");
  }
  const std::size_t padding = text_.size() - decodedChars_;
  if (padding > 2) {
    throwDamage(decodedChars_, "more \"=\" than base64 padding has");
  }
}

void ByteReader::refill() {
  if (decodedChars_ == text_.size() || !isBase64(text_[decodedChars_])) {
    return;
  }
  std::memmove(block_.data(), block_.data() + at_, end_ - at_);
  blockOffset_ += at_;
  end_ -= std::exchange(at_, 0);
  const std::size_t groups = (block_.size() - end_) / 3;
  const std::size_t chars =
      kernels().decodeBase64(text_.substr(decodedChars_, groups * 4), block_.data() + end_);
  decodedChars_ += chars;
  end_ += bytesInBase64(chars);
}

void ByteReader::rejectStrayCharacter() const {
  if (text_.find_first_not_of('=', decodedChars_) == std::string_view::npos) {
    return;
  }
  const auto stray = static_cast<std::uint8_t>(text_[decodedChars_]);
  const std::string shown = stray >= ' ' && stray <= '~'
                                ? fmt::format("'{}'", static_cast<char>(stray))
                                : fmt::format("0x{:02x}", stray);
  const char* hint = stray == '+' || stray == '/' ? " (base64url has - and _ for + and /)" : "";
  throwDamage(decodedChars_, fmt::format("bad base64 character {}{}", shown, hint));
}

}  // namespace idemcat::window
