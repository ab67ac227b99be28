#include <string>

#include "idemcat/request.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

using Spelling = std::pair<std::string, std::string>;

TEST_CASE("every printed name works as input") {
  const std::string part =
      GENERATE("plain", "a.b", "a b", "a\"b", "a`b", "a%b", "注文", "-x", ".", "1st", "a'b");
  const Name name({"shop", part});
  CHECK(Name::parse(name.toString()) == name);
  const ColumnPath path{{"address", part}};
  CHECK(ColumnPath::parse(path.toString()) == path);
}

TEST_CASE("a name knows its parent and its catalog, up to the metalake") {
  const Name orders = Name::parse("shop.sales.orders");
  CHECK(orders.parent().toString() == "shop.sales");
  CHECK(orders.catalog().toString() == "shop");
  CHECK(orders.catalog().catalog() == orders.catalog());
  CHECK(orders.catalog().parent().isMetalake());
  CHECK(Name().parent().isMetalake());
  CHECK(Name().catalog().isMetalake());
}

TEST_CASE("a bad name is refused with its cause") {
  CHECK_FAILS(Name::parse("a..b"), invalid, "name");
  CHECK_FAILS(Name::parse("a.\"b"), invalid, "quote");
  CHECK_FAILS(Name::parse("a\xff"), invalid, "UTF-8");
  CHECK_FAILS(Name({"a\nb"}), invalid, "control character");
  CHECK_FAILS(Name({std::string{'a', '\xe2', '\x80', '\xae'}}), invalid, "a\\u202e");
  CHECK_FAILS(Name({std::string(kMaxNamePartBytes + 1, 'x')}), invalid, "the limit is 1024");
}

TEST_CASE("a key with a blank at either end is not set, but can be unset") {
  for (const char* text : {"owner = bob", " owner=bob", "owner\u00a0=bob"}) {
    CHECK_FAILS(parseChange("set", text), invalid, "starts or ends with a blank");
  }
  CHECK(std::get<SetProperty>(parseChange("set", "an owner= bob").at(0)).value == " bob");
  CHECK(std::get<UnsetProperty>(parseChange("unset", "owner ").at(0)).key == "owner ");
}

TEST_CASE("types are read in Iceberg's and SQL's spellings") {
  const auto [typed, canonical] = GENERATE(values<Spelling>({
      {"BIGINT", "long"},
      {"Integer", "int"},
      {"int64", "long"},
      {"Int32", "int"},
      {"float64", "double"},
      {"float32", "float"},
      {"TEXT", "string"},
      {"bool", "boolean"},
      {"NUMERIC(10, 2)", "decimal(10,2)"},
      {"double precision", "double"},
      {"TIMESTAMP WITH TIME ZONE", "timestamptz"},
      {"timestamp without time zone", "timestamp"},
      {"fixed(16)", "fixed[16]"},
      {"ARRAY<int not null>", "list<int not null>"},
      {"text[]", "list<string>"},
      {"MAP<STRING, ARRAY<REAL>>", "map<string, list<float>>"},
      {"row(x int, \"y z\" date)", "struct<x: int, \"y z\": date>"},
  }));
  CHECK(parseType(typed).toString() == canonical);
  CHECK(parseType(canonical) == parseType(typed));
}

TEST_CASE("a length that is not kept is noted") {
  Notes notes;
  CHECK(parseType("VARCHAR(20)", &notes).kind == TypeKind::string);
  CHECK(notes == Notes{"varchar(20) is stored as string, which has no length limit"});
}

TEST_CASE("a note quotes all the words of a type") {
  const std::string typed =
      GENERATE("character varying(20)", "char varying(3)", "character(20)",
               "timestamp(3) with time zone", "time(0) without time zone", "int16");
  Notes notes;
  parseType(typed, &notes);
  REQUIRE(notes.size() == 1);
  CHECK_THAT(notes[0], Catch::StartsWith(typed + " is "));
}

TEST_CASE("no type of another width or zone is suggested") {
  for (const char* typed : {"int128", "float16", "int24"}) {
    CHECK_FAILS(parseType(typed), invalid, "the types are");
  }
  CHECK_FAILS(parseType("flot64"), invalid, "did you mean float64?");
  CHECK_FAILS(parseType("timestamp(12) with time zone"), invalid, "use timestamptz_ns");
}

TEST_CASE("the bad column of a long list is named") {
  std::string list;
  for (int i = 0; i < 30; ++i) {
    list += "c" + std::to_string(i) + " struct<a: int>, ";
  }
  const auto [last, named] = GENERATE(values<Spelling>({
      {"price mony", "column price: "},
      {"price", "column price: "},
      {"price decimal(39,2)", "column price: "},
      {"price long not nul", "column price: "},
      {"price long default none", "column price: "},
      {"address struct<city: string, zip: itn>", "column address.zip: "},
      {"address struct<city: string> requird", "column address: "},
  }));
  list += last + ", z int";
  const std::string& cause = named;
  CHECK_FAILS(parseColumns(list), invalid, cause);
  CHECK_FAILS(AddColumn::parse(list), invalid, cause);
}

TEST_CASE("a bad column spec is refused with its cause") {
  const auto [typed, cause] = GENERATE(values<Spelling>({
      {"id strng", "did you mean string"},
      {"id", "a type"},
      {"id decimal(39,0)", "precision is 1 to 38"},
      {"id long, id int", "duplicate column id"},
      {"id long primary key", "--primary-key"},
  }));
  const std::string& spec = typed;
  CHECK_FAILS(parseColumns(spec), invalid, cause);
}

TEST_CASE("types nest up to their limit, and no further") {
  std::string type = "int";
  for (std::size_t depth = 0; depth < kMaxTypeDepth; ++depth) {
    type.insert(0, "list<").append(">");
  }
  CHECK(parseType(type).toString() == type);
  CHECK_FAILS(parseType("list<" + type + ">"), invalid, "nested too deeply");
}

TEST_CASE("partitionings and sort orders have one spelling") {
  CHECK(formatPartitioning(parsePartitioning("DAYS(ts), bucket(id, 16) as shard, region")) ==
        "day(ts), bucket(16, id) as shard, region");
  CHECK(formatSortOrder(parseSortOrder("a asc nulls first, b DESC, truncate(4, c) nulls last")) ==
        "a, b desc, truncate(4, c) nulls last");
}

}  // namespace
}  // namespace idemcat::test
