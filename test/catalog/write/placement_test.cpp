#include "catalog/housed.hpp"
#include "support/staged_store.hpp"

namespace idemcat::test {
namespace {

using Catch::StartsWith;

TEST_CASE_METHOD(Housed, "metadata goes under the table's location, or its write.metadata.path") {
  const std::string place = GENERATE(as<std::string>(), "lake/t", "outside/t");
  catalog.write(moving("c.s.t", store.dir() / place));
  CHECK_THAT(metadataPath("c.s.t"), StartsWith(store.dir() / (place + "/metadata/00000-")));
  catalog.write(setting("c.s.t", "write.metadata.path", store.dir() / (place + "-meta/")));
  CHECK_THAT(metadataPath("c.s.t"), StartsWith(store.dir() / (place + "-meta/00001-")));
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Housed, "a new table gets a folder of its own in its schema's location") {
  catalog.write(setting("c.s", "location", root + "/sales/"));
  const Request creation = create(Kind::table, "c.s.u");
  CHECK_THAT(catalog.write(creation, {.dryRun = true}).entity->table->location,
             StartsWith("file://" + root + "/sales/"));
  CHECK(files() == 0);

  const TableInfo first = *catalog.write(creation).entity->table;
  CHECK(first.location == "file://" + root + "/sales/" + first.uuid.toString());
  CHECK_THAT(first.metadataLocation, StartsWith(first.location + "/metadata/"));
  catalog.write(dropping("c.s.u"));
  CHECK(catalog.write(creation).entity->table->location != first.location);

  catalog.write(setting("c.s", "location", folderOf("c.s.u")));
  CHECK_FAILS(catalog.write(create(Kind::table, "c.s.v")), invalid, "would share files with");
}

TEST_CASE_METHOD(Housed, "a schema's location that is no place is passed over, with a warning") {
  catalog.write(setting("c.s", "location", GENERATE("Berlin", "hdfs://host/sales", "/a#b")));
  const WriteResult result = catalog.write(create(Kind::table, "c.s.u"));
  CHECK(folderOf("c.s.u") == root + "/" + result.entity->table->uuid.toString());
  CHECK_THAT(result.warnings.at(0), Catch::Contains("its schema's location"));
}

TEST_CASE_METHOD(Housed, "a confined catalog writes nothing outside the warehouse") {
  catalog.write(setting("c.s", "location", outside));
  confined().write(create(Kind::table, "c.s.u"));
  confined().write(moving("c.s.u", outside + "/u"));
  confined().write(setting("c.s.u", "write.metadata.path", outside + "/meta"));
  CHECK(files() == 3);
  CHECK_FALSE(fs::exists(outside));
}

TEST_CASE_METHOD(Housed,
                 "a table whose files are in the warehouse, and not at its own place, stays") {
  confined().write(GENERATE(true, false) ? moving("c.s.t", outside)
                                         : setting("c.s.t", "write.metadata.path", outside));
  catalog.write(setting("c.s.t", "a"));
  CHECK(files() == 2);
  CHECK_FALSE(fs::exists(outside));
}

TEST_CASE_METHOD(Housed,
                 "a link within the warehouse is resolved, and one out of it is not taken") {
  fs::create_directories(root + "/real");
  fs::create_directory(outside);
  fs::create_directory_symlink(root + "/real", root + "/in");
  fs::create_directory_symlink(outside, root + "/out");
  catalog.write(moving("c.s.t", root + "/in/t"));
  CHECK_THAT(metadataPath("c.s.t"), StartsWith(root + "/real/t/metadata/"));
  CHECK_FALSE(catalog.write(moving("c.s.t", root + "/out/t")).warnings.empty());
  CHECK(fs::is_empty(outside));
}

std::vector<Step> creatingTables(int count) {
  std::vector<Step> steps{{setting("c.s.t", "a")}};
  for (int number = 1; number < count; ++number) {
    steps.push_back({create(Kind::table, fmt::format("c.s.t{}", number))});
  }
  return steps;
}

TEST_CASE_METHOD(Housed, "a plan's files are written between two turns at the lock") {
  const int count = GENERATE(3, 130);
  std::vector<std::size_t> filesAtEachBegin;
  const Stage stage{.onBegin = [&](store::Mode) {
    filesAtEachBegin.push_back(files());
    advance(1s);
  }};
  stagedCatalog(store.location(), stage, options()).apply(creatingTables(count));
  CHECK(filesAtEachBegin == std::vector<std::size_t>{0, static_cast<std::size_t>(count)});
  CHECK(files() == static_cast<std::size_t>(count));
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Housed, "a plan's new view has one file, though time passes between its turns") {
  const Stage stage{.onBegin = [&](store::Mode) { advance(1s); },
                    .commit =
                        [&](store::Txn& txn) {
                          CHECK(files() == 2);
                          txn.commit();
                        }};
  stagedCatalog(store.location(), stage, options())
      .apply(std::vector<Step>{{setting("c.s.t", "a")}, {Request::fromJson(R"({
        "op": "create-view", "name": "c.s.v", "schema": {"type": "struct", "fields": []},
        "view_version": {"default-namespace": [],
                         "representations": [{"type": "sql", "dialect": "x", "sql": "1"}]}})")}});
  CHECK(exists("c.s.v"));
}

TEST_CASE_METHOD(Housed, "another write may come between a plan's turns, and is not lost") {
  Request between = setting("c.s.t", "b");
  const Stage stage{.onBegin = [&](store::Mode) {
    if (files() == 3) {
      catalog.write(between);
    }
  }};
  Catalog planner = stagedCatalog(store.location(), stage, options());

  SECTION("a table that it changed gets another file") {
    planner.apply(creatingTables(3));
    CHECK(show("c.s.t").properties == Properties{{"a", "1"}, {"b", "1"}});
    CHECK(files() == 4);
  }
  SECTION("a plan that then fails leaves no file and no folder") {
    between = create(Kind::table, "c.s.t2");
    CHECK_FAILS(planner.apply(creatingTables(3)), alreadyExists, "c.s.t2");
    CHECK(files() == 1);
    CHECK(std::distance(fs::directory_iterator(root), {}) == 2);  // Those of c.s.t and c.s.t2.
  }
  CHECK(faults({.files = true}).empty());
  CHECK(catalog.check({.files = true}).unusedFiles == 0);
}

}  // namespace
}  // namespace idemcat::test
