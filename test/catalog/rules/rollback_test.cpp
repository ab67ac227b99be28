#include <fmt/core.h>

#include "catalog/fixture.hpp"

namespace idemcat::test {
namespace {

/// c.s.t has the snapshots 1, 2 and 3, made an hour apart, the last an hour ago.
struct ThreeSnapshots : Fixture {
  ThreeSnapshots() {
    for (int id = 1; id <= 3; ++id) {
      commit(fmt::format(
          R"({{"action":"add-snapshot","snapshot":{{"snapshot-id":{0},"parent-snapshot-id":{1},
               "sequence-number":{0},"timestamp-ms":{2},"manifest-list":"l.avro","schema-id":0,
               "summary":{{"operation":"append","total-records":"{0}0"}}}}}},
             {{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":{0},
               "min-snapshots-to-keep":7}})",
          id, id - 1, toEpochMs(now)));
      advance(1h);
    }
  }

  void commit(const std::string& updates) {
    catalog.write({Commit{.name = table, .updates = '[' + updates + ']'}});
  }
  void tag(const std::string& name, int id) {
    commit(fmt::format(
        R"({{"action":"set-snapshot-ref","ref-name":"{}","type":"tag","snapshot-id":{}}})", name,
        id));
  }
  WriteResult rollBack(const std::string& to, const WriteOptions& options = {}) {
    return catalog.write({Rollback{table, to}}, options);
  }
  [[nodiscard]] std::int64_t current() const {
    return show("c.s.t").table->currentSnapshotId.value();
  }

  const Name table = Name::parse("c.s.t");
};

}  // namespace

TEST_CASE_METHOD(ThreeSnapshots, "snapshots come oldest first, with their branches and tags") {
  tag("audit", 1);
  const std::vector<Snapshot> snapshots = catalog.snapshots(table);
  REQUIRE(snapshots.size() == 3);
  CHECK(snapshots[0].tags == Texts{"audit"});
  CHECK(snapshots[0].time == kStart);
  CHECK_FALSE(snapshots[0].isCurrent);
  CHECK(snapshots[2].id == 3);
  CHECK(snapshots[2].parentId == 2);
  CHECK(snapshots[2].operation == "append");
  CHECK(snapshots[2].summary == Properties{{"total-records", "30"}});
  CHECK(snapshots[2].branches == Texts{"main"});
  CHECK(snapshots[2].isCurrent);
  CHECK_FAILS(catalog.snapshots(Name::parse("c.s")), notFound, "only a table has snapshots");
}

TEST_CASE_METHOD(ThreeSnapshots, "a rollback takes an id, a ref or a time, in that order") {
  tag("2", 1);
  tag("2026-01-02", 2);
  const auto [to, expected] = GENERATE(Catch::Generators::table<std::string, int>({
      {"2", 2},
      {"main", 3},
      {"2026-01-02", 2},
      {"2026-01-01", 1},
      {"2026-01-01T00:59:59.999Z", 1},
      {"2026-01-01T01:00:00Z", 2},
      {"90m", 2},
  }));
  CAPTURE(to);
  rollBack(to);
  CHECK(current() == expected);
  CHECK(catalog.snapshots(table).size() == 3);
  CHECK_THAT(catalog.show(table, {.withMetadata = true}).table->metadata,
             Catch::Contains(R"("min-snapshots-to-keep":7)"));
  CHECK(faults().empty());
}

TEST_CASE_METHOD(ThreeSnapshots, "a rollback to what the table lacks changes nothing") {
  CHECK_FAILS(rollBack(std::to_string(toEpochMs(now))), notFound, "it has no snapshot 17");
  CHECK_FAILS(rollBack("99999999999999999999"), notFound, "it has no snapshot 99");
  CHECK_FAILS(rollBack("audit"), notFound, "none of its branches or tags");
  CHECK_FAILS(rollBack("4h"), notFound, "known to have been current at 2025-12-31T23:00");
  CHECK_FAILS(rollBack(""), invalid, "--to");
  CHECK_FAILS(catalog.write({Rollback{Name::parse("c"), "1"}}), notFound, "only a table");
  commit(R"({"action":"remove-snapshots","snapshot-ids":[2]})");
  CHECK_FAILS(rollBack("90m"), notFound, "known to have been current");
  CHECK(current() == 3);
}

TEST_CASE_METHOD(ThreeSnapshots, "a rollback warns of a time when the table may have been empty") {
  const auto warningsFor = [&](const char* to) { return rollBack(to, {.dryRun = true}).warnings; };
  commit(R"({"action":"remove-snapshot-ref","ref-name":"main"})");
  advance(1h);
  CHECK_THAT(warningsFor("30m").at(0), Catch::Contains("emptied or replaced after snapshot 3"));
  commit(fmt::format(
      R"({{"action":"add-snapshot","snapshot":{{"snapshot-id":4,"sequence-number":4,
           "timestamp-ms":{},"manifest-list":"l.avro","summary":{{"operation":"append"}}}}}},
         {{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":4}})",
      toEpochMs(now)));
  CHECK(warningsFor("30m").size() == 1);
  CHECK(warningsFor("150m").empty());
  CHECK(warningsFor("0s").empty());
}

TEST_CASE_METHOD(ThreeSnapshots, "the retry of a rollback replays, though its age has moved on") {
  const WriteResult first = rollBack("150m", keyed("incident", 24h));
  CHECK(first.differences == std::vector<Difference>{{"ref", "main", "3", "1"}});
  CHECK(first.request == R"({"op":"rollback","name":"c.s.t","to":"150m"})");
  advance(1h);
  rollBack("3");
  CHECK(rollBack("150m", keyed("incident")).outcome == Outcome::replayed);
  CHECK(current() == 3);
  CHECK_FAILS(rollBack("2", keyed("incident")), keyReused, "150m");

  rollBack("30m");
  CHECK(current() == 1);
}

TEST_CASE_METHOD(ThreeSnapshots, "a rollback is a step of a plan, and can be undone") {
  const std::vector<WriteResult> results =
      catalog.apply(parsePlan(R"({"op":"alter","name":"c.s.t","changes":[{"add_column":"a int"}]}
                   {"op":"rollback","name":"c.s.t","to":1})",
                              kDefaultMetalake));
  CHECK(current() == 1);
  CHECK_THAT(results.front().warnings.at(0), Catch::Contains("other columns than today's"));
  catalog.undo(results.back().write.value());
  CHECK(current() == 3);
}

}  // namespace idemcat::test
