#include "sql/grammar/settings.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "sql/grammar/skipped_clauses.hpp"
#include "sql/scan/skipping.hpp"

namespace idemcat::sql {
namespace {

/// A string, or words and numbers joined by dots and dashes: `write.format`, `-0.5`, `true`.
std::string readLiteral(Cursor& tokens, std::string_view wanted) {
  if (std::optional<std::string> text = tokens.acceptText()) {
    return std::move(*text);
  }
  std::string text = tokens.accept('-') ? "-" : "";
  while (true) {
    const Token token = tokens.peek();
    if (!token.isName() && token.kind != Token::Kind::number) {
      tokens.failExpecting(wanted);
    }
    text += token.isAmong("true false") ? tokens.keyword()
            : token.isName()            ? tokens.name()
                                        : std::string(tokens.take().text);
    if (!tokens.peek().is('.') && !tokens.peek().is('-')) {
      return text;
    }
    text += tokens.take().text;
  }
}

Change readPropertyValue(Cursor& tokens, std::string key) {
  if (tokens.acceptAnyOf("null default")) {
    return UnsetProperty{std::move(key)};
  }
  return SetProperty{std::move(key), readLiteral(tokens, "a value")};
}

Change readProperty(Cursor& tokens) {
  std::string key = readLiteral(tokens, "a property's key");
  if (key.empty()) {
    tokens.failBecause("a property's key may not be empty");
  }
  tokens.accept('=');
  return readPropertyValue(tokens, std::move(key));
}

/// Trino's `ARRAY['a', 'b']`.
std::vector<std::string> readStringArray(Cursor& tokens) {
  std::vector<std::string> items;
  if (tokens.acceptWords("default")) {
    return items;
  }
  tokens.expectWords("array");
  tokens.expect('[');
  while (!tokens.accept(']')) {
    if (!items.empty()) {
      tokens.expect(',');
    }
    items.push_back(tokens.quotedText());
  }
  return items;
}

/// Trino writes a nested field as one name: `"parent.child"`.
ColumnPath splitAtDots(const ColumnPath& column) {
  ColumnPath path;
  for (const std::string& name : column.parts) {
    for (const std::string_view part : split(name, '.')) {
      path.parts.emplace_back(part);
    }
  }
  return path;
}

/// Trino puts each term in a string of its own, in which a name may be in any letter case.
template <typename Parse>
auto readTermArray(Context& context, Parse parse) {
  auto terms = parse(fmt::format("{}", fmt::join(readStringArray(context.tokens), ", ")));
  for (auto& term : terms) {
    term.column = splitAtDots(term.column);
    context.anyCase.insert(term.column.parts.begin(), term.column.parts.end());
  }
  return terms;
}

/// Reads the `key = value` items of one `WITH` or `OPTIONS`. A key in a string is a property; a
/// bare one is the engine's own, and is kept only where Iceberg has the same thing.
class OptionReader {
 public:
  OptionReader(Context& context, Kind kind, Changes& changes, bool keepsStrings)
      : context_(context),
        tokens_(context.tokens),
        kind_(kind),
        changes_(changes),
        keepsStrings_(keepsStrings) {}

  void readOne() {
    if (tokens_.peek().kind == Token::Kind::string && keepsStrings_) {
      changes_.push_back(readProperty(tokens_));
      return;
    }
    const std::string key = lowerCase(readLiteral(tokens_, "the name of an option"));
    tokens_.accept('=');
    if (key == "description" || key == "comment") {
      changes_.push_back(readPropertyValue(tokens_, std::string(kCommentProperty)));
    } else if (kind_ != Kind::table || !keepsStrings_ || !acceptTrinoOption(key)) {
      if (!tokens_.peek().endsItem()) {
        skipExpression(tokens_);
      }
      context_.omit(key.ends_with("location") || key == "path" ? "location" : "storage option");
    }
  }

  void finish() {
    if (bucketColumns_.size() == 1 && bucketCount_ > 0) {
      changes_.emplace_back(AddPartitionField{
          {bucketColumns_.front().column, fmt::format("bucket[{}]", bucketCount_)}});
    } else if (!bucketColumns_.empty()) {
      context_.omit("bucketing clause");
    }
  }

 private:
  bool acceptTrinoOption(std::string_view key) {
    if (key == "partitioning" || key == "partitioned_by") {
      changes_.emplace_back(SetPartitioning{readTermArray(context_, parsePartitioning)});
    } else if (key == "sorted_by") {
      changes_.emplace_back(SetSortOrder{readTermArray(context_, parseSortOrder)});
    } else if (key == "bucketed_by") {
      bucketColumns_ = readTermArray(context_, parsePartitioning);
    } else if (key == "bucket_count") {
      bucketCount_ = tokens_.number();
    } else if (key == "format_version") {
      changes_.push_back(readPropertyValue(tokens_, "format-version"));
    } else if (key == "extra_properties") {
      readExtraProperties();
    } else {
      return key == "format" && acceptFileFormat();
    }
    return true;
  }

  /// Trino stores the format in capitals.
  bool acceptFileFormat() {
    for (const char* format : {"PARQUET", "ORC", "AVRO"}) {
      if (equalsInAnyCase(tokens_.peek().text, format)) {
        tokens_.take();
        changes_.emplace_back(SetProperty{"write.format.default", format});
        return true;
      }
    }
    return false;
  }

