#pragma once

#include <cstddef>
#include <string_view>

#include "base/text.hpp"

namespace idemcat::sql {

/// Both from 1. A column counts characters.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// Turns offsets into positions, in linear time as long as the offsets rise.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  Position at(std::size_t offset) {
    if (offset < counted_) {
      *this = LineCounter(text_);
    }
    for (; counted_ < offset; ++counted_) {
      const std::string_view rest = text_.substr(counted_);
      if (rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"))) {
        position_ = {position_.line + 1, 1};
      } else if (!continuesCharacter(rest[0])) {
        ++position_.column;
      }
    }
    return position_;
  }

 private:
  std::string_view text_;
  std::size_t counted_ = 0;
  Position position_;
};

}  // namespace idemcat::sql
