#include "sql/scan/lexer.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/syntax/tokenizer.hpp"
#include "sql/scan/quoting.hpp"

namespace idemcat::sql {
namespace {

using model::withoutLeadingBlanks;

/// Takes `words` off the front of a comment, in any letter case and with any blanks between them.
bool takePhrase(std::string_view& text, std::initializer_list<std::string_view> words) {
  std::string_view rest = text;
  for (const std::string_view word : words) {
    rest = withoutLeadingBlanks(rest);
    if (!equalsInAnyCase(rest.substr(0, word.size()), word)) {
      return false;
    }
    rest.remove_prefix(word.size());
  }
  if (!rest.empty() && isWordByte(rest.front()) && model::leadingBlank(rest) == 0 &&
      isWordByte(std::rbegin(words)->back())) {
    return false;
  }
  text = withoutLeadingBlanks(rest);
  return true;
}

}  // namespace

Lexer::Lexer(std::string_view text, std::optional<Dialect> dialect, Variables& variables)
    : text_(text), rules_(&rulesOf(dialect)), variables_(variables) {}

bool Lexer::startStatement() {
  expansions_.clear();
  do {
    skipBlanksAndComments();
  } while (obeyDelimiterCommand());
  metCellEnd_ = false;
  return !atEndOfFile();
}

Token Lexer::next() {
  while (queued_.empty()) {
    skipBlanksAndComments();
    if (std::exchange(metCellEnd_, false)) {
      return {.offset = at_};
    }
    if (at_ == text_.size() || rest().starts_with(delimiter_)) {
      return endStatement();
    }
    if (const Token token = scan(); !token.isEnd()) {
      return token;
    }
    expandVariables();
  }
  const Token token = queued_.front();
  queued_.pop_front();
  return token;
}

void Lexer::skipLine() {
  queued_.clear();
  at_ = lineEnd();
}

void Lexer::skipCopyRows() {
  for (skipLine(); at_ < text_.size(); skipLine()) {
    ++at_;
    if (text_.substr(at_, lineEnd() - at_) == "\\.") {
      skipLine();
      return;
    }
  }
}

bool Lexer::startsLine(std::size_t offset) const {
  const std::size_t before = text_.substr(0, offset).find_last_not_of(" \t");
  return before == std::string_view::npos || text_[before] == '\n' || text_[before] == '\r';
}

std::size_t Lexer::lineEnd() const {
  const auto* end = std::ranges::find_if(rest(), [](char c) { return c == '\n' || c == '\r'; });
  return static_cast<std::size_t>(end - text_.data());
}

void Lexer::skipBlanksAndComments() {
  do {
    at_ = text_.size() - withoutLeadingBlanks(rest()).size();
    start_ = at_;
  } while (at_ < text_.size() && !isWordByte(text_[at_]) &&
           (skipLineComment() || skipBlockComment()));
}

bool Lexer::skipLineComment() {
  // At the start of a line, no engine gives `#` or `//` another meaning.
  const auto opens = [&](std::string_view mark, bool isKnown) {
    return rest().starts_with(mark) && !rest().starts_with(delimiter_) &&
           (isKnown || (!rules_->dialect && startsLine(at_)));
  };
  if (!opens("--", true) && !opens("#", rules_->hashComments) &&
      !opens("//", rules_->slashComments)) {
    return false;
  }
  start_ = at_;
  std::string_view body = text_.substr(at_, lineEnd() - at_);
  at_ += body.size();
  body.remove_prefix(std::min(body.find_first_not_of(body.front()), body.size()));
  obeyComment(body);
  return true;
}

bool Lexer::skipBlockComment() {
  if (inVersionedComment_ && rest().starts_with("*/")) {
    inVersionedComment_ = false;
    at_ += 2;
    return true;
  }
  if (!rest().starts_with("/*")) {
    return false;
  }
  // MariaDB's dumps start with a comment for the version 999999, which no server has.
  if (rules_->versionedComments && rest().starts_with("/*!") && rest().size() > 3 &&
      isDigit(text_[at_ + 3]) && !rest().starts_with("/*!999999")) {
    inVersionedComment_ = true;
    at_ = std::min(text_.find_first_not_of("0123456789", at_ + 3), text_.size());
    return true;
  }
  at_ += 2;
  for (std::size_t depth = 1; depth > 0;) {
    if (at_ == text_.size()) {
      fail(ErrorCode::invalid, "this /* is never closed");
    }
    const bool closes = rest().starts_with("*/");
    const bool opens = rules_->nestedComments && rest().starts_with("/*");
    depth = depth + (opens ? 1 : 0) - (closes ? 1 : 0);
    at_ += opens || closes ? 2 : 1;
  }
  return true;
}

void Lexer::obeyComment(std::string_view body) {
  if (takePhrase(body, {"dialect", ":"})) {
    const auto* end = std::ranges::find_if_not(body, isWordByte);
    rules_ = &rulesOf(parseDialect({body.begin(), end}));
  } else if (takePhrase(body, {"renamed", "from"})) {
    markers_.push_back({text_.find_last_of("\r\n", start_) + 1, start_, body});
  } else if (takePhrase(body, {"command", "----------"})) {
    metCellEnd_ = true;
  } else if (takePhrase(body, {"+goose", "down"}) || takePhrase(body, {"+migrate", "down"}) ||
             takePhrase(body, {"migrate:down"})) {
    metDownSection_ = true;
    at_ = text_.size();
  }
}

bool Lexer::obeyDelimiterCommand() {
  constexpr std::string_view kCommand = "delimiter ";
  if (!equalsInAnyCase(rest().substr(0, kCommand.size()), kCommand)) {
    return false;
  }
  const std::string_view line =
      withoutLeadingBlanks(text_.substr(at_, lineEnd() - at_).substr(kCommand.size()));
  delimiter_ = line.substr(0, line.find_first_of(" \t"));
  constexpr std::size_t kLongestDelimiter = 16;
  if (delimiter_.empty() || delimiter_.size() > kLongestDelimiter) {
    fail(ErrorCode::invalid, "a DELIMITER has 1 to {} characters", kLongestDelimiter);
  }
  skipLine();
  return true;
}

// A marker after the semicolon is still on the line of this statement.
Token Lexer::endStatement() {
  const Token end{.offset = at_};
  at_ = std::min(at_ + delimiter_.size(), text_.size());
  at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
  skipLineComment();
  return end;
}

std::size_t Lexer::wordSize() const {
  const std::string_view text = rest();
  std::size_t size = 0;
  for (; size < text.size(); ++size) {
    const char c = text[size];
    const bool isDash = c == '-' && rules_->dashedNames && size > 0 && size + 1 < text.size() &&
                        isWordByte(text[size + 1]);
    if (!isWordByte(c) && c != '$' && !isDash) {
      break;
    }
    const bool mayEnd = c == '$' || c == delimiter_[0] || static_cast<unsigned char>(c) >= 0x80;
    if (const std::string_view more = text.substr(size);
        mayEnd && (more.starts_with(delimiter_) || !leadingVariable(more).empty() ||
                   model::leadingBlank(more) > 0)) {
      break;
    }
  }
  return size;
}

// Gives an `end`, and takes nothing, at a word that holds a variable.
Token Lexer::scan() {
  if (std::optional<QuotedToken> quoted = leadingQuoted(rest(), *rules_)) {
    quoted->token.offset = at_;
    at_ += quoted->size;
    return quoted->token;
  }
  const std::size_t size = wordSize();
  if (!isExpansion_ && !leadingVariable(rest().substr(size)).empty()) {
    return {};
  }
  Token token{.offset = at_, .text = rest().substr(0, std::max<std::size_t>(size, 1))};
  token.kind = size == 0                                  ? Token::Kind::symbol
               : std::ranges::all_of(token.text, isDigit) ? Token::Kind::number
                                                          : Token::Kind::word;
  at_ += token.text.size();
  return token;
}

// A value may be a part of a word, or several tokens, but its quotes and comments end with it.
void Lexer::expandVariables() {
  std::string& expansion = expansions_.emplace_back();
  while (true) {
    const std::size_t size = wordSize();
    expansion += rest().substr(0, size);
    at_ += size;
    const std::string_view reference = leadingVariable(rest());
    if (reference.empty()) {
      break;
    }
    expansion += variables_.require(reference);
    at_ += reference.size();
  }
  Lexer inner(expansion, rules_->dialect, variables_);
  inner.isExpansion_ = true;
  Token token = inner.next();
  for (; !token.isEnd(); token = inner.next()) {
    token.offset = start_;
    queued_.push_back(token);
  }
  if (token.offset < expansion.size()) {
    fail(ErrorCode::invalid, "a variable may not end a statement, as '{}' does",
         abbreviate(expansion));
  }
}

}  // namespace idemcat::sql
