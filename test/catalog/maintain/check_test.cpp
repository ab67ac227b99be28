#include <fmt/core.h>

#include "catalog/fixture.hpp"

namespace idemcat::test {

TEST_CASE_METHOD(Fixture, "check names each kind of fault, and list carries on") {
  const auto [damage, expected] = GENERATE(table<std::string, Texts>({
      {"DELETE FROM entities WHERE name = 's'", {"orphan"}},
      {"UPDATE entities SET deleted_at = 1 WHERE name = 's'", {"orphan"}},
      {"UPDATE entities SET parent_id = id WHERE name = 's'", {"orphan", "orphan"}},
      {"UPDATE entities SET definition = '{' WHERE name = 't'", {"bad_row"}},
      {"UPDATE entities SET extension = '[]' WHERE name = 't'", {"bad_row"}},
      {"UPDATE entities SET properties = '7' WHERE name = 'c'", {"bad_row"}},
      {"UPDATE entities SET kind = 'index' WHERE name = 't'", {"bad_row"}},
      {"UPDATE entities SET kind = 'view' WHERE name = 't'", {"bad_row"}},
      {"UPDATE entities SET name = '' WHERE name = 't'", {"bad_row"}},
      {"UPDATE entities SET internal_properties = 'x' WHERE name = 't'", {"bad_window"}},
      {"DELETE FROM versions WHERE version = 2", {"version_gap"}},
      {"UPDATE entities SET current_version = 9 WHERE name = 't'", {"version_gap"}},
      {"UPDATE entities SET current_version = 1 WHERE name = 't'", {"version_gap"}},
      {"UPDATE requests SET request = '{' WHERE key IS NOT NULL", {"bad_row"}},
      {"UPDATE versions SET differences = '' WHERE version = 2", {"bad_row"}},
      {"DELETE FROM locations", {"integrity"}},
      {"UPDATE locations SET entity_id = entity_id + 1", {"integrity"}},
      {"DELETE FROM key_claims", {"missing_claim"}},
      {"UPDATE key_claims SET request_id = request_id + 1", {"missing_claim"}},
      {"UPDATE entities SET internal_properties = '{}'", {"stray_claim"}},
      {"DELETE FROM entities WHERE name = 't'", {"stray_claim"}},
  }));
  catalog.write(setting("c.s.t", "a"), keyed("k"));
  catalog.write(setting("c.s.t", "b"));
  catalog.write(create(Kind::table, "c.z.sound"));
  REQUIRE(faults().empty());
  store.sql(damage);

  INFO(damage);
  CHECK(faults() == expected);
  CHECK(names(".").back() == "c.z.sound");
  CHECK(catalog.write(setting("c.z.sound", "a"), keyed("other")).version == Version{2});
}

TEST_CASE_METHOD(Fixture, "check sees what SQLite's own check does not", "[sqlite]") {
  const auto [damage, expected] = GENERATE(table<std::string, Texts>({
      {"DROP INDEX live_names", {"integrity"}},
      {"UPDATE entities SET deleted_at = 'noon' WHERE name = 't'", {"integrity"}},
      {"UPDATE requests SET key = 'x' WHERE key IS NOT NULL", {"integrity"}},
      {"UPDATE key_claims SET key = 'x'", {"integrity", "missing_claim"}},
      {"UPDATE next_ids SET entity_id = entity_id - 1", {"integrity"}},
      {"UPDATE next_ids SET request_id = request_id - 1", {"integrity"}},
      {"DELETE FROM next_ids", {"integrity"}},
  }));
  catalog.write(setting("c.s.t", "a"), keyed("k"));
  store.sql(damage);

  INFO(damage);
  CHECK(faults() == expected);
  CHECK(history("c.s.t").size() == 2);
}

TEST_CASE_METHOD(Fixture, "a copy sets right the counters that have fallen behind", "[sqlite]") {
  store.sql("UPDATE next_ids SET entity_id = 1, request_id = 1");
  const TestStore destination;
  catalog.copyTo(destination.location());
  CHECK(Catalog(destination.location()).check().faults == 0);
}

TEST_CASE_METHOD(Fixture, "a retry whose key has gone from a readable window does not apply") {
  catalog.write(setting("c.s.t", "a"), keyed("k"));
  plantWindow("t", encodeWindow({{Key::fromText("another"), kStart + 1h}}));

  CHECK_FAILS(catalog.write(setting("c.s.t", "a"), keyed("k")), damaged, "has lost key");
  CHECK_THAT(catalog.findKey(Key::fromText("k"))->damage.value(), Catch::Contains("has lost key"));
  catalog.check({.repair = true});
  CHECK(catalog.write(setting("c.s.t", "a"), keyed("k")).outcome == Outcome::replayed);
}

TEST_CASE_METHOD(Fixture, "a key that a clock running ahead let go is no damage") {
  catalog.write(setting("c.s.t", "a"), keyed("k"));
  advance(2h);
  catalog.write(setting("c.s.t", "b"));
  advance(-2h);
  CHECK_FALSE(catalog.findKey(Key::fromText("k"))->damage);
  CHECK(catalog.write(setting("c.s.t", "a"), keyed("k")).outcome == Outcome::applied);
}

TEST_CASE_METHOD(Fixture, "a damaged window stops keyed writes, and outlasts unkeyed ones") {
  catalog.write(setting("c.s.t", "a"), keyed("k"));
  plantWindow("t", "IS9 is from the future");

  CHECK_FAILS(catalog.write(setting("c.s.t", "a"), keyed("k")), damaged, "check --repair");
  CHECK_FAILS(catalog.write(setting("c.s.t", "b"), keyed("new")), damaged, "check --repair");
  CHECK(catalog.write(setting("c.s.t", "b")).warnings.size() == 1);
  CHECK(catalog.window(Name::parse("c.s.t")).text == "IS9 is from the future");
  CHECK(show("c.s.t").damage.size() == 1);
}

TEST_CASE_METHOD(Fixture, "after a repair every request that could be retried replays") {
  const Request requests[] = {setting("c.s.t", "a"), setting("c.s.t", "b"), dropping("c.s.t")};
  for (const Request& request : requests) {
    catalog.write(request, keyed(request.toJson()));
  }
  const std::string window = catalog.window(Name::parse("c.s.t")).text;
  const std::string cut = window.substr(0, window.size() / 2);
  std::string otherKey = window;
  otherKey.replace(20, 4, "MDAw");

  SECTION("from the claims and the journal") {
    plantWindow("t", cut);
  }
  SECTION("from the journal alone") {
    plantWindow("t", cut);
    store.sql("DELETE FROM key_claims");
  }
  SECTION("from the window alone") {
    store.sql("DELETE FROM key_claims");
  }
  SECTION("where a key was changed into another") {
    plantWindow("t", otherKey);
  }
  SECTION("where the claims point at another entity") {
    store.sql("UPDATE key_claims SET entity_id = entity_id - 1");
  }
  const std::string damaged = catalog.window(Name::parse("c.s.t")).text;
  const Texts found = faults();
  REQUIRE_FALSE(found.empty());
  CHECK(catalog.check({.repair = true, .dryRun = true}).repaired == found.size());
  CHECK(faults() == found);

  CHECK(catalog.check({.repair = true}).repaired == found.size());
  CHECK(faults().empty());
  CHECK(history("c.s.t").back().version == Version{5});
  CHECK(history("c.s.t").back().differences.at(0).from == damaged);
  for (const Request& request : requests) {
    CHECK(catalog.write(request, keyed(request.toJson())).outcome == Outcome::replayed);
  }
  CHECK(catalog.write(undropping("c.s.t")).version == Version{6});
}

TEST_CASE_METHOD(Fixture, "a repair claims the keys of a window that came from elsewhere") {
  plantWindow("t", encodeWindow({{Key{}, kStart + 1h}, {Key::fromText("k"), kStart + 2h}}));
  CHECK(faults({.repair = true}) == Texts{"missing_claim"});
  CHECK(faults().empty());
  CHECK(catalog.findKey(Key{})->entity.name.toString() == "c.s.t");

  // With no request to compare, nothing is known of what became of its target.
  const Texts warnings = catalog.write(dropping("c.other"), keyed("k")).warnings;
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], Catch::Contains("is live on table c.s.t"));
}

}  // namespace idemcat::test
