// A store in format 1: read as it stands, and upgraded by the first write.

#include <algorithm>
#include <thread>

#include "catalog/fixture.hpp"
#include "store/migrations.hpp"
#include "support/staged_store.hpp"
#include "support/stored_formats.hpp"

namespace idemcat::test {
namespace {

struct OldStore {
  OldStore() { loadFormat(store, 1); }

  CatalogOptions noting() {
    return {.onStoreUpgraded = [this](const std::string&) { ++upgrades; }};
  }
  /// Every row that format 1 has.
  [[nodiscard]] std::vector<Texts> contents() const {
    return {store.sql("SELECT id || ' ' || parent_id || name || current_version || definition ||"
                      " properties || internal_properties || extension FROM entities ORDER BY id"),
            store.sql("SELECT id || ' ' || time || actor || request || targets FROM requests"
                      " ORDER BY id"),
            store.sql("SELECT entity_id || ' ' || version || ' ' || request_id || differences"
                      " FROM versions ORDER BY entity_id, version, request_id"),
            store.sql("SELECT key || entity_id || ' ' || expiry FROM key_claims ORDER BY key")};
  }

  TestStore store;
  std::atomic<int> upgrades = 0;
  Catalog catalog{store.location(), noting()};
};

Texts locationsIn(const TestStore& store) {
  return store.sql(
      "SELECT entity_id || ' ' || location FROM locations ORDER BY entity_id, location");
}

std::vector<HistoryEntry> allHistory(const Catalog& catalog, HistoryOptions options = {}) {
  std::vector<HistoryEntry> entries;
  options.recursive = true;
  catalog.searchHistory(Name(), options, [&](const HistoryEntry& entry) {
    entries.push_back(entry);
    return true;
  });
  return entries;
}

}  // namespace

TEST_CASE("each store has a migration for every format", "[sqlite]") {
  CHECK(std::ssize(store::sqliteMigrations()) == store::kCurrentFormat);
  CHECK(std::ssize(store::postgresMigrations()) == store::kCurrentFormat);
}

TEST_CASE_METHOD(OldStore, "what writes nothing leaves a store in format 1") {
  const auto before = contents();
  CHECK(catalog.check().faults == 0);
  CHECK(catalog.write(setting("shop", "a"), {.dryRun = true}).outcome == Outcome::applied);
  CHECK_FAILS(catalog.write(setting("shop.absent", "a")), notFound, "");
  catalog.purge(Name(), {.droppedAge = 0s, .historyAge = 0s, .dryRun = true});
  const WriteResult replay = catalog.write(cascading("shop.old"), keyed("8"));
  CHECK(replay.outcome == Outcome::replayed);
  CHECK_FALSE(replay.write);

  const std::vector<HistoryEntry> entries = allHistory(catalog, {.since = fromEpochMs(0)});
  CHECK(entries.size() > 10);
  CHECK(std::ranges::none_of(entries, [](const auto& entry) { return entry.write.has_value(); }));
  CHECK(allHistory(catalog, {.limit = 2}).back().request == entries.back().request);
  {
    const auto opened = store::openStore(store.location());
    const auto txn = opened->begin(GENERATE(store::Mode::read, store::Mode::snapshot),
                                   store::deadlineAfter(1min));
    CHECK(txn->scan(store::WriteScan{WriteNumber{1}}).rows.empty());
    CHECK(txn->scan(store::PurgeMarkScan{}).rows.empty());
    CHECK(txn->scan(store::StepScan{"prod"}).rows.empty());
    CHECK(txn->scan(store::LocationScan{.startingWith = {""}}).rows.empty());
  }
  CHECK(formatOf(store) == 1);
  CHECK(upgrades == 0);
  CHECK(contents() == before);
}

TEST_CASE_METHOD(
    OldStore, "an upgrade keeps every row, damaged or not, and indexes locations as a copy does") {
  std::string longFolder = "/";
  for (int i = 0; i < 200; ++i) {
    longFolder += Uuid::random().toString();
  }
  store.sql(
      "UPDATE entities SET definition = '{oops', internal_properties = '?' WHERE name = 'carts'");
  store.sql("UPDATE entities SET definition = '{\"location\":\"" + longFolder +
            "//\",' || substr(definition, 2) WHERE name = 'orders'");
  const auto before = contents();
  const std::size_t faults = catalog.check().faults;
  const TestStore copyOfOld;
  catalog.copyTo(copyOfOld.location());

  catalog.purge(Name());
  CHECK(formatOf(store) == 2);
  CHECK(upgrades == 1);
  CHECK(contents() == before);
  CHECK(catalog.check().faults == faults);
  CHECK(store.sql("SELECT id FROM requests WHERE write_id IS NOT NULL").empty());

  const Entity orders = catalog.show(Name::parse("shop.sales.orders"));
  const std::string id = std::to_string(toInt(orders.id));
  CHECK_THAT(
      locationsIn(store),
      Catch::Contains(Texts{id + " " + longFolder, id + " uuid:" + orders.table->uuid.toString()}));
  CHECK(locationsIn(store).size() == 4);
  const TestStore copyOfNew;
  catalog.copyTo(copyOfNew.location());
  CHECK(locationsIn(copyOfOld) == locationsIn(store));
  CHECK(locationsIn(copyOfNew) == locationsIn(store));
}

TEST_CASE_METHOD(OldStore, "an upgrade that fails leaves format 1 whole") {
  store.sql("CREATE TABLE locations (in_the_way int)");
  CHECK_THROWS_AS(catalog.write(setting("shop", "a")), Error);
  CHECK(formatOf(store) == 1);
  CHECK(catalog.show(Name::parse("shop")).version == Version{1});
  store.sql("DROP TABLE locations");
  CHECK(catalog.write(setting("shop", "a")).version == Version{2});
  CHECK(upgrades == 1);
}

TEST_CASE_METHOD(OldStore, "of racing writers one upgrades, and readers go on", "[threads]") {
  constexpr int kWriters = 4;
  std::atomic<int> done = 0;
  std::atomic<int> failures = 0;
  std::vector<std::jthread> writers;
  writers.reserve(kWriters);
  for (int i = 0; i < kWriters; ++i) {
    writers.emplace_back([&, i] {
      try {
        Catalog(store.location(), noting()).write(setting("shop", std::to_string(i)));
      } catch (const Error&) {
        ++failures;
      }
      ++done;
    });
  }
  while (done < kWriters) {
    CHECK_NOTHROW(allHistory(catalog));
    CHECK(catalog.check().faults == 0);
  }
  CHECK(failures == 0);
  CHECK(upgrades == 1);
  CHECK(catalog.show(Name::parse("shop")).version == Version{1 + kWriters});
  CHECK(allHistory(catalog).back().write);
}

TEST_CASE_METHOD(OldStore,
                 "a write that read format 1 starts again if another upgrades meanwhile") {
  Stage stage;
  int attempts = 0;
  stage.onBegin = [&](store::Mode) { ++attempts; };
  stage.afterRead = [&] {
    stage.afterRead = nullptr;
    catalog.purge(Name());
  };
  CHECK(stagedCatalog(store.location(), stage, noting()).write(setting("shop", "a")).write);
  CHECK(attempts == 2);
  CHECK(upgrades == 1);
}

}  // namespace idemcat::test
