#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "model/sample_table.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

SampleTable v3Table(std::string_view columns, std::string_view partitioning = "") {
  return SampleTable(columns, partitioning, {{"format-version", "3"}});
}

Json currentFieldsOf(const SampleTable& table) {
  const Json metadata = table.metadata();
  for (const Json& schema : metadata.at("schemas")) {
    if (schema.at("schema-id") == metadata.at("current-schema-id")) {
      return schema.at("fields");
    }
  }
  return {};
}

std::string makingCurrent(const Json& fields) {
  return Json::array({{{"action", "add-schema"}, {"schema", {{"fields", fields}}}},
                      {{"action", "set-current-schema"}, {"schema-id", -1}}})
      .dump();
}

/// `more` holds further fields of the snapshot.
std::string appending(int id, std::string_view more) {
  return fmt::format(
      R"([{{"action":"add-snapshot","snapshot":{{"snapshot-id":{0},"parent-snapshot-id":{1},
            "sequence-number":{0},"timestamp-ms":1,"manifest-list":"l",
            "summary":{{"operation":"append"}}{2}}}}},
          {{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":{0}}}])",
      id, id - 1, more);
}

constexpr std::string_view kFirstFiveRows = R"(,"first-row-id":0,"added-rows":5)";

}  // namespace

TEST_CASE("v3's types are kept in a v3 table, and refused in an older one") {
  const auto [typed, shown, stored] = GENERATE(table<std::string, std::string, std::string>({
      {"timestamp(9)", "timestamp_ns", "timestamp_ns"},
      {"TIMESTAMP(7) WITH TIME ZONE", "timestamptz_ns", "timestamptz_ns"},
      {"unknown", "unknown", "unknown"},
      {"Variant", "variant", "variant"},
      {"geometry(ogc:crs84)", "geometry", "geometry"},
      {"geometry(EPSG:3857)", "geometry('EPSG:3857')", "geometry(EPSG:3857)"},
      {"geography('projjson:My key')", "geography('projjson:My key', spherical)",
       "geography(projjson:My key, spherical)"},
      {"geography(4326, KARNEY)", "geography('OGC:CRS84', karney)", "geography(OGC:CRS84, karney)"},
  }));
  CAPTURE(typed);
  SampleTable table = v3Table("a " + typed);
  CHECK(table.columns() == "a " + shown);
  CHECK(parseType(shown) == parseType(typed));
  CHECK(currentFieldsOf(table).at(0).at("type") == stored);

  SampleTable older("id long");
  const std::string nested = "a list<" + typed + '>';
  CHECK_FAILS(older.alter("add_column", nested), invalid, "format-version=3");
  Json fields = currentFieldsOf(table);
  fields[0]["id"] = 2;
  CHECK_FAILS(older.commit(makingCurrent(fields)), invalid, "not supported until v3");
}

TEST_CASE("v3's types are used only where Iceberg can use them") {
  SampleTable table =
      v3Table("id long, u unknown, v variant not null, g geometry, ns timestamp_ns");
  const auto [option, value, why] =
      GENERATE(Catch::Generators::table<std::string, std::string, std::string>({
          {"set_required", "u", "only nulls"},
          {"add_column", "m map<unknown, int>", "only nulls"},
          {"add_column", "w variant default 'x'", "takes no default"},
          {"add_column", "w list<int> default '[]'", "takes no default"},
          {"add_column", "w geography('a,b')", "cannot name a CRS"},
          {"add_column", "w geography(4326, straight)", "vincenty"},
          {"add_column", "w geometry(4326, karney)", "cannot have"},
          {"primary_key", "v", "it is a variant"},
          {"partition_by", "g", "does not apply"},
          {"sort_by", "v", "does not apply"},
          {"partition_by", "bucket(4, u)", "does not apply"},
      }));
  CAPTURE(option, value);
  const std::pair change(option, value);
  CHECK_FAILS(table.alter(change.first, change.second, true), invalid, why);
  table.alter("partition_by", "hour(ns)");
  CHECK(table.alter("set_type", "u=list<int>") == Lines{"~ u unknown -> list<int>"});
}

