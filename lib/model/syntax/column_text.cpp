// Reads column paths, types and column specs.

#include "model/syntax/column_text.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/schema/single_value.hpp"
#include "model/schema/types.hpp"
#include "model/syntax/tokenizer.hpp"
#include "model/syntax/type_reader.hpp"

namespace idemcat {
namespace model {
namespace {

/// Reads types and columns as options and plans spell them.
class ColumnSpecReader final : public TypeReader {
 public:
  ColumnSpecReader(Tokenizer& tokens, Notes* notes)
      : TypeReader(tokens, std::nullopt), spec_(tokens), notes_(notes) {}

  /// Calls `readColumn` for each item of a list. A failure names the column that it was in.
  template <typename ReadColumn>
  void readColumns(ReadColumn readColumn) {
    try {
      spec_.readList([&] {
        current_.parts.clear();
        readColumn();
      });
    } catch (Error& error) {
      if (!current_.parts.empty()) {
        error.addContext("column " + abbreviate(current_.toString()));
      }
      throw;
    }
  }

  /// Reads what follows a column's name.
  Field column(std::string name, std::size_t depth = 0) {
    current_.parts.push_back(name);
    countFields(1);
    if ((name == "primary" || name == "PRIMARY") && spec_.acceptWords("key")) {
      refusePrimaryKey();
    }
    spec_.accept(':');
    Field field = readType(depth);
    field.name = std::move(name);
    const bool commentFirst = acceptComment(field);
    acceptDefaults(field);
    field.required = acceptNullability() || field.required;
    acceptDefaults(field);
    if (!commentFirst) {
      acceptComment(field);
    }
    acceptDefaults(field);
    if (spec_.acceptWords("primary key")) {
      refusePrimaryKey();
    }
    checkColumnComment(field.comment);
    return field;
  }

 private:
  Field readField(std::size_t depth) override {
    Field field = column(spec_.name(), depth);
    current_.parts.pop_back();
    return field;
  }

  [[noreturn]] void refusePrimaryKey() const {
    throw spec_.errorBecause("name the primary key apart from the columns")
        .advise("use {}", Means::change("primary-key"));
  }

  bool acceptComment(Field& field) {
    if (!spec_.acceptWords("comment")) {
      return false;
    }
    field.comment = spec_.quotedText();
    return true;
  }

  void acceptDefaults(Field& field) {
    if (spec_.acceptWords("default")) {
      field.initialDefault = field.writeDefault = readDefault(field.type);
      return;
    }
    if (spec_.acceptWords("initial default")) {
      field.initialDefault = readDefault(field.type);
    }
    if (spec_.acceptWords("write default")) {
      field.writeDefault = readDefault(field.type);
    }
  }

  std::string readDefault(const Type& type) {
    if (spec_.acceptWords("null")) {
      return {};
    }
    if (const std::optional<std::string> text = spec_.acceptText()) {
      return valueOf(*text, type);
    }
    std::string word = spec_.keyword();
    if (spec_.accept('.')) {
      word += '.' + spec_.keyword();
    }
    if (word.empty() || (hasQuotedValues(type.kind) && mayHaveDefault(type.kind))) {
      spec_.failBecause("a default is one value, such as 5, true, 'text' or '2026-01-31'");
    }
    return valueOf(word, type);
  }

  void remark(const TypeRemark& remark) override {
    // The cap keeps the search short when thousands of columns each have a length of their own.
    constexpr std::size_t kMostNotes = 20;
    if (notes_ == nullptr || notes_->size() >= kMostNotes ||
        remark.kind == TypeRemark::Kind::ambiguous) {
      return;
    }
    if (std::string note = noteOn(remark); std::ranges::find(*notes_, note) == notes_->end()) {
      notes_->push_back(std::move(note));
    }
  }

