#include "model/syntax/tokenizer.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::model {
namespace {

bool endsBareName(char c, NameSyntax syntax) {
  switch (c) {
    case '.':
    case '"':
    case '`':
    case '\x7f':
      return true;
    case '\'':
    case ',':
    case ':':
    case ';':
    case '=':
    case '<':
    case '>':
    case '(':
    case ')':
    case '[':
    case ']':
      return syntax == NameSyntax::column;
    default:
      return static_cast<unsigned char>(c) < 0x20;
  }
}

std::string_view leadingBareName(std::string_view text, NameSyntax syntax) {
  std::size_t size = 0;
  while (size < text.size() && !endsBareName(text[size], syntax) &&
         leadingBlank(text.substr(size)) == 0) {
    ++size;
  }
  return text.substr(0, size);
}

}  // namespace

Tokenizer::Tokenizer(std::string_view text, std::string_view what, NameSyntax syntax)
    : text_(text), rest_(text), what_(what), syntax_(syntax) {
  requireUtf8(text, what);
}

void Tokenizer::skipBlanks() {
  if (syntax_ == NameSyntax::column) {
    rest_ = withoutLeadingBlanks(rest_);
  }
}

std::string_view Tokenizer::peekBare() {
  skipBlanks();
  return leadingBareName(rest_, syntax_);
}

bool Tokenizer::atEnd() {
  skipBlanks();
  return rest_.empty();
}

void Tokenizer::expectEnd(std::string_view wanted) {
  if (!atEnd()) {
    failExpecting(wanted);
  }
}

bool Tokenizer::accept(char symbol) {
  if (atEnd() || rest_.front() != symbol) {
    return false;
  }
  rest_.remove_prefix(1);
  return true;
}

bool Tokenizer::atCall() {
  const std::string_view start = rest_;
  const bool found = !keyword().empty() && accept('(');
  rest_ = start;
  return found;
}

bool Tokenizer::acceptWords(std::string_view words) {
  const std::string_view start = rest_;
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    // Most calls ask for a clause that is not there, which its first letter shows.
    if (atEnd() || toLower(rest_.front()) != word.front() ||
        !std::ranges::equal(peekBare(), word, {}, toLower)) {
      rest_ = start;
      return false;
    }
    rest_.remove_prefix(word.size());
    words.remove_prefix(std::min(word.size() + 1, words.size()));
  }
  return true;
}

std::optional<int> Tokenizer::acceptNumber() {
  const std::string_view digits = peekBare();
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  int value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc()) {
    failBecause(fmt::format("the number {} is too large", abbreviate(digits)));
  }
  rest_.remove_prefix(digits.size());
  return value;
}

std::string Tokenizer::keyword() {
  std::string word = lowerCase(peekBare());
  rest_.remove_prefix(word.size());
  return word;
}

std::string Tokenizer::unquote() {
  const char quote = rest_.front();
  std::string content;
  while (true) {
    const std::size_t close = rest_.find(quote, 1);
    if (close == std::string_view::npos) {
      failBecause(fmt::format("a {0} is never closed; within quotes, write {0} as {0}{0}", quote));
    }
    content += rest_.substr(1, close - 1);
    rest_.remove_prefix(close + 1);
    if (!rest_.starts_with(quote)) {
      return content;
    }
    content += quote;
  }
}

std::string Tokenizer::name() {
  std::string read(peekBare());
  rest_.remove_prefix(read.size());
  if (read.empty() && (rest_.starts_with('"') || rest_.starts_with('`'))) {
    read = unquote();
    if (read.empty()) {
      failBecause("a name may not be empty");
    }
  } else if (read.empty()) {
    failExpecting("a name");
  }
  return read;
}

std::optional<std::string> Tokenizer::acceptText() {
  if (atEnd() || (rest_.front() != '\'' && rest_.front() != '"')) {
    return std::nullopt;
  }
  return unquote();
}

void Tokenizer::failExpecting(std::string_view wanted) {
  const std::string place = atEnd() ? "the end" : fmt::format("'{}'", abbreviate(rest_, 30));
  failBecause(fmt::format("expected {} at {}", wanted, place));
}

Error Tokenizer::errorBecause(std::string_view cause) const {
  return makeError(ErrorCode::invalid, "cannot read {} '{}': {}", what_, abbreviate(text_), cause);
}

std::string_view withoutLeadingBlanks(std::string_view text) {
  while (const std::size_t blank = leadingBlank(text)) {
    text.remove_prefix(blank);
  }
  return text;
}

bool isAllBlank(std::string_view text) {
  return withoutLeadingBlanks(text).empty();
}

std::size_t leadingBlank(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  if (static_cast<unsigned char>(text[0]) < 0x80) {
    return text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r') ? 1 : 0;
  }
  for (const std::string_view blank : {"\u00a0", "\u3000", "\ufeff"}) {
    if (text.starts_with(blank)) {
      return blank.size();
    }
  }
  return 0;
}

bool hasOuterBlank(std::string_view text) {
  const std::size_t lastCharacter = text.empty() ? 0 : prefixOf(text, text.size() - 1).size();
  return leadingBlank(text) > 0 || leadingBlank(text.substr(lastCharacter)) > 0;
}

bool isTypable(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; }) ||
         printable(name) == name;
}

void requireTypable(std::string_view name, std::string_view what) {
  if (!isTypable(name)) {
    fail(ErrorCode::invalid,
         "{} '{}' holds a control character or a mark that reorders text; take it out", what,
         printable(abbreviate(name)));
  }
}

std::string formatName(std::string_view name, NameSyntax syntax) {
  // On a command line, a leading dash would make the name an option.
  const bool bare = !name.empty() && name.front() != '-' && leadingBareName(name, syntax) == name;
  return bare ? std::string(name) : formatQuoted(name, '"');
}

std::string formatPath(const std::vector<std::string>& parts, NameSyntax syntax) {
  std::string text;
  for (const std::string& part : parts) {
    text += text.empty() ? "" : ".";
    text += formatName(part, syntax);
  }
  return text;
}

std::string formatQuoted(std::string_view text, char quote) {
  std::string out(1, quote);
  for (const char c : text) {
    out.append(c == quote ? 2 : 1, c);
  }
  return out + quote;
}

}  // namespace idemcat::model
