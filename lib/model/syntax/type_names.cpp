// A row's meaning is frozen once released: stored requests hold the types that it gave.

#include "model/syntax/type_names.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace idemcat::model {
namespace {
namespace type_table {

using enum TypeKind;
using Form = TypeForm;

constexpr unsigned bitOf(Dialect dialect) {
  return 1U << static_cast<unsigned>(dialect);
}

/// What a name means unless a dialect has a row of its own.
constexpr unsigned kShared = 0;
constexpr unsigned kSpark = bitOf(Dialect::spark);
constexpr unsigned kTrino = bitOf(Dialect::trino);
constexpr unsigned kHive = bitOf(Dialect::hive);
constexpr unsigned kFlink = bitOf(Dialect::flink);
constexpr unsigned kPostgres = bitOf(Dialect::postgresql);
constexpr unsigned kMysql = bitOf(Dialect::mysql);
constexpr unsigned kSnowflake = bitOf(Dialect::snowflake);
constexpr unsigned kBigquery = bitOf(Dialect::bigquery);

struct Row {
  unsigned dialects = kShared;
  /// Blanks separate them.
  std::string_view words;
  TypeMeaning meaning;
  /// If not, the name is so plainly the shared one that it is not ambiguous without a dialect.
  bool raisesDoubt = true;
};

constexpr TypeMeaning kAsString{string, Form::opaque, Fit::lossy};
constexpr TypeMeaning kAsBinary{binary, Form::opaque, Fit::lossy};

constexpr auto kRows = std::to_array<Row>({
    {kShared, "boolean bool", {boolean}},
    {kShared, "int integer int4 int32", {int32, Form::integer}},
    {kShared, "smallint tinyint int2 int16", {int32, Form::integer, Fit::widened}},
    {kShared, "long bigint int8 int64", {int64, Form::integer}},
    {kShared, "float real float4 float32", {float32, Form::floating}},
    {kShared, "double float8 float64", {float64, Form::floating}},
    {kShared, "decimal numeric dec", {decimal, Form::decimal}},
    {kShared, "date", {date}},
    {kShared, "time", {time, Form::temporal}},
    {kShared, "timestamp datetime timestamp_ntz", {timestamp, Form::temporal}},
    {kShared, "timestamptz timestamp_ltz", {timestampTz, Form::temporal}},
    {kShared, "string text varchar nvarchar char nchar character", {string, Form::limited}},
    {kShared, "uuid", {uuid}},
    {kShared, "fixed", {fixed, Form::fixed}},
    {kShared, "binary", {binary, Form::fixed}},
    {kShared, "varbinary bytea blob", {binary, Form::limited}},
    {kShared, "timestamp_ns", {timestampNs}},
    {kShared, "timestamptz_ns", {timestampTzNs}},
    {kShared, "unknown", {unknown}},
    {kShared, "variant", {variant}},
    {kShared, "geometry", {geometry, Form::spatial}},
    {kShared, "geography", {geography, Form::spatial}},
    {kShared, "list array", {list, Form::nested}},
    {kShared, "map", {map, Form::nested}},
    {kShared, "struct row", {structure, Form::nested}},

    {kSpark, "void", {unknown}},
    {kSpark, "byte short", {int32, Form::plain, Fit::widened}},
    {kMysql, "int1 int3 mediumint middleint", {int32, Form::integer, Fit::widened}},
    {kMysql, "year", {int32, Form::integer, Fit::lossy}},
    {kBigquery, "int integer smallint tinyint byteint", {int64}},
    {kSnowflake, "int integer bigint smallint tinyint byteint", {decimal, {}, {}, 38}},
    {kPostgres, "smallserial serial2", {int32, Form::serial, Fit::widened}},
    {kPostgres, "serial serial4", {int32, Form::serial}},
    {kPostgres, "bigserial serial8", {int64, Form::serial}},
    {kMysql, "serial", {decimal, Form::serial, {}, 20}},
    {kPostgres, "oid", {int64, Form::plain, Fit::lossy}},
    {kMysql, "bit", {boolean, Form::bits}},

    {kPostgres | kSnowflake | kBigquery, "float", {float64, Form::floating}},
    {kMysql | kSnowflake, "real", {float64, Form::floating}},
    {kSnowflake, "float4", {float64}},

    {kSpark | kHive | kFlink | kMysql, "decimal numeric dec", {decimal, Form::decimal, {}, 10}},
    {kTrino | kSnowflake, "decimal numeric dec", {decimal, Form::decimal, {}, 38}},
    {kSnowflake, "number", {decimal, Form::decimal, {}, 38}},
    {kMysql, "fixed", {decimal, Form::decimal, {}, 10}},
    {kPostgres, "decimal numeric dec", {decimal, Form::decimal, Fit::lossy, 38, 18}},
    {kPostgres, "money", {decimal, Form::plain, Fit::lossy, 19, 2}},
    {kBigquery, "decimal numeric", {decimal, Form::decimal, {}, 38, 9}},
    {kBigquery, "bignumeric bigdecimal", {decimal, Form::decimal, {}, 76, 38}},

    {kSpark | kMysql | kBigquery, "timestamp", {timestampTz, Form::temporal}},
    {kHive, "timestamplocaltz", {timestampTz, Form::temporal}},
    {kSnowflake, "timestampntz", {timestamp, Form::temporal}},
    {kSnowflake, "timestampltz", {timestampTz, Form::temporal}},
    {kSnowflake, "timestamp_tz", {timestampTz, Form::temporal, Fit::lossy}},
    {kSpark | kTrino | kHive | kFlink | kPostgres | kBigquery,
     "interval",
     {string, Form::interval, Fit::lossy}},

    {kPostgres, "bpchar name", {string, Form::limited}},
    {kSnowflake, "varchar2 nvarchar2", {string, Form::limited}},
    {kMysql, "tinytext mediumtext longtext", {string, Form::limited}},
    {kMysql, "long", {string, Form::longText}, false},
    {kMysql, "tinyblob mediumblob longblob", {binary}},
    {kFlink | kBigquery, "bytes", {binary, Form::limited}},
    {kFlink | kMysql, "binary", {fixed, Form::fixed, {}, 1}},
    {kSnowflake, "binary", {binary, Form::limited}},

    {kSnowflake, "object", {structure, Form::nested}},
    {kFlink, "multiset", {map, Form::multiset}},
    {kPostgres | kMysql | kSnowflake, "vector", {list, Form::vector}},

    {kTrino | kPostgres | kMysql | kBigquery, "json", kAsString},
    {kMysql, "enum set", kAsString},
    {kHive, "uniontype", kAsString},
    {kTrino, "ipaddress", kAsString},
    {kSnowflake, "decfloat", kAsString},
    {kBigquery, "range", kAsString},
    {kPostgres,
     "jsonb jsonpath xml citext hstore ltree inet cidr macaddr macaddr8 tsvector tsquery timetz "
     "bit varbit pg_lsn pg_snapshot txid_snapshot xid xid8 regclass regconfig regproc regprocedure "
     "regrole regtype point line lseg box path polygon circle int4range int8range "
     "numrange daterange tsrange tstzrange int4multirange int8multirange nummultirange "
     "datemultirange tsmultirange tstzmultirange",
     kAsString},
    {kMysql,
     "point linestring polygon multipoint multilinestring multipolygon geometrycollection "
     "geomcollection",
     kAsBinary},
    {kFlink, "raw", kAsBinary},
});

struct Entry {
  std::string_view word;
  const Row* row = nullptr;
};

constexpr std::size_t countWords() {
  std::size_t count = 0;
  for (const Row& row : kRows) {
    count += 1 + static_cast<std::size_t>(std::ranges::count(row.words, ' '));
  }
  return count;
}

/// An entry for each word of each row, in the order of the words.
constexpr auto kIndex = [] {
  std::array<Entry, countWords()> index{};
  auto* next = index.begin();
  for (const Row& row : kRows) {
    for (std::size_t start = 0; start < row.words.size();) {
      const std::size_t end = std::min(row.words.find(' ', start), row.words.size());
      *next++ = {row.words.substr(start, end - start), &row};
      start = end + 1;
    }
  }
  std::ranges::sort(index, {}, &Entry::word);
  return index;
}();

}  // namespace type_table
}  // namespace

