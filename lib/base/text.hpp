#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace idemcat {

inline constexpr std::string_view kByteOrderMark = "\ufeff";

constexpr std::string_view withoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Whether a byte of UTF-8 is other than the first of its character.
constexpr bool continuesCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

/// Throws `invalid`, calling it `what`, unless `text` is UTF-8.
void requireUtf8(std::string_view text, std::string_view what);

/// `text` made safe for a terminal or a log line: control characters, the marks that reorder
/// text, and bytes that are not UTF-8 become escapes such as `\n` and `\u001b`.
std::string printable(std::string_view text);

/// At most the first `bytes` of `text`, cut between characters.
std::string_view prefixOf(std::string_view text, std::size_t bytes);
/// The prefixOf() `text`, marked with "..." if that is not all of it.
std::string abbreviate(std::string_view text, std::size_t bytes = 80);

/// Only ASCII letters change.
constexpr char toLower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
std::string lowerCase(std::string_view text);

/// The pieces of `text` between separators; one for empty text.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The candidate that `typed` most likely misspells; null if none is near.
const std::string* nearestSpelling(std::string_view typed,
                                   const std::vector<std::string>& candidates);
/// "; did you mean X?" for the nearestSpelling(), or else nothing.
std::string didYouMean(std::string_view typed, const std::vector<std::string>& candidates);

/// "1 key", "2 keys"; the plural is the singular with an s unless given.
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});

/// "a, b, c and 7 more": at most `most` of the items. With another separator, "a; b; and 7 more".
std::string firstFewOf(std::span<const std::string> items, std::size_t most,
                       std::string_view separator = ", ");

}  // namespace idemcat
