// Views go through the rules that tables do.

#include <filesystem>

#include <nlohmann/json.hpp>

#include "catalog/fixture.hpp"
#include "support/views.hpp"

namespace idemcat::test {
namespace {

Request creatingView(std::string_view name) {
  return {Create{.kind = Kind::view, .name = Name::parse(name), .view = sampleView()}};
}

Request replacingQueries(const std::vector<ViewQuery>& queries, const Texts& columns = {"id"}) {
  return {Commit{.name = Name::parse("c.s.v"), .updates = replacingView(queries, columns).dump()}};
}

/// Also holds the view c.s.v.
struct WithView : Fixture {
  WithView() { created = catalog.write(creatingView("c.s.v"), keyed("create")); }

  WriteNumber replace(const std::string& sql) {
    return catalog.write(replacingQueries({{"spark", sql}})).write.value();
  }
  [[nodiscard]] ViewInfo view() const { return show("c.s.v").view.value(); }
  void giveWarehouse() { catalog.write(setting("c", "warehouse", store.dir().path() / "w")); }

  WriteResult created;
};

}  // namespace

TEST_CASE_METHOD(WithView, "a view's keys follow it through renames, drops and a copy") {
  const Request replacement = replacingQueries({{"spark", "select 2"}});
  catalog.write(replacement, keyed("replace"));
  catalog.write(create(Kind::schema, "c.other"));
  catalog.write(renaming("c.s.v", "c.other.w"));
  catalog.write(cascading("c.other"));
  CHECK(catalog.write(creatingView("c.s.v"), keyed("create")).outcome == Outcome::replayed);
  CHECK_FAILS(catalog.write(replacingQueries({{"spark", "3"}}), keyed("replace")), keyReused, "");
  CHECK(names("c") == Texts{"c.s", "c.s.t"});

  const TestStore destination;
  catalog.copyTo(destination.location());
  Catalog copy(destination.location(), options());
  CHECK(copy.write(replacement, keyed("replace")).outcome == Outcome::replayed);
  copy.write(undropping("c.other"));
  const Entity restored = copy.show(Name::parse("c.other.w"));
  CHECK(restored.kind == Kind::view);
  CHECK(restored.version == Version{5});
  CHECK(restored.view.value().uuid == created.entity->view.value().uuid);
  CHECK(restored.view->queries == std::vector<ViewQuery>{{"spark", "select 2"}});
  CHECK(copy.check().faults == 0);
}

TEST_CASE_METHOD(WithView, "a view is a leaf that shares its schema's names, and is no table") {
  CHECK_FAILS(catalog.write(creatingView("c.s.t")), alreadyExists, "table c.s.t");
  CHECK_FAILS(catalog.write(create(Kind::table, "c.s.v")), alreadyExists, "view c.s.v");
  CHECK_FAILS(catalog.write(create(Kind::table, "c.s.v.t")), invalid, "cannot hold");
  CHECK_FAILS(catalog.write(creatingView("c.v")), invalid, "catalog.schema.view");
  CHECK_FAILS(catalog.write({Alter{Name::parse("c.s.v"), parseChange("drop_column", "id")}}),
              invalid, "follow its query");
  CHECK_FAILS(catalog.write(setting("c.s.v", "version.history.num-entries", "x")), invalid,
              "from 1 up");
  const Commit creation{Name::parse("c.s.new"), R"([{"type": "assert-create"}])"};
  CHECK_FAILS(catalog.write({.operation = creation, .ifKind = Kind::view}), notFound, "c.s.new");
  catalog.write(dropping("c.s.t"));
  CHECK_FAILS(catalog.write(dropping("c.s")), notEmpty, "view c.s.v");

  Request again = creatingView("c.s.v");
  std::get<Create>(again.operation).ifNotExists = true;
  CHECK(catalog.write(again).warnings.empty());
  replace("select 2");
  CHECK_THAT(catalog.write(again).warnings.at(0), Catch::Contains("select 2 -> select 1"));
}

TEST_CASE_METHOD(WithView, "each write gives a view a metadata file, which can be registered") {
  CHECK(view().metadataLocation.empty());
  giveWarehouse();
  catalog.write({Commit{Name::parse("c.s.v")}});
  CHECK_THAT(view().metadataLocation, Catch::StartsWith(view().location + "/metadata/00000-"));
  catalog.write(setting("c.s.v", "comment", "daily"));
  const ViewInfo before = catalog.show(Name::parse("c.s.v"), {.withMetadata = true}).view.value();
  CHECK_THAT(before.metadataLocation, Catch::Contains("/metadata/00001-"));
  Register adoption = Register::fromFile(Name::parse("c.s.w"), before.metadataLocation);
  CHECK(adoption.metadata == before.metadata);

  catalog.write(dropping("c.s.v"));
  CHECK_FAILS(catalog.write({adoption}), invalid, "--view");
  adoption.isView = true;
  const auto adopted = catalog.write({adoption}, {.withMetadata = true}).entity;
  CHECK(adopted->view.value().metadataLocation == before.metadataLocation);
  CHECK(adopted->view->metadata == before.metadata);
  CHECK(adopted->properties.at("comment") == "daily");
  CHECK(faults().empty());
  CHECK_THAT(catalog.write(undropping("c.s.v")).warnings.at(0), Catch::Contains("share files"));
  CHECK(faults() == Texts{"shared_location"});
}

TEST_CASE_METHOD(WithView, "a view's files go where it says, if that is inside the warehouse") {
  giveWarehouse();
  const std::string root = store.dir().path() / "w";
  const std::string chosen = "file:" + root + "/views//./v";
  catalog.write(setting("c.s.v", "write.metadata.path", chosen + "/"));
  CHECK_THAT(view().metadataLocation, Catch::StartsWith(chosen + "/00000-"));
  CHECK(Register::fromFile({}, view().metadataLocation).metadata.starts_with('{'));

  std::filesystem::create_directory(root + "2");
  std::filesystem::create_directory_symlink(root + "2", root + "/link");
  CatalogOptions confined = options();
  confined.confineToWarehouse = true;
  Catalog server(store.location(), confined);
  for (const std::string& outside : {root + "2", root + "/../w2", root + "/link/v", root,
                                     std::string("s3://bucket/v"), std::string("relative")}) {
    server.write(setting("c.s.v", "write.metadata.path", outside));
    CHECK_THAT(view().metadataLocation, Catch::StartsWith(view().location + "/metadata/"));
  }
  CHECK(std::filesystem::is_empty(root + "2"));
}

TEST_CASE_METHOD(WithView, "a view can be shown as it was") {
  advance(1h);
  catalog.write(replacingQueries({{"spark", "two"}, {"trino", "t"}}, {"a", "b"}));
  const Entity past = catalog.showAt(Name::parse("c.s.v"), kStart + 1min);
  CHECK(past.view.value().queries == created.entity->view.value().queries);
  CHECK(past.view->columns == created.entity->view->columns);
  CHECK(past.view->currentVersionId == 1);
  CHECK(view().currentVersionId == 2);
  CHECK(history("c.s.v").back().differences.back().describe() == "~ view version 1 -> 2");
}

TEST_CASE_METHOD(WithView, "an undo makes a view's earlier version current again") {
  giveWarehouse();
  const auto second = catalog.write(replacingQueries({{"spark", "2"}, {"trino", "t"}}, {"a"}));
  const auto third = catalog.write(replacingQueries({{"spark", "3"}, {"trino", "t"}}));
  catalog.write(setting("c.s.v", "owner", "ann"));
  CHECK_FAILS(catalog.undo(*second.write), versionConflict, "changed the definition of view");
  CHECK_FAILS(catalog.undo(*created.write), versionConflict, "changed the definition of view");
  catalog.undo(*third.write);
  CHECK(view().currentVersionId == 2);
  catalog.undo(*second.write);
  CHECK(view().currentVersionId == 1);
  CHECK(view().queries == created.entity->view.value().queries);
  CHECK(view().columns == created.entity->view->columns);
  CHECK(show("c.s.v").properties.at("owner") == "ann");
  CHECK(faults().empty());
}

TEST_CASE_METHOD(WithView, "an undo brings back a view's version that has expired") {
  const auto limited = catalog.write(setting("c.s.v", "version.history.num-entries", "1"));
  catalog.undo(replace("select 2"));
  CHECK(view().currentVersionId == 3);
  CHECK(view().queries == created.entity->view.value().queries);
  catalog.undo(*limited.write);
  const auto dropped = catalog.undo(*created.write).at(0).write;
  CHECK(!exists("c.s.v"));
  catalog.undo(*dropped);
  CHECK(view().currentVersionId == 3);
}

TEST_CASE_METHOD(WithView, "a damaged view is reported, and can still be dropped") {
  store.sql("UPDATE entities SET extension = '{}' WHERE name = 'v'");
  CHECK(faults() == Texts{"bad_row"});
  CHECK_FAILS(replace("select 2"), damaged, "view c.s.v");
  store.sql("UPDATE entities SET definition = '[]' WHERE name = 'v'");
  CHECK(show("c.s.v").damage.size() == 1);
  catalog.write(dropping("c.s.v"));
  CHECK(!exists("c.s.v"));
}

}  // namespace idemcat::test
