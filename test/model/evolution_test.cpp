#include <random>

#include <fmt/core.h>

#include "sample_table.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

TEST_CASE("field ids are stable and never reused") {
  SampleTable table("a int, b struct<x: int>, c int");
  table.alter("drop_column", "b");
  table.alter("add_column", "b string");
  table.alter("rename_column", "a=z");
  table.alter("move_column", "b first");
  std::vector<FieldId> ids;
  for (const Field& column : table.info().schema.columns) {
    ids.push_back(column.id);
  }
  CHECK(table.columns() == "b string, z int, c int");
  CHECK(ids == std::vector{5, 1, 3});
  CHECK(table.metadata()["last-column-id"] == 5);
}

TEST_CASE("each change says what it did, and nothing if it did nothing") {
  SampleTable table("id int not null, total decimal(10,2), note string");
  CHECK(table.alter("add_column", "email string") == Lines{"+ email string"});
  CHECK(table.alter("column_comment", "total=net") == Lines{"+ column comment total = net"});
  CHECK(table.alter("set_type", "total=decimal(12,2)") ==
        Lines{"~ total decimal(10,2) -> decimal(12,2)"});
  CHECK(table.alter("drop_column", "note") == Lines{"- note"});
  CHECK(table.alter("rename_column", "email=login") == Lines{"~ email -> login"});
  CHECK(table.alter("move_column", "id after total") == Lines{"~ column position id = 1 -> 2"});
  CHECK(table.alter("primary_key", "id") == Lines{"+ primary key id"});
  const std::size_t schemas = table.metadata()["schemas"].size();
  CHECK(table.alter("set_type", "id=integer").empty());
  CHECK(table.alter("move_column", "id after total").empty());
  CHECK(table.alter("move_column", "total first").empty());
  CHECK(table.alter("set_optional", "login").empty());
  CHECK(table.metadata()["schemas"].size() == schemas);
}

TEST_CASE("many moves in one alter do what they do one by one, among any other changes") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const auto anyOf = [&](std::string_view names) { return names[random() % names.size()]; };
  const char* columns = "a int, b int, c int, s struct<a: int, b: int, c: int, s: int>";
  SampleTable stepwise(columns);
  std::vector<Change> changes;
  Lines expected;
  for (int step = 0; step < 60; ++step) {
    const std::string holder = step / 7 % 2 == 0 ? "" : "s.";
    const std::string column = holder + anyOf("abcs");
    const std::string other = holder + anyOf("abcs");
    const auto change =
        step % 11 == 10 ? parseChange("add_column", fmt::format("{}n{} int", holder, step))
        : step % 13 == 12
            ? parseChange("column_comment", fmt::format("{}={}", column, step))
            : parseChange("move_column", column == other
                                             ? column + " first"
                                             : fmt::format("{} after {}", column, other));
    changes.push_back(change.front());
    std::ranges::move(stepwise.alter(change), std::back_inserter(expected));
  }
  SampleTable atOnce(columns);
  CHECK(atOnce.alter(changes) == expected);
  CHECK(atOnce.columns() == stepwise.columns());
  CHECK_FAILS(atOnce.alter({parseChange("move_column", "s first").front(),
                            parseChange("move_column", "a after s.b").front()}),
              invalid, "the same struct");
}

TEST_CASE("only Iceberg's promotions pass without consent") {
  SampleTable table("i int, f float, d decimal(10,2), l list<int>, s string");
  for (const char* safe : {"i=long", "f=double", "d=decimal(11,2)", "l=list<long>"}) {
    CHECK(table.alter("set_type", safe).size() == 1);
  }
  CHECK(table.info().schema.columns[3].type.fields[0].id == 6);

  using Option = std::pair<const char*, const char*>;
  const Option change = GENERATE(values<Option>({{"set_type", "i=int"},
                                                 {"set_type", "d=decimal(12,3)"},
                                                 {"set_type", "s=list<string>"},
                                                 {"set_type", "l=list<long not null>"},
                                                 {"set_required", "s"},
                                                 {"add_column", "n int not null"}}));
  CHECK_FAILS(table.alter(change.first, change.second), invalid, "--allow-incompatible");
  CHECK(table.alter(change.first, change.second, true).size() == 1);
}

