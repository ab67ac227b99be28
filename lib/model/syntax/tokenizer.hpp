#pragma once

// The tokens that names, types, column specs, partitionings and sort orders are made of.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/error.hpp"
#include "idemcat/schema.hpp"
#include "model/syntax/tokens.hpp"

namespace idemcat::model {

/// A column's name shares its text with a type, so more characters end it than an entity's.
enum class NameSyntax { entity, column };

/// Reads tokens off the front of a text. Under NameSyntax::column, blanks may part them.
/// Whatever fails throws `invalid` and shows the place.
class Tokenizer final : public Tokens {
 public:
  /// `what` names the text in messages, such as "the column list". Both must outlive the tokens.
  Tokenizer(std::string_view text, std::string_view what, NameSyntax syntax = NameSyntax::column);

  bool atEnd() override;
  bool atCall() override;
  /// Fails, asking for `wanted`, if anything is left.
  void expectEnd(std::string_view wanted);
  /// All that is left, blanks included.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool accept(char symbol) override;
  bool acceptWords(std::string_view words) override;
  std::string keyword() override;
  std::optional<int> acceptNumber() override;
  std::optional<std::string> acceptText() override;
  std::string name() override;

  /// Calls `readItem` for each item of the comma-separated list that fills the rest of the text.
  /// The list may be empty, or end in a comma.
  template <typename ReadItem>
  void readList(ReadItem readItem) {
    while (!atEnd()) {
      readItem();
      if (!accept(',')) {
        expectEnd("a comma");
      }
    }
  }

  [[noreturn]] void failExpecting(std::string_view wanted) override;
  [[nodiscard]] Error errorBecause(std::string_view cause) const override;

 private:
  void skipBlanks();
  std::string_view peekBare();
  std::string unquote();

  std::string_view text_;
  std::string_view rest_;
  std::string_view what_;
  NameSyntax syntax_;
};

/// The bytes of the blank that `text` starts with. Pasted text brings no-break spaces and
/// byte-order marks, which must not end up unseen in a name.
std::size_t leadingBlank(std::string_view text);
std::string_view withoutLeadingBlanks(std::string_view text);
/// Whether it holds nothing but blanks.
bool isAllBlank(std::string_view text);
/// Whether `text` starts or ends with a blank.
bool hasOuterBlank(std::string_view text);

/// Whether a name is printed without escapes, so that what is printed works as input.
bool isTypable(std::string_view name);
/// Throws `invalid`, calling it `what`, unless it is.
void requireTypable(std::string_view name, std::string_view what);

/// Each gives the text that the Tokenizer function of its kind reads back.
std::string formatName(std::string_view name, NameSyntax syntax = NameSyntax::column);
std::string formatPath(const std::vector<std::string>& parts, NameSyntax syntax);
std::string formatQuoted(std::string_view text, char quote);

}  // namespace idemcat::model