  static std::string noteOn(const TypeRemark& remark) {
    if (remark.kind == TypeRemark::Kind::finer) {
      return fmt::format("{} is kept in microseconds", remark.typed);
    }
    const std::string_view detail = remark.kind == TypeRemark::Kind::unlimited
                                        ? ", which has no length limit"
                                    : remark.stored.kind == TypeKind::int32 ? ", which has 32 bits"
                                                                            : "";
    return fmt::format("{} is stored as {}{}", remark.typed, remark.stored.toString(), detail);
  }

  Tokenizer& spec_;
  Notes* notes_;
  ColumnPath current_;
};

Tokenizer scanColumnSpecs(std::string_view text) {
  Tokenizer tokens(text, "the columns");
  if (tokens.atEnd()) {
    tokens.failBecause("give a name and a type, as in 'id long'");
  }
  return tokens;
}

}  // namespace

ColumnAssignment splitColumnAssignment(std::string_view text, std::string_view form) {
  Tokenizer tokens(text, form);
  ColumnPath column{tokens.path()};
  tokens.expect('=');
  return {std::move(column), tokens.rest()};
}

MoveColumn parseColumnMove(std::string_view text) {
  Tokenizer tokens(text, "the move");
  MoveColumn move{ColumnPath{tokens.path()}};
  if (tokens.acceptWords("after")) {
    move.after = ColumnPath{tokens.path()};
  } else if (!tokens.acceptWords("first")) {
    tokens.failExpecting("'first' or 'after COLUMN'");
  }
  tokens.expectEnd("nothing more");
  return move;
}

}  // namespace model

ColumnPath ColumnPath::parse(std::string_view text) {
  model::Tokenizer tokens(text, "the column");
  ColumnPath path{tokens.path()};
  tokens.expectEnd("one column (a name with a space or punctuation goes in double quotes)");
  return path;
}

std::vector<ColumnPath> ColumnPath::parseList(std::string_view text) {
  model::Tokenizer tokens(text, "the columns");
  std::vector<ColumnPath> paths;
  tokens.readList([&] {
    paths.push_back({tokens.path()});
    model::checkFieldCount(paths.size());
  });
  return paths;
}

std::string ColumnPath::toString() const {
  return model::formatPath(parts, model::NameSyntax::column);
}

Type parseType(std::string_view text, Notes* notes) {
  model::Tokenizer tokens(text, "the type");
  Type type = model::ColumnSpecReader(tokens, notes).readType().type;
  tokens.expectEnd("nothing more");
  model::checkType(type);
  return type;
}

std::vector<Field> parseColumns(std::string_view text, Notes* notes) {
  model::Tokenizer tokens = model::scanColumnSpecs(text);
  model::ColumnSpecReader reader(tokens, notes);
  std::vector<Field> columns;
  // Fields are costly to move. A comma may be inside a type or a comment, hence the cap.
  constexpr std::ptrdiff_t kMostReserved = 16;
  columns.reserve(
      static_cast<std::size_t>(std::min(std::ranges::count(text, ',') + 1, kMostReserved)));
  reader.readColumns([&] {
    std::string name = tokens.name();
    if (tokens.accept('.')) {
      tokens.failBecause("put a name with a dot in double quotes, or nest it in a struct<...>");
    }
    columns.push_back(reader.column(std::move(name)));
  });
  model::checkColumns(columns);
  return columns;
}

std::vector<AddColumn> AddColumn::parse(std::string_view text, Notes* notes) {
  model::Tokenizer tokens = model::scanColumnSpecs(text);
  model::ColumnSpecReader reader(tokens, notes);
  std::vector<AddColumn> additions;
  reader.readColumns([&] {
    ColumnPath within{tokens.path()};
    std::string name = std::move(within.parts.back());
    within.parts.pop_back();
    Field added = reader.column(std::move(name));
    model::checkField(added, within.parts.size());
    additions.push_back({std::move(added), std::move(within)});
  });
  return additions;
}

std::string AddColumn::toString() const {
  return fmt::format("{}{}{} {}", parent.toString(), parent.parts.empty() ? "" : ".",
                     model::formatName(field.name), model::formatDeclaration(field));
}

}  // namespace idemcat
