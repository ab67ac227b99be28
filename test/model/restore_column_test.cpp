#include <catch2/catch.hpp>

#include "model/sample_table.hpp"
#include "model/schema/schema_editor.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

std::vector<FieldId> allIdsOf(const SampleTable& table) {
  return model::idsIn(table.info().schema.columns);
}

}  // namespace

TEST_CASE("a restored column has its id, place, type and comment, at any depth") {
  SampleTable table(
      "id long, email string not null comment 'login', home struct<zip: int, city: string>, "
      "lines list<struct<sku: string, parts: map<string, struct<n: int, m: int>>>>");
  const std::string column = GENERATE("id", "email", "home", "home.zip", "lines", "lines.sku",
                                      "lines.element.parts", "lines.parts.m");
  CAPTURE(column);
  const std::vector<Field> before = table.info().schema.columns;
  table.alter("drop_column", column);
  CHECK(table.alter("restore_column", column).size() == 1);
  CHECK(table.info().schema.columns == before);
  CHECK(table.warnings.empty());
  CHECK_FAILS(table.alter("restore_column", column), notFound, "is there, and no other");
}

TEST_CASE("a column is restored as it last was, though its schemas' ids are in another order") {
  SampleTable table("id long, a int");
  SECTION("after a rename that was taken back") {
    table.alter("rename_column", "a=b");
    table.alter("rename_column", "b=a");
  }
  SECTION("after a change of type that was taken back") {
    table.alter("set_type", "a=string", true);
    table.alter("set_type", "a=int", true);
  }
  table.alter("drop_column", "a");
  CHECK_FAILS(table.alter("restore_column", "b"), notFound, "column b");
  CHECK(table.alter("restore_column", "a") == Lines{"+ a int"});
}

TEST_CASE("adding a dropped name warns, and the columns of one name come back newest first") {
  SampleTable table("id long, a int");
  table.alter("drop_column", "a");
  table.alter("add_column", "other int");
  CHECK(table.warnings.empty());
  table.alter("add_column", "a string");
  CHECK_THAT(table.warnings.at(0), Catch::Contains("the new column a is empty"));
  CHECK_FAILS(table.alter("restore_column", "a"), alreadyExists, "--rename-column");

  table.alter("drop_column", "a");
  CHECK(table.alter("restore_column", "a") == Lines{"+ a string"});
  CHECK_THAT(table.warnings.at(0), Catch::Contains("an earlier column a"));
  table.alter({RenameColumn{{{"a"}}, "b"}, RestoreColumn{{{"a"}}}});
  CHECK(table.columns() == "id long, a int, other int, b string");
  CHECK(allIdsOf(table) == std::vector<FieldId>{1, 2, 3, 4});
}

TEST_CASE("a drop and an add of one name in one alter warns too") {
  SampleTable table("id long, a int");
  table.alter({DropColumn{{{"a"}}}, AddColumn{{.name = "a"}}});
  CHECK(table.warnings.size() == 1);
}

TEST_CASE("a field is restored into its struct under that struct's new name") {
  SampleTable table("s struct<a: int, b: int>");
  table.alter("drop_column", "s.b");
  table.alter("rename_column", "s=t");
  table.alter("add_column", "s struct<a: int>");
  CHECK_FAILS(table.alter("restore_column", "s.b"), notFound, "s.b");
  CHECK(table.alter("restore_column", "t.b") == Lines{"+ t.b int"});
  table.alter("drop_column", "t");
  CHECK_FAILS(table.alter("restore_column", "t.b"), notFound, "restore it first");
}

TEST_CASE("a required column comes back as optional if rows were written without it") {
  SampleTable table("id long, a int not null");
  const auto appendWithCurrentSchema = [&](int id) {
    const Json snapshot = {{"snapshot-id", id},
                           {"sequence-number", id},
                           {"timestamp-ms", id},
                           {"schema-id", table.metadata().at("current-schema-id")},
                           {"summary", {{"operation", "append"}}},
                           {"manifest-list", "list.avro"}};
    table.commit(Json::array({{{"action", "add-snapshot"}, {"snapshot", snapshot}}}).dump());
  };
  appendWithCurrentSchema(1);
  table.alter("drop_column", "a");
  CHECK(table.alter("restore_column", "a") == Lines{"+ a int not null"});
  table.alter("drop_column", "a");
  appendWithCurrentSchema(2);
  CHECK(table.alter("restore_column", "a") == Lines{"+ a int"});
  CHECK_THAT(table.warnings.at(0), Catch::Contains("comes back as optional"));
}

TEST_CASE("a column cannot be restored once an engine has removed its schemas") {
  SampleTable table("id long, a int");
  table.alter("drop_column", "a");
  table.commit(R"([{"action":"remove-schemas","schema-ids":[0]}])");
  CHECK_FAILS(table.alter("restore_column", "a"), notFound, "none of the schemas that it keeps");
}

}  // namespace idemcat::test
