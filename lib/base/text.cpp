#include "base/text.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <utf8.h>

#include "base/fail.hpp"

namespace idemcat {
namespace {

bool steersTerminal(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7f && c <= 0x9f);
  const bool breaksOrReorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return control || breaksOrReorders;
}

std::string escapeOf(char32_t c) {
  switch (c) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    default:
      return fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c));
  }
}

bool sameLetter(char a, char b) {
  return toLower(a) == toLower(b);
}

/// Edits between two words, ignoring case; swapping two neighbours is one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = sameLetter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + replace});
      if (i > 1 && j > 1 && sameLetter(a[i - 1], b[j - 2]) && sameLetter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

void requireUtf8(std::string_view text, std::string_view what) {
  const char* bad = utf8::find_invalid(text.begin(), text.end());
  if (bad != text.end()) {
    fail(ErrorCode::invalid, "{} is not valid UTF-8 (at byte {}); convert it to UTF-8", what,
         bad - text.begin() + 1);
  }
}

std::string printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char* at = text.begin(); at != text.end();) {
    for (const char* valid = utf8::find_invalid(at, text.end()); at != valid;) {
      const char* start = at;
      const char32_t c = utf8::unchecked::next(at);
      if (steersTerminal(c)) {
        out += escapeOf(c);
      } else {
        out.append(start, at);
      }
    }
    if (at != text.end()) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
    }
  }
  return out;
}

std::string_view prefixOf(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && continuesCharacter(text[bytes])) {
    --bytes;
  }
  return text.substr(0, bytes);
}

std::string abbreviate(std::string_view text, std::size_t bytes) {
  return fmt::format("{}{}", prefixOf(text, bytes), text.size() > bytes ? "..." : "");
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), toLower);
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

const std::string* nearestSpelling(std::string_view typed,
                                   const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestWord = 256;
  if (typed.size() > kLongestWord) {
    return nullptr;
  }
  const std::string* nearest = nullptr;
  std::size_t tooFar = std::min<std::size_t>(typed.size() / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    const auto [shorter, longer] = std::minmax({typed.size(), candidate.size()});
    if (longer - shorter >= tooFar) {
      continue;
    }
    if (const std::size_t distance = editDistance(typed, candidate); distance < tooFar) {
      nearest = &candidate;
      tooFar = distance;
    }
  }
  return nearest;
}

std::string didYouMean(std::string_view typed, const std::vector<std::string>& candidates) {
  const std::string* nearest = nearestSpelling(typed, candidates);
  return nearest != nullptr ? fmt::format("; did you mean {}?", *nearest) : std::string();
}

std::string firstFewOf(std::span<const std::string> items, std::size_t most,
                       std::string_view separator) {
  const std::size_t shown = std::min(items.size(), most);
  std::string text = fmt::to_string(fmt::join(items.first(shown), separator));
  if (shown < items.size()) {
    text += fmt::format("{}and {} more", separator == ", " ? " " : separator, items.size() - shown);
  }
  return text;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) {
    return fmt::format("1 {}", singular);
  }
  return plural.empty() ? fmt::format("{} {}s", count, singular)
                        : fmt::format("{} {}", count, plural);
}

}  // namespace idemcat
