// A table with so many snapshots that they are kept in segments.

#include <utility>

#include <nlohmann/json.hpp>

#include "catalog/housed.hpp"
#include "support/staged_store.hpp"

namespace idemcat::test {
namespace {

struct Aged : Housed {
  using Json = nlohmann::json;

  /// Snapshots 1 to 300 fill five segments, and the last 20 were each current once.
  Aged() {
    Json updates = Json::array();
    while (made.size() < 280) {
      updates.push_back(addition());
    }
    commit(updates);
    while (made.size() < 300) {
      append(catalog);
    }
  }

  Json addition() {
    const std::size_t id = made.size() + 1;
    made.push_back({{"snapshot-id", id},
                    {"sequence-number", id},
                    {"timestamp-ms", toEpochMs(now)},
                    {"schema-id", 0},
                    {"manifest-list", "/a\tb\n" + std::string(350, 'm')},
                    {"summary", {{"operation", "append"}}}});
    if (id > 1) {
      made.back()["parent-snapshot-id"] = id - 1;
    }
    return {{"action", "add-snapshot"}, {"snapshot", made.back()}};
  }
  static Json pointing(const std::string& ref, std::size_t id) {
    return {
        {"action", "set-snapshot-ref"}, {"ref-name", ref}, {"type", "branch"}, {"snapshot-id", id}};
  }
  void commit(const Json& updates) { catalog.write({Commit{table, "[]", updates.dump()}}); }
  void append(Catalog& through) {
    advance(1min);
    const Json added = addition();
    through.write(
        {Commit{table, "[]", Json::array({added, pointing("main", made.size())}).dump()}});
  }
  void expire(std::size_t first, std::size_t last) {
    Json ids = Json::array();
    for (std::size_t id = first; id <= last; ++id) {
      ids.push_back(id);
    }
    commit(Json::array({{{"action", "remove-snapshots"}, {"snapshot-ids", ids}}}));
    std::erase_if(made, [&](const Json& snapshot) {
      return snapshot["snapshot-id"] >= first && snapshot["snapshot-id"] <= last;
    });
  }
  [[nodiscard]] Json metadata(SnapshotScope scope = SnapshotScope::all) const {
    return Json::parse(
        catalog.show(table, {.withMetadata = true, .snapshots = scope}).table->metadata);
  }