TypeLookup lookUpType(std::string_view word, std::optional<Dialect> dialect) {
  using namespace type_table;
  const Entry* first = std::ranges::lower_bound(kIndex, word, {}, &Entry::word);
  const std::span entries(first, std::find_if(first, kIndex.end(), [&](const Entry& entry) {
                            return entry.word != word;
                          }));
  const TypeMeaning* shared = nullptr;
  const TypeMeaning* any = nullptr;
  bool isAmbiguous = false;
  for (const auto& [name, row] : entries) {
    if (dialect && (row->dialects & bitOf(*dialect)) != 0) {
      return {&row->meaning};
    }
    if (row->raisesDoubt) {
      shared = row->dialects == kShared ? &row->meaning : shared;
      any = any == nullptr ? &row->meaning : any;
      isAmbiguous = isAmbiguous || row->meaning.kind != any->kind;
    }
  }
  if (dialect) {
    return {shared};
  }
  return {shared == nullptr && !isAmbiguous ? any : shared, isAmbiguous};
}

std::vector<std::string> typeWords(std::optional<Dialect> dialect) {
  using namespace type_table;
  std::vector<std::string> words;
  for (const auto& [word, row] : kIndex) {
    if (!dialect || row->dialects == kShared || (row->dialects & bitOf(*dialect)) != 0) {
      words.emplace_back(word);
    }
  }
  return words;
}

}  // namespace idemcat::model
