#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "base/text.hpp"

namespace idemcat::sql {

constexpr bool isDigit(char c) {
  return c >= '0' && c <= '9';
}
/// Letters, digits, the underscore, and all that is not ASCII.
constexpr bool isWordByte(char c) {
  return (toLower(c) >= 'a' && toLower(c) <= 'z') || isDigit(c) || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool equalsInAnyCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, toLower, toLower);
}

enum class Escapes : char {
  none,
  doubling,   ///< The quote itself is written twice.
  backslash,  ///< That, and `\n`, `\'` and their kin.
  unicode,    ///< That, and `\00e9`, after `U&`.
};

struct Token {
  enum class Kind : char {
    end,  ///< Of the statement.
    word,
    number,  ///< Digits only.
    symbol,  ///< One character.
    string,
    backticked,
    doubleQuoted,  ///< A name or a string, as its place decides.
  };

  Kind kind = Kind::end;
  Escapes escapes = Escapes::none;
  char quote = 0;
  /// Where it starts in the file.
  std::size_t offset = 0;
  /// As typed, without its quotes.
  std::string_view text{};

  [[nodiscard]] bool is(std::string_view word) const {
    return kind == Kind::word && equalsInAnyCase(text, word);
  }
  [[nodiscard]] bool is(char symbol) const { return kind == Kind::symbol && text[0] == symbol; }
  /// Whether it is one of `words`, which blanks separate.
  [[nodiscard]] bool isAmong(std::string_view words) const {
    while (kind == Kind::word && !words.empty()) {
      const std::size_t size = std::min(words.find(' '), words.size());
      if (equalsInAnyCase(text, words.substr(0, size))) {
        return true;
      }
      words.remove_prefix(std::min(size + 1, words.size()));
    }
    return false;
  }
  [[nodiscard]] bool isEnd() const { return kind == Kind::end; }
  /// Whether it ends an item of a list.
  [[nodiscard]] bool endsItem() const { return isEnd() || is(',') || is(')'); }
  [[nodiscard]] bool isQuotedName() const {
    return kind == Kind::backticked || kind == Kind::doubleQuoted;
  }
  [[nodiscard]] bool isName() const { return kind == Kind::word || isQuotedName(); }
  [[nodiscard]] bool isString() const { return kind == Kind::string || kind == Kind::doubleQuoted; }
};

}  // namespace idemcat::sql