TEST_CASE("a default is stored as Iceberg spells a value of its type") {
  const auto [declaration, json] = GENERATE(table<std::string, std::string>({
      {"boolean default TRUE", "true"},
      {"int default -5 not null", "-5"},
      {"long comment 'c' default '9007199254740993'", "9007199254740993"},
      {"double default 5", "5.0"},
      {"float default -1.5e-3", "-0.0015"},
      {"decimal(5,2) default 007.5", R"("7.50")"},
      {"decimal(2,0) default -0", R"("0")"},
      {"string default ''", R"("")"},
      {"string default 'it''s, null'", R"("it's, null")"},
      {"date default '2024-02-29'", R"("2024-02-29")"},
      {"time default '22:31:08.120'", R"("22:31:08.12")"},
      {"timestamp default '2026-01-31'", R"("2026-01-31T00:00:00")"},
      {"timestamptz default '2026-01-01 01:00:00.000001+02:00'",
       R"("2025-12-31T23:00:00.000001+00:00")"},
      {"timestamp_ns default '2026-01-31 12:00:00.123456789'",
       R"("2026-01-31T12:00:00.123456789")"},
      {"uuid default 'F79C3E09-677C-4BBD-A479-3F349CB785E7'",
       R"("f79c3e09-677c-4bbd-a479-3f349cb785e7")"},
      {"fixed[2] default 0xCAFE", R"("cafe")"},
  }));
  CAPTURE(declaration);
  const SampleTable table = v3Table("a " + declaration);
  const Json field = currentFieldsOf(table).at(0);
  CHECK(field.at("initial-default").dump() == json);
  CHECK(field.at("write-default").dump() == json);
  CHECK(parseColumns(table.columns()) == parseColumns("a " + declaration));
  CHECK_FAILS(SampleTable(table.columns()), invalid, "not supported until v3");
}

TEST_CASE("a default that is no value of its type is refused") {
  const std::string declaration = GENERATE(
      "int default 2147483648", "int default 1.5", "int default", "float default 1e39",
      "double default nan", "boolean default yes", "decimal(3,2) default 10",
      "decimal(3,2) default 0.001", "string default bare", "date default '2023-02-29'",
      "time default '24:00:00'", "timestamp default now()",
      "timestamp default '2026-01-01 00:00:00Z'", "timestamp default '2026-01-01 00:00:00.1234567'",
      "timestamp_ns default '2263-01-01'", "binary default 'cafe'", "fixed[1] default 0xcafe");
  CAPTURE(declaration);
  CHECK_FAILS(parseColumns("a " + declaration), invalid, "default");
}

TEST_CASE("the initial default stays with the rows, and the write default may change") {
  SampleTable table = v3Table("id long");
  table.commit(appending(1, kFirstFiveRows));
  CHECK(table.alter("add_column", "n int not null default 5") ==
        Lines{"+ n int not null default 5"});
  CHECK(table.alter("set_default", "n=6") == Lines{"~ column default n = 5 -> 6"});
  CHECK(table.alter("set_default", "n=06").empty());
  CHECK_FAILS(table.alter("set_default", "n=six"), invalid, "no value of the type int");
  table.alter("set_type", "n=long");
  table.alter("drop_column", "n");
  table.alter("restore_column", "n");
  CHECK(table.columns() == "id long, n long not null initial default 5 write default 6");
  CHECK(formatColumns(parseColumns(table.columns())) == table.columns());
  table.alter("drop_default", "n");
  CHECK(table.columns() == "id long, n long not null initial default 5");

  Json fields = currentFieldsOf(table);
  fields[1]["initial-default"] = 7;
  CHECK_FAILS(table.commit(makingCurrent(fields)), invalid, "never changes");
  fields[1].erase("initial-default");
  CHECK_FAILS(table.commit(makingCurrent(fields)), invalid, "never changes");
  table.alter("set_type", "n=string", true);
  CHECK(table.columns() == "id long, n string not null initial default '5'");

  CHECK_FAILS(SampleTable("n int").alter("set_default", "n=1"), invalid, "format-version=3");
}

TEST_CASE("an engine may make a date a timestamp, unless partitions would change") {
  const auto promote = [](SampleTable table) {
    table.commit(appending(1, kFirstFiveRows));
    Json fields = currentFieldsOf(table);
    fields[0]["type"] = "timestamp";
    return table.commit(makingCurrent(fields));
  };
  CHECK(promote(v3Table("d date", "month(d)")) == Lines{"~ d date -> timestamp"});
  CHECK_FAILS(promote(v3Table("d date", "bucket(4, d)")), invalid, "cannot be read");
  CHECK_FAILS(promote(SampleTable("d date")), invalid, "cannot be read");
}

TEST_CASE("row ids start with the upgrade, and no two snapshots get the same ones") {
  SampleTable table("id long");
  table.append(1);
  CHECK_FALSE(table.metadata().contains("next-row-id"));
  CHECK(table.alter("set", "format-version=3") == Lines{"~ format version 2 -> 3"});
  CHECK(table.metadata().at("next-row-id") == 0);
  CHECK_FAILS(table.alter("set", "format-version=2"), invalid, "cannot go back");

  CHECK_FAILS(table.commit(appending(2, "")), invalid, "first-row-id");
  table.commit(appending(2, kFirstFiveRows));
  CHECK(table.metadata().at("next-row-id") == 5);
  CHECK_FAILS(table.commit(appending(3, R"(,"first-row-id":4,"added-rows":1)")), versionConflict,
              "next-row-id is 5");
  CHECK_FAILS(table.commit(appending(3, R"(,"first-row-id":5,"added-rows":9223372036854775807)")),
              invalid, "added-rows");
  table.commit(appending(3, R"(,"first-row-id":10,"added-rows":2)"));
  table.alter("set", "format-version=3");
  CHECK(table.metadata().at("next-row-id") == 12);
}

TEST_CASE("no snapshot uses up the row ids or the sequence numbers") {
  SampleTable table = v3Table("id long");
  const auto commit = [&](int id, const char* field, std::int64_t value) {
    Json updates = Json::parse(appending(id, kFirstFiveRows));
    updates[0]["snapshot"][field] = value;
    table.commit(updates.dump());
  };
  for (const char* field : {"first-row-id", "added-rows", "sequence-number"}) {
    CHECK_FAILS(commit(1, field, INT64_MAX - 6), invalid, field);
  }
  commit(1, "added-rows", INT64_MAX / 2);
  commit(2, "first-row-id", INT64_MAX / 2);
  CHECK(table.metadata().at("next-row-id") == INT64_MAX / 2 + 5);
}

TEST_CASE("an encryption key stays for as long as something is encrypted with it") {
  const auto adding = [](std::string_view id, std::string_view rest) {
    return fmt::format(R"([{{"action":"add-encryption-key","encryption-key":{{"key-id":"{}",
                             "encrypted-key-metadata":{}}}}}])",
                       id, rest);
  };
  const auto removing = [](std::string_view id) {
    return fmt::format(R"([{{"action":"remove-encryption-key","key-id":"{}"}}])", id);
  };
  CHECK_FAILS(SampleTable("id long").commit(adding("a", R"("YQ==")")), invalid, "v3");
  SampleTable table = v3Table("id long");
  CHECK_FAILS(SampleTable("id long").alter("set", "encryption.key-id=k"), invalid, "v3");
  CHECK_FAILS(table.alter("set", "encryption.data-key-length=20"), invalid, "16|24|32");
  table.alter("set", "encryption.key-id=k");
  CHECK(table.commit(adding("outer", R"("YQ==")")) == Lines{"+ encryption key outer"});
  CHECK(table.commit(adding("outer", R"("YQ==")")).empty());
  CHECK_FAILS(table.commit(adding("outer", R"("Yg==")")), invalid, "another encryption key");
  CHECK_FAILS(table.commit(adding("bad", R"("Y Q")")), invalid, "base64");
  table.commit(adding("inner", R"("Yg","encrypted-by-id":"outer")"));
  table.commit(adding("spare", R"("")"));
  table.commit(appending(1, std::string(kFirstFiveRows) + R"(,"key-id":"inner")"));
  CHECK_FAILS(table.commit(removing("inner")), versionConflict, "is encrypted with it");
  CHECK_FAILS(table.commit(removing("outer")), versionConflict, "is encrypted with it");
  CHECK(table.commit(removing("spare")) == Lines{"- encryption key spare"});
  CHECK(table.metadata().at("encryption-keys").size() == 2);
}

