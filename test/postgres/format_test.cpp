#include "store/postgres/format.hpp"

#include <atomic>

#include "postgres/shop.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

std::string dumpOf(const TestStore& store) {
  const Finished dump = run({{"pg_dump", store.location()}});
  REQUIRE(dump.status == 0);
  // Newer releases wrap a dump in a random token.
  const std::size_t start = dump.out.find("SET ");
  return dump.out.substr(start, dump.out.find("\\unrestrict") - start);
}

void checkRefusedUntouched(const TestStore& store, const std::string& cause) {
  const std::string before = dumpOf(store);
  Catalog catalog(store.location(), {.create = true});
  CHECK_FAILS(catalog.write(tableCreation("a.b.c")), storage, cause);
  CHECK_FAILS(catalog.show(Name()), storage, cause);
  CHECK_FAILS(catalog.check(), storage, cause);
  CHECK_FAILS(Catalog(Shop().location()).copyTo(store.location()), storage, cause);
  CHECK(dumpOf(store) == before);
}

TEST_CASE("a foreign schema is refused untouched") {
  const TestStore store(Backend::postgres);
  store.sql("CREATE SCHEMA idemcat; CREATE TABLE idemcat.entities (id int)");
  checkRefusedUntouched(store, "is not an idemcat catalog");
}

TEST_CASE("a newer format is refused untouched") {
  const Shop shop;
  Catalog connected(shop.location());
  connected.write(propertyChange(kOrders, "a"));
  shop.sql("UPDATE format SET version = 99");
  checkRefusedUntouched(shop, "format 99, which is newer");
  CHECK_FAILS(connected.write(propertyChange(kOrders, "b")), storage, "format 99, which is newer");
}

TEST_CASE("an older format is migrated once, however many try") {
  const Shop shop;
  const auto known = store::postgresMigrations();
  std::vector<std::string_view> migrations(known.begin(), known.end());
  migrations.emplace_back(
      "CREATE TABLE idemcat.added (n int); INSERT INTO idemcat.added VALUES (7)");
  store::postgres::Pool pool(shop.location());
  onThreads(4, [&](int) {
    store::postgres::Session session(pool, store::deadlineAfter(std::chrono::seconds{30}));
    store::postgres::settleFormat(session, migrations);
  });
  CHECK(shop.sql("SELECT n FROM added") == std::vector<std::string>{"7"});
  CHECK(shop.sql("SELECT version FROM format").front() == std::to_string(migrations.size()));
}

TEST_CASE("of several first writers, one makes the catalog") {
  const TestStore store(Backend::postgres);
  if (GENERATE(false, true)) {
    store.sql("CREATE SCHEMA idemcat");
  }
  std::atomic<int> made = 0;
  onThreads(6, [&](int index) {
    Catalog(store.location(), {.create = true, .onStoreCreated = [&](const auto&) { ++made; }})
        .write(tableCreation("shop.sales.t" + std::to_string(index)));
  });
  CHECK(made == 1);
  CHECK(store.sql("SELECT id FROM entities WHERE kind = 'table'").size() == 6);
}

TEST_CASE("a database whose encoding lacks some characters gets no catalog") {
  const TestStore store(Backend::postgres);
  store.sql(
      "UPDATE pg_database SET encoding = pg_char_to_encoding('LATIN1')"
      " WHERE datname = current_database()");
  CHECK_FAILS(stockShop(store.location()), storage, "has the encoding LATIN1");
}

TEST_CASE("a sequence that was reset is damage, which check names and a copy leaves behind") {
  const Shop shop;
  const std::string sequence = GENERATE("entity_ids", "request_ids");
  shop.sql("ALTER SEQUENCE " + sequence + " RESTART");
  const std::vector<std::string> faults = faultsAt(shop.location());
  REQUIRE(faults.size() == 1);
  CHECK_THAT(faults[0], Catch::Contains(sequence + " is behind"));

  const Request request = tableCreation("shop.sales.next");
  const TestStore copy(Backend::postgres);
  Catalog catalog(shop.location());
  catalog.copyTo(copy.location());
  CHECK(faultsAt(copy.location()).empty());
  CHECK_NOTHROW(Catalog(copy.location()).write(request));

  CHECK_FAILS(catalog.write(request), damaged, "drew an id that is in use");
  shop.sql(faults[0].substr(faults[0].find("SELECT")));
  CHECK_NOTHROW(catalog.write(request));
  CHECK(faultsAt(shop.location()).empty());
}

TEST_CASE("check finds what a restore by hand has lost") {
  const Shop shop;
  shop.sql("DROP INDEX live_names; SELECT setval('entity_ids', 2)");
  const std::vector<std::string> faults = faultsAt(shop.location());
  REQUIRE(faults.size() == 2);
  CHECK_THAT(faults[0], Catch::Contains("live_names is missing"));
  CHECK_THAT(faults[1], Catch::Contains("entity_ids is behind the id 4"));

  shop.sql("DROP TABLE key_claims CASCADE");
  CHECK_FAILS(Catalog(shop.location()).show(Name()), damaged, "restore the catalog from a backup");
}

}  // namespace
}  // namespace idemcat::test