  Name table = Name::parse("c.s.t");
  std::vector<Json> made;
};

TEST_CASE_METHOD(Aged, "an append rewrites only the last segment of each list") {
  REQUIRE(store.sql("SELECT count(*) FROM segments WHERE list = 'snapshots'") == Texts{"5"});
  Texts rewritten;
  const Stage stage{.queue = [&](store::Txn& txn, store::Operation operation) {
    if (const auto* put = std::get_if<store::PutSegment>(&operation)) {
      rewritten.push_back(fmt::format("{} {}", put->segment.list, put->segment.number));
    } else if (const auto* update = std::get_if<store::UpdateEntity>(&operation)) {
      CHECK(update->row.extension.value().size() < 500);
    }
    txn.queue(std::move(operation));
  }};
  Catalog watched = stagedCatalog(store.location(), stage, options());
  append(watched);
  CHECK(rewritten == Texts{"snapshots 4", "snapshot-log 0", "metadata-log 0"});
  CHECK(metadata()["snapshots"] == made);
  CHECK(metadata()["snapshot-log"].size() == 21);
  CHECK(readFile(metadataPath("c.s.t")) == metadata().dump());
}

TEST_CASE_METHOD(Aged,
                 "a load of the refs' snapshots finds them in any segment, and keeps the logs") {
  const auto expectOnly = [&](const Json& snapshots) {
    Json expected = metadata();
    expected["snapshots"] = snapshots;
    CHECK(metadata(SnapshotScope::refs) == expected);
  };
  expectOnly(Json::array({made.back()}));
  commit(Json::array({pointing("old", 100)}));
  expectOnly({made[99], made.back()});
  commit(Json::array({pointing("old", 1)}));
  expectOnly({made[0], made.back()});
  CHECK(store.sql("SELECT count(*) FROM segments WHERE list = 'snapshots' AND essential") ==
        Texts{"2"});
}

TEST_CASE_METHOD(Aged, "snapshots in segments are judged, expired and rolled back to like any") {
  CHECK_FAILS(commit(Json::array({{{"action", "add-snapshot"}, {"snapshot", made[6]}}})), invalid,
              "has a snapshot 7 already");
  CHECK_FAILS(expire(300, 300), versionConflict, "main is at snapshot 300");
  catalog.write({Rollback{table, "290"}});
  expire(50, 285);
  CHECK(metadata()["snapshots"] == made);
  CHECK(metadata()["snapshot-log"].front()["snapshot-id"] == 286);
  CHECK(catalog.snapshots(table).size() == 64);

  expire(1, 49);
  CHECK(metadata()["snapshots"] == made);
  CHECK(store.sql("SELECT DISTINCT list FROM segments") == Texts{"metadata-log"});
  CHECK(faults({.files = true}).empty());
}

TEST_CASE_METHOD(Aged, "segments are copied, restored and purged with their table") {
  const TestStore other;
  catalog.copyTo(other.location());
  CHECK(
      Json::parse(Catalog(other.location()).show(table, {.withMetadata = true}).table->metadata) ==
      metadata());
  catalog.write(cascading("c.s"));
  catalog.apply(std::vector<Step>{{undropping("c.s")}, {setting("c.s.t", "a")}});
  CHECK(metadata()["snapshots"] == made);
  catalog.write(dropping("c.s.t"));
  catalog.purge(Name(), {.droppedAge = 0ms});
  CHECK(store.sql("SELECT count(*) FROM segments") == Texts{"0"});
}

TEST_CASE_METHOD(Aged, "a lost or damaged segment is a fault, and gets into no file") {
  store.sql(GENERATE(
      "DELETE FROM segments WHERE number = 2", "UPDATE segments SET lines = substr(lines, 1, 999)",
      "UPDATE segments SET lines = replace(lines, '7,6,0', 'x')",
      "UPDATE segments SET lines = replace(lines, '7,6,0', '7,5,0')",
      "UPDATE segments SET lines = replace(lines, '{', '') WHERE list <> 'snapshots'",
      "UPDATE segments SET essential = NOT essential WHERE list = 'snapshots'"));
  CHECK(faults() == Texts{"bad_row"});
  CHECK_FAILS(catalog.write(setting("c.s.t", "a")), damaged, "c.s.t");
  CHECK(catalog.check({.files = true}).unusedFiles == 0);
}

TEST_CASE_METHOD(Aged, "a load of the refs' snapshots notices damage to what it sends") {
  store.sql(
      GENERATE("DELETE FROM segments WHERE list = 'snapshots' AND essential",
               "UPDATE segments SET lines = replace(lines, 'append', 'delete')",
               "UPDATE segments SET lines = replace(lines, '{', '') WHERE list = 'snapshot-log'",
               "UPDATE segments SET essential = false WHERE list = 'metadata-log'"));
  const Entity entity =
      catalog.show(table, {.withMetadata = true, .snapshots = SnapshotScope::refs});
  REQUIRE(entity.damage.size() == 1);
  CHECK_THAT(entity.damage[0], Catch::Contains("is lost or damaged"));
  CHECK(catalog.check({.files = true}).unusedFiles == 0);
}

TEST_CASE_METHOD(Aged, "a plan reads the snapshots only of the tables that it changes") {
  const std::vector<Step> steps{{setting("c.s.t", "a"), Key::fromText("first")},
                                {setting("c.s.t", "b"), Key::fromText("second")}};
  int readsOfSegments = 0;
  const Stage stage{.beforeRead = [&](const store::ReadSet& set) {
    readsOfSegments += set.detail >= store::Detail::whole ? 1 : 0;
  }};
  Catalog watched = stagedCatalog(store.location(), stage, options());
  watched.apply(steps);
  CHECK(std::exchange(readsOfSegments, 0) > 0);
  CHECK(watched.apply(steps).back().outcome == Outcome::replayed);
  CHECK(readsOfSegments == 0);
}

}  // namespace
}  // namespace idemcat::test