TEST_CASE("a new type keeps a struct's fields and their ids, and a map's key") {
  SampleTable table("s struct<a: int comment 'x', b: int>, m list<map<int, int>>");
  for (const char* other : {"s=struct<a: int, b: int, c: int>", "s=struct<b: int, a: int>"}) {
    CHECK_FAILS(table.alter("set_type", other, true), invalid, "use --add-column");
  }
  CHECK_FAILS(table.alter("set_type", "m=list<map<long, int>>", true), invalid, "map's key");

  const Field before = table.info().schema.columns[0];
  table.alter("set_type", "s=struct<a: int, b: list<int>>", true);
  const Field after = table.info().schema.columns[0];
  CHECK(after.type.fields[0] == before.type.fields[0]);
  CHECK(after.type.fields[1].id == before.type.fields[1].id);
  CHECK(after.type.fields[1].type.fields[0].id == 8);
}

TEST_CASE("a table gets no column that Iceberg or a person could not name") {
  CHECK_FAILS(SampleTable(R"(s struct<a: int>, "s.a" int)"), invalid, "full name s.a");
  CHECK_FAILS(SampleTable("l list<struct<>>"), invalid, "struct without fields");
  CHECK_FAILS(SampleTable("\"a\tb\" int"), invalid, "control character");

  SampleTable table(R"(s struct<a: int>, "s.b" int)");
  CHECK_FAILS(table.alter("add_column", "s.b int"), invalid, "full name s.b");
  CHECK_FAILS(table.alter("rename_column", "s.a=b"), invalid, "full name s.b");
  CHECK_FAILS(table.alter("set_type", "s.a=struct<>", true), invalid, "struct without fields");
  CHECK_FAILS(table.alter("rename_column", "s=\"a\nb\""), invalid, "control character");
  CHECK_FAILS(table.alter("partition_by", "s.a as \"a\nb\""), invalid, "control character");
}

TEST_CASE("a path may leave out every level of collection") {
  SampleTable table("l list<map<int, list<struct<a: int>>>>");
  CHECK(table.alter("set_type", "l.a=long") == Lines{"~ l.element.value.element.a int -> long"});
}

TEST_CASE("a primary key says which fields it made required") {
  SampleTable table("s struct<a: int>");
  CHECK_FAILS(table.alter("primary_key", "s.a"), invalid, "--allow-incompatible");
  CHECK(table.alter("primary_key", "s.a", true) ==
        Lines{"~ s.a int -> int not null",
              "~ s struct<a: int not null> -> struct<a: int not null> not null",
              "+ primary key s.a"});
}

TEST_CASE("nested fields are reached by their paths") {
  SampleTable table("lines list<struct<sku: string>>, m map<struct<k: int>, struct<v: int>>");
  CHECK(table.alter("add_column", "lines.qty int") == Lines{"+ lines.element.qty int"});
  CHECK(table.alter("set_type", "m.v=long") == Lines{"~ m.value.v int -> long"});
  CHECK_FAILS(table.alter("set_type", "m.key.k=long"), invalid, "map's key");
  CHECK_FAILS(table.alter("drop_column", "lines.element"), invalid, "element of a list");
  CHECK_FAILS(table.alter("drop_column", "m.v"), invalid, "last column of its struct");
  CHECK_FAILS(table.alter("add_column", "lines.sku.x int"), invalid, "not a struct");
  CHECK_FAILS(table.alter("add_column", "lines.sku int"), alreadyExists, "already exists");
  CHECK_FAILS(table.alter("drop_column", "line"), notFound, "did you mean lines");
}

TEST_CASE("a primary key always identifies a row") {
  SampleTable table("id long not null, f double not null, l list<int not null> not null");
  table.alter("primary_key", "id");
  CHECK_FAILS(table.alter("primary_key", "f"), invalid, "it is a double");
  CHECK_FAILS(table.alter("primary_key", "l.element"), invalid, "inside a list");
  CHECK_FAILS(table.alter("primary_key", "id, id"), invalid, "twice");
  CHECK_FAILS(table.alter("set_optional", "id"), invalid, "may be null");
  CHECK_FAILS(table.alter("drop_column", "id", true), invalid, "the primary key uses");
  CHECK(table.alter("primary_key", "") == Lines{"- primary key id"});
}