  /// `MAP(ARRAY['key'], ARRAY['value'])`
  void readExtraProperties() {
    tokens_.expectWords("map");
    tokens_.expect('(');
    std::vector<std::string> keys = readStringArray(tokens_);
    tokens_.expect(',');
    std::vector<std::string> values = readStringArray(tokens_);
    tokens_.expect(')');
    if (keys.size() != values.size()) {
      tokens_.failBecause("the map needs as many values as keys");
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
      changes_.emplace_back(SetProperty{std::move(keys[i]), std::move(values[i])});
    }
  }

  Context& context_;
  Cursor& tokens_;
  Kind kind_;
  Changes& changes_;
  bool keepsStrings_;
  std::vector<PartitionTerm> bucketColumns_;
  int bucketCount_ = 0;
};

void readOptionGroup(Context& context, Kind kind, Changes& changes, bool keepsStrings) {
  OptionReader options(context, kind, changes, keepsStrings);
  context.tokens.readGroup([&] { options.readOne(); });
  options.finish();
}

constexpr std::string_view kPropertyListWords = "tblproperties dbproperties properties";

/// Reads `COMMENT 'text'`, `TBLPROPERTIES (...)` or `OPTIONS (...)`, which also follow `SET`.
bool acceptNamedSetting(Context& context, Kind kind, Changes& changes) {
  Cursor& tokens = context.tokens;
  if (tokens.acceptWords("comment")) {
    tokens.accept('=');
    changes.emplace_back(SetProperty{std::string(kCommentProperty), tokens.quotedText()});
  } else if (tokens.acceptWords("options")) {
    readOptionGroup(context, kind, changes, false);
  } else if (!tokens.acceptAnyOf(kPropertyListWords)) {
    return false;
  } else if (tokens.peek().is('(')) {
    tokens.readGroup([&] { changes.push_back(readProperty(tokens)); });
  } else {
    OptionReader options(context, kind, changes, true);
    do {
      options.readOne();
    } while (tokens.accept(','));
    options.finish();
  }
  return true;
}

}  // namespace

bool acceptSetting(Context& context, Kind kind, Changes& changes) {
  Cursor& tokens = context.tokens;
  if (tokens.peek().is("with") && tokens.peek(1).is('(')) {
    tokens.take();
    // Flink's catalog is a connection to another, and its options say how to reach that.
    const bool isConnection = kind == Kind::catalog && tokens.rules().dialect == Dialect::flink;
    readOptionGroup(context, kind, changes, !isConnection);
    return true;
  }
  if (tokens.peek().is("with") &&
      (tokens.peek(1).isAmong(kPropertyListWords) || tokens.peek(2).is('='))) {
    tokens.take();
  }
  return acceptNamedSetting(context, kind, changes) || skipStorageClause(context);
}

bool acceptSettingChange(Context& context, Kind kind, Changes& changes) {
  Cursor& tokens = context.tokens;
  const Token what = tokens.peek(1);
  if (!what.is('(') && !what.isAmong(kPropertyListWords) && !what.isAmong("comment options")) {
    return false;
  }
  if (tokens.acceptWords("set")) {
    if (!acceptNamedSetting(context, kind, changes)) {
      readOptionGroup(context, kind, changes, true);
    }
    return true;
  }
  if (!tokens.acceptAnyOf("unset reset")) {
    return false;
  }
  if (tokens.acceptWords("comment")) {
    changes.emplace_back(UnsetProperty{std::string(kCommentProperty)});
    return true;
  }
  const bool areProperties = tokens.acceptAnyOf(kPropertyListWords);
  tokens.acceptWords("if exists");
  tokens.readGroup([&] {
    const bool isProperty = areProperties || tokens.peek().kind == Token::Kind::string;
    std::string key = readLiteral(tokens, "a property's key");
    if (isProperty) {
      changes.emplace_back(UnsetProperty{std::move(key)});
    } else {
      skipItem(tokens);
      context.omit("storage option");
    }
  });
  return true;
}

std::optional<std::string> readColumnOptions(Context& context) {
  Changes changes;
  readOptionGroup(context, Kind::table, changes, false);
  if (changes.empty()) {
    return std::nullopt;
  }
  const auto* description = std::get_if<SetProperty>(&changes.back());
  return description != nullptr ? description->value : "";
}

void applySettings(Context& context, Changes changes, Create& create) {
  std::vector<PartitionTerm>& partitioning = create.layout.partitioning;
  std::vector<PartitionTerm> buckets;
  std::set<std::string> absent;
  for (Change& change : changes) {
    if (auto* set = std::get_if<SetProperty>(&change)) {
      absent.erase(set->key);
      create.properties.insert_or_assign(std::move(set->key), std::move(set->value));
    } else if (auto* unset = std::get_if<UnsetProperty>(&change)) {
      create.properties.erase(unset->key);
      absent.insert(std::move(unset->key));
    } else if (auto* fields = std::get_if<SetPartitioning>(&change)) {
      partitioning = std::move(fields->terms);
    } else if (auto* bucket = std::get_if<AddPartitionField>(&change)) {
      buckets.push_back(std::move(bucket->term));
    } else {
      create.layout.sortOrder = std::move(std::get<SetSortOrder>(change).terms);
    }
  }
  partitioning.insert(partitioning.end(), buckets.begin(), buckets.end());
  context.statement.absentProperties.assign(absent.begin(), absent.end());
}

}  // namespace idemcat::sql
