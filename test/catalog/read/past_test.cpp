#include "catalog/fixture.hpp"
#include "store/store.hpp"
#include "support/stored_formats.hpp"

namespace idemcat::test {
namespace {

struct Past : Fixture {
  /// Writes an hour after the last write.
  void later(const Request& request) {
    advance(1h);
    catalog.write(request);
  }

  [[nodiscard]] Entity at(std::string_view name, Duration sinceStart) const {
    return catalog.showAt(Name::parse(name), kStart + sinceStart);
  }
  [[nodiscard]] Entity atVersion(std::string_view name, std::int64_t version) const {
    return catalog.showVersion(Name::parse(name), Version{version});
  }
  [[nodiscard]] Texts namesAt(std::string_view below, Duration sinceStart) const {
    Texts found;
    catalog.listAt(Name::parse(below), kStart + sinceStart, [&](const Entity& entity) {
      found.push_back(entity.name.toString());
      return true;
    });
    return found;
  }
};

}  // namespace

TEST_CASE_METHOD(Past, "names, parents and drops are as they were") {
  const EntityId first = show("c.s.t").id;
  later(create(Kind::schema, "c.attic"));
  later(renaming("c.s.t", "c.attic.old"));
  later(create(Kind::table, "c.s.t"));
  later(cascading("c.s"));
  later(renaming("c", "d"));

  CHECK(namesAt(".", 0h) == Texts{"c", "c.s", "c.s.t"});
  CHECK(namesAt("c.s", 1h) == Texts{"c.s.t"});
  CHECK(namesAt("c", 3h) == Texts{"c.attic", "c.attic.old", "c.s", "c.s.t"});
  CHECK(at("c.s.t", 1h).id == first);
  CHECK(at("c.s.t", 3h).id != first);
  CHECK(at("d.attic.old", 0h).name.toString() == "c.s.t");
  CHECK(atVersion("d.attic.old", 1).name.toString() == "c.s.t");
  CHECK_FAILS(at("c.s.t", 2h), notFound, "there was no c.s.t at 2026-01-01T02:00");
  CHECK_FAILS(at(".", -1h), notFound, "there was no metalake default");
  CHECK_FAILS(atVersion("d.attic.old", 3), notFound, "its versions are 1 to 2");
}

TEST_CASE_METHOD(Past, "each step of a plan has its own past, unless there are very many") {
  std::vector<Step> steps;
  steps.reserve(300);
  for (int i = 0; i < 300; ++i) {
    steps.push_back({setting("c.s.t", std::to_string(i))});
  }
  const WriteNumber write = catalog.apply(steps).front().write.value();
  CHECK(atVersion("c.s.t", 1).properties.empty());
  CHECK(atVersion("c.s.t", 101).properties.size() == 100);
  CHECK_FAILS(atVersion("c.s.t", 300), notFound, "very many steps");
  catalog.undo(write);
  CHECK(show("c.s.t").properties.empty());
  CHECK(atVersion("c.s.t", 301).properties.size() == 300);
}

TEST_CASE_METHOD(Past, "a purge ends the past where it cut, and says so") {
  later(setting("c.s.t", "k", "1"));
  later(create(Kind::table, "c.s.u"));
  later(dropping("c.s.u"));
  later(setting("c.s.t", "k", "4"));
  SECTION("of dropped entities") {
    catalog.purge({}, {.droppedAge = 0s});
    CHECK_FAILS(namesAt(".", 2h), notFound, "a purge has removed");
    CHECK_FAILS(at("c.s.u", 2h), notFound, "a purge has removed");
    CHECK(at("c.s.t", 0h).properties.empty());
  }
  SECTION("of history") {
    catalog.purge({}, {.historyAge = 150min});
    CHECK_FAILS(at("c.s.t", 30min), notFound, "a purge has removed");
    CHECK_FAILS(atVersion("c.s.t", 1), notFound, "a purge has removed");
  }
  CHECK(at("c.s.t", 3h).properties.at("k") == "1");
  CHECK(namesAt(".", 3h) == Texts{"c", "c.s", "c.s.t"});
}

TEST_CASE("the past ends where release 1 recorded too little, and says so") {
  const TestStore store;
  loadFormat(store, 1);
  const Timestamp afterItsWrites = parseTimestamp("2027-01-01T00:00:00Z");
  Catalog catalog(store.location(), {.clock = [&] { return afterItsWrites + 1h; }});
  const Name orders = Name::parse("shop.sales.orders");
  const auto countAt = [&](Timestamp time) {
    int count = 0;
    catalog.listAt({}, time, [&](const Entity&) { return ++count > 0; });
    return count;
  };
  const std::string columns = formatColumns(catalog.show(orders).table->schema.columns);
  const bool upgrades = GENERATE(false, true);
  if (upgrades) {
    catalog.undo(*catalog.write({Alter{orders, parseChange("drop_column", "address")}}).write);
  }

  CHECK(formatColumns(catalog.show(orders).table->schema.columns) == columns);
  CHECK(formatColumns(catalog.showVersion(orders, Version{2}).table->schema.columns) == columns);
  CHECK(countAt(afterItsWrites) == 5);
  CHECK_FAILS(catalog.showVersion(orders, Version{1}), notFound, "release 1");
  CHECK_FAILS(countAt(fromEpochMs(1'798'236'051'103)), notFound, "release 1");
  CHECK_FAILS(catalog.showVersion(Name::parse("shop.old"), Version{1}), notFound, "release 1");
  const Catalog prod(store.location(), {.metalake = "prod"});
  CHECK(prod.showVersion(Name::parse("lake.raw"), Version{1}).name.toString() == "lake.raw");
  CHECK_FAILS(prod.showVersion(Name::parse("lake"), Version{1}), notFound, "release 1");
  CHECK_FAILS(catalog.undo(Key::fromText("4")), notFound, "release 1");

  // All that its purge of a dropped table leaves behind.
  store.sql("DELETE FROM versions WHERE entity_id = 8");
  store.sql("DELETE FROM entities WHERE id = 8");
  CHECK_FAILS(countAt(afterItsWrites), notFound, "release 1 of idemcat may have purged");
  CHECK(catalog.showAt(orders, afterItsWrites).version == Version{2});
  if (upgrades) {
    CHECK(countAt(afterItsWrites + 2h) == 5);
  }
  CHECK(formatOf(store) == (upgrades ? 2 : 1));
}

TEST_CASE_METHOD(Past, "a version records only what it replaced") {
  const auto replacedBy = [&](const Request& request) {
    const WriteResult result = catalog.write(request);
    const auto opened = idemcat::store::openStore(store.location());
    return opened->begin(idemcat::store::Mode::read, idemcat::store::deadlineAfter(1min))
        ->scan(idemcat::store::WriteScan{.write = *result.write})
        .rows.at(0)
        .version.replaced;
  };
  const Name name = Name::parse("c.s.t");
  CHECK(replacedBy(setting("c.s.t", "k")) == R"({"properties":{"k":null}})");
  CHECK(replacedBy({Alter{name, parseChange("add_column", "n int")}}) ==
        R"({"columns":{"2":null},"last-column-id":1})");
  CHECK(replacedBy({Commit{.name = name, .updates = R"([
          {"action":"add-snapshot","snapshot":{"snapshot-id":7,"sequence-number":1,
           "timestamp-ms":1767225600000,"summary":{"operation":"append"},"manifest-list":"m"}},
          {"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":7}])"}}) ==
        R"({"refs":{"main":null},"snapshots":{"7":null}})");
  CHECK(replacedBy(renaming("c.s.t", "c.s.u")) == R"({"name":"t"})");
  CHECK(replacedBy(dropping("c.s.u")) == R"({"dropped":null})");
}

}  // namespace idemcat::test