TEST_CASE("a column that partitioning or sorting uses stays") {
  SampleTable table("id long, ts timestamp, s struct<a: int, b: int>", "day(ts)");
  table.alter("sort_by", "s.a desc");
  CHECK_FAILS(table.alter("drop_column", "ts", true), invalid, "the partitioning uses");
  CHECK_FAILS(table.alter("set_type", "ts=string", true), invalid, "the partitioning uses");
  CHECK_FAILS(table.alter("drop_column", "s", true), invalid, "the sort order uses");
  CHECK_FAILS(table.alter("add_column", "ts_day date"), invalid, "name of a partition field");

  table.append(1);
  table.alter("partition_by", "");
  CHECK_FAILS(table.alter("drop_column", "ts"), invalid, "older data may be partitioned by ts");
}

TEST_CASE("a partitioning must make sense") {
  SampleTable table("id long, ts timestamp, l list<int>");
  CHECK_FAILS(table.alter("partition_by", "day(id)"), invalid, "does not apply");
  CHECK_FAILS(table.alter("partition_by", "day(ts), hour(ts)"), invalid, "repeats");
  CHECK_FAILS(table.alter("partition_by", "day(ts) as id"), invalid, "name of a column");
  CHECK_FAILS(table.alter("partition_by", "l.element"), invalid, "inside a list");
}

TEST_CASE("a partition field keeps its id in v2, and its place in v1") {
  const std::string version = GENERATE("1", "2");
  SampleTable table("id long, ts timestamp", "day(ts)", {{"format-version", version}});
  table.alter("partition_by", "bucket(4, id)");
  table.alter("partition_by", "bucket(4, id), day(ts)");
  Lines fields;
  for (const Json& field : Json(table.metadata()["partition-specs"][2]["fields"])) {
    fields.push_back(field["field-id"].dump() + " " + field["transform"].get<std::string>());
  }
  CHECK(fields == (version == "2" ? Lines{"1001 bucket[4]", "1000 day"}
                                  : Lines{"1000 void", "1001 bucket[4]", "1002 day"}));
  CHECK(formatPartitioning(table.info().partitioning) == "bucket(4, id), day(ts)");
  CHECK(table.properties.empty());
}

TEST_CASE("a column stays while a void field refers to it") {
  SampleTable table("id long, ts timestamp", "id, day(ts)", {{"format-version", "1"}});
  CHECK(table.alter("partition_by", "id") ==
        Lines{"~ partitioning id, day(ts) -> id", "+ void partition fields ts_day_1001"});
  CHECK(table.alter("partition_by", "id").empty());
  CHECK_FAILS(table.alter("drop_column", "ts", true), invalid, "--set format-version=2");

  CHECK(table.alter("set", "format-version=2") == Lines{"~ format version 1 -> 2"});
  CHECK_FAILS(table.alter("drop_column", "ts", true), invalid, "a void field");
  CHECK(table.alter("partition_by", "id") == Lines{"- void partition fields ts_day_1001"});
  CHECK(table.alter("drop_column", "ts") == Lines{"- ts"});
}

TEST_CASE("a partitioning becomes what was asked for, or is refused") {
  SampleTable table("a int, b int", "a as x, b", {{"format-version", "1"}});
  CHECK(table.alter("partition_by", "a, b") == Lines{"~ partitioning a as x, b -> a, b"});
  CHECK_FAILS(table.alter("partition_by", "b, a"), invalid, "put a before b");
  table.alter("set", "format-version=2");
  CHECK(table.alter("partition_by", "b, a") == Lines{"~ partitioning a, b -> b, a"});
}

TEST_CASE("the name mapping follows added and renamed columns") {
  const std::string key = "schema.name-mapping.default";
  SampleTable table("a int, b int", "",
                    {{key, R"([{"field-id":1,"names":["a"]},{"field-id":2,"names":["b"]}])"}});
  table.alter("rename_column", "a=z");
  table.alter("add_column", "a struct<x: int>");
  CHECK(Json::parse(table.properties[key]) == Json::parse(R"([
      {"field-id":1,"names":["z"]}, {"field-id":2,"names":["b"]},
      {"field-id":3,"names":["a"],"fields":[{"field-id":4,"names":["x"]}]}])"));

  table.properties[key] = "{}";
  table.alter("add_column", "c int");
  CHECK(table.properties[key] == "{}");
}

}  // namespace
}  // namespace idemcat::test
