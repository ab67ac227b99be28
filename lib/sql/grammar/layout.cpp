#include "sql/grammar/layout.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/table/transform.hpp"
#include "sql/grammar/columns.hpp"
#include "sql/scan/skipping.hpp"

namespace idemcat::sql {
namespace {

using model::TransformedColumn;

constexpr std::string_view kTimeUnits = "year month day hour";

TransformedColumn readTerm(Context& context) {
  return model::readTransformedColumn(context.tokens, [&] { return readColumnReference(context); });
}

/// Calls `readItem` for each item of `a, b` or `(a, b)`.
template <typename ReadItem>
void readTermList(Cursor& tokens, ReadItem readItem) {
  std::size_t count = 0;
  const auto readCounted = [&] {
    if (++count > kMaxTerms) {
      fail(ErrorCode::invalid, "too many terms: the limit is {}", kMaxTerms);
    }
    readItem();
  };
  if (tokens.peek().is('(')) {
    tokens.readGroup(readCounted);
    return;
  }
  do {
    readCounted();
  } while (tokens.accept(','));
}

/// `a DESC, b`, with or without brackets.
std::vector<SortTerm> readSortTerms(Context& context) {
  std::vector<SortTerm> terms;
  readTermList(context.tokens, [&] {
    TransformedColumn read = readTerm(context);
    terms.push_back({std::move(read.column), std::move(read.transform)});
    model::readSortDirection(context.tokens, terms.back());
  });
  return terms;
}

/// Reads an expression of BigQuery or Snowflake, and gives the transform that does the same.
std::optional<TransformedColumn> readExpressionTerm(Context& context) {
  Cursor& tokens = context.tokens;
  const Token function = tokens.peek();
  std::optional<TransformedColumn> term;
  if (!tokens.atCall()) {
    // BigQuery's names for the time at which a row was loaded are no columns.
    if (function.isName() && !function.isAmong("_partitiondate _partitiontime") &&
        (tokens.peek(1).endsItem() || tokens.peek(1).kind == Token::Kind::word)) {
      return readTerm(context);
    }
  } else if (function.isAmong("bucket truncate") ||
             (function.isAmong(kTimeUnits) && tokens.peek(3).is(')'))) {
    return readTerm(context);
  } else if (!tokens.peek(2).isAmong("_partitiondate _partitiontime")) {
    const bool truncates = function.isAmong("date_trunc datetime_trunc timestamp_trunc") &&
                           tokens.peek(3).is(',') && tokens.peek(5).is(')');
    const Token unit = tokens.peek(2).kind == Token::Kind::string ? tokens.peek(2) : tokens.peek(4);
    const bool isUnit = Token{.kind = Token::Kind::word, .text = unit.text}.isAmong(kTimeUnits);
    const bool isDay = function.isAmong("date to_date") && tokens.peek(3).is(')');
    if (isDay || (truncates && isUnit)) {
      term = {.transform = isDay ? "day" : lowerCase(unit.text)};
      tokens.take();
      tokens.readGroup([&] {
        if (!isDay && tokens.peek().offset == unit.offset) {
          tokens.take();
        } else {
          term->column = readColumnReference(context);
        }
      });
      return term;
    }
  }
  skipExpression(tokens);
  return term;
}

/// `(a) [SORTED BY (b)] INTO 16 BUCKETS`
void readBuckets(Context& context, Changes& changes) {
  Cursor& tokens = context.tokens;
  std::vector<ColumnPath> columns;
  if (tokens.peek().is('(')) {
    tokens.readGroup([&] { columns.push_back(readColumnReference(context)); });
  }
  if (tokens.acceptWords("sorted by")) {
    changes.emplace_back(SetSortOrder{readSortTerms(context)});
  }
  int count = 0;
  if (tokens.acceptWords("into")) {
    count = tokens.number();
    tokens.expectWords("buckets");
  }
  if (columns.size() == 1 && count > 0) {
    changes.emplace_back(AddPartitionField{{columns.front(), fmt::format("bucket[{}]", count)}});
  } else {
    context.omit("bucketing clause");
  }
}

/// PostgreSQL's and MySQL's `LIST (a)`, `HASH (a) PARTITIONS 4` and `RANGE (a) (PARTITION ...)`.
void readPartitionMethod(Context& context, Changes& changes) {
  Cursor& tokens = context.tokens;
  tokens.acceptWords("linear");
  const Token method = tokens.take();
  tokens.acceptWords("columns");
  std::optional<ColumnPath> column;
  if (tokens.peek().is('(') && tokens.peek(1).isName() && tokens.peek(2).is(')')) {
    tokens.readGroup([&] { column = readColumnReference(context); });
  } else {
    skipGroup(tokens);
  }
  const int count = tokens.acceptWords("partitions") ? tokens.number() : 0;
  if (tokens.acceptWords("subpartition by")) {
    skipItem(tokens);
  }
  skipGroup(tokens);
  if (column && method.is("list")) {
    changes.emplace_back(SetPartitioning{{{*column}}});
  } else if (column && method.isAmong("hash key") && count > 0) {
    changes.emplace_back(SetPartitioning{{{*column, fmt::format("bucket[{}]", count)}}});
  } else {
    context.omit("partitioning clause");
  }
}

void readPartitionBy(Context& context, Changes& changes) {
  Cursor& tokens = context.tokens;
  if (tokens.peek().isAmong("range list hash key linear") &&
      (tokens.peek(1).is('(') || tokens.peek(1).isAmong("columns hash key"))) {
    readPartitionMethod(context, changes);
    return;
  }
  SetPartitioning partitioning;
  readTermList(tokens, [&] {
    if (std::optional<TransformedColumn> term = readExpressionTerm(context)) {
      partitioning.terms.push_back({std::move(term->column), std::move(term->transform)});
    } else {
      context.omit("partitioning clause");
    }
  });
  changes.emplace_back(std::move(partitioning));
}

void readClusterBy(Context& context, Changes& changes) {
  Cursor& tokens = context.tokens;
  SetSortOrder order;
  if (tokens.acceptWords("auto")) {
    context.omit("clustering key");
    return;
  }
  if (!tokens.acceptWords("none")) {
    tokens.acceptWords("linear");
    readTermList(tokens, [&] {
      if (std::optional<TransformedColumn> term = readExpressionTerm(context)) {
        order.terms.push_back({std::move(term->column), std::move(term->transform)});
      } else {
        context.omit("clustering key");
      }
    });
  }
  changes.emplace_back(std::move(order));
}

/// What follows `WRITE` in Iceberg's extensions to Spark.
void readWriteOrder(Context& context, Changes& changes) {
  Cursor& tokens = context.tokens;
  const std::size_t before = changes.size();
  while (true) {
    if (tokens.acceptWords("distributed by partition")) {
      changes.emplace_back(SetProperty{"write.distribution-mode", "hash"});
    } else if (tokens.acceptWords("ordered by") || tokens.acceptWords("locally ordered by")) {
      changes.emplace_back(SetSortOrder{readSortTerms(context)});
    } else if (tokens.acceptWords("unordered")) {
      changes.emplace_back(SetSortOrder{});
    } else if (changes.size() == before) {
      tokens.failExpecting("ORDERED BY, UNORDERED or DISTRIBUTED BY PARTITION");
    } else {
      return;
    }
  }
}

}  // namespace

PartitionTerm readPartitionTerm(Context& context) {
  TransformedColumn read = readTerm(context);
  return {std::move(read.column), std::move(read.transform),
          context.tokens.acceptWords("as") ? context.tokens.name() : ""};
}

bool acceptLayoutClause(Context& context, Changes& changes) {
  Cursor& tokens = context.tokens;
  if (tokens.acceptWords("partition by")) {
    readPartitionBy(context, changes);
  } else if (tokens.acceptWords("cluster by")) {
    readClusterBy(context, changes);
  } else if (tokens.acceptWords("write")) {
    readWriteOrder(context, changes);
  } else if (tokens.acceptWords("sorted by") || tokens.acceptWords("sort by")) {
    changes.emplace_back(SetSortOrder{readSortTerms(context)});
  } else if (tokens.acceptWords("clustered by") || tokens.acceptWords("distributed")) {
    tokens.acceptWords("by");
    tokens.acceptWords("hash");
    readBuckets(context, changes);
  } else {
    return false;
  }
  return true;
}

}  // namespace idemcat::sql
