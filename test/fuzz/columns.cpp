#include "fuzz.hpp"
#include "idemcat/schema.hpp"

void idemcat::fuzz::fuzzOne(std::string_view input) {
  Notes notes;
  if (const auto columns = unlessInvalid([&] { return parseColumns(input, &notes); })) {
    expect(parseColumns(formatColumns(*columns)) == *columns, "printed columns read back");
  }
  if (const auto type = unlessInvalid([&] { return parseType(input, &notes); })) {
    expect(parseType(type->toString()) == *type, "a printed type reads back");
  }
  if (const auto terms = unlessInvalid([&] { return parsePartitioning(input); })) {
    const std::string text = formatPartitioning(*terms);
    expect(formatPartitioning(parsePartitioning(text)) == text, "a partitioning reads back");
  }
  if (const auto terms = unlessInvalid([&] { return parseSortOrder(input); })) {
    const std::string text = formatSortOrder(*terms);
    expect(formatSortOrder(parseSortOrder(text)) == text, "a sort order reads back");
  }
  if (const auto schema = unlessInvalid([&] { return Schema::fromIcebergJson(input); });
      schema && !schema->columns.empty()) {
    const std::string text = formatColumns(schema->columns);
    expect(formatColumns(parseColumns(text)) == text, "a schema file's columns can be typed");
  }
}