TEST_CASE("a registered v3 file keeps all its fields through an alter") {
  SampleTable source = v3Table("id long, g geometry(EPSG:3857), x double default 1.5", "id");
  source.commit(appending(1, kFirstFiveRows));
  Json document = source.metadata();
  document["encryption-keys"] = {{{"key-id", "k"}, {"encrypted-key-metadata", "YQ=="}}};
  const auto registered = [&] { return SampleTable(Register{Name(), "/f", document.dump()}); };
  SampleTable table = registered();
  CHECK(table.metadata() == document);
  table.alter("rename_column", "id=key");
  table.alter("rename_column", "key=id");
  for (const char* field : {"encryption-keys", "next-row-id", "snapshots", "current-schema-id"}) {
    CHECK(table.metadata().at(field) == document.at(field));
  }

  SECTION("what the spec allows and Java does not is respelt") {
    Json& term = document["partition-specs"][0]["fields"][0];
    term["source-ids"] = Json::array({1});
    term.erase("source-id");
    document["schemas"][0]["fields"][2]["initial-default"] = 1;
    CHECK(registered().metadata()["partition-specs"][0]["fields"][0]["source-id"] == 1);
    CHECK(currentFieldsOf(registered()).at(2).at("initial-default").dump() == "1.0");
  }
  SECTION("what early writers left out is supplied") {
    document["snapshots"][0].erase("added-rows");
    document["partition-specs"].push_back({{"spec-id", 4}, {"fields", Json::array()}});
    document.erase("default-spec-id");
    CHECK(registered().metadata()["snapshots"][0]["added-rows"] == 5);
    CHECK(registered().metadata()["default-spec-id"] == 4);
  }
  SECTION("it must say where its row ids go on") {
    document.erase("next-row-id");
    CHECK_FAILS(registered(), invalid, "next-row-id");
  }
}

}  // namespace idemcat::test
