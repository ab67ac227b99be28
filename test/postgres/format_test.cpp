#include "store/postgres/format.hpp"

#include <atomic>

#include <fmt/core.h>

#include "postgres/shop.hpp"
#include "support/errors.hpp"
#include "support/postgres_proxy.hpp"
#include "support/stored_formats.hpp"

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

TEST_CASE("a writer replaces older functions, and leaves newer ones") {
  const Shop shop;
  const int revision = store::postgres::kFunctionsRevision + GENERATE(-1, 1);
  shop.sql("UPDATE format SET functions = " + std::to_string(revision));
  Catalog catalog(shop.location(),
                  {.onStoreUpgraded = [](const auto&) { FAIL_CHECK("the format is the same"); }});
  const auto stored = [&] { return std::stoi(shop.sql("SELECT functions FROM format").front()); };
  CHECK(catalog.check().faults == 0);
  CHECK(stored() == revision);
  catalog.write(propertyChange(kOrders, "a"));
  CHECK(stored() == std::max(revision, store::postgres::kFunctionsRevision));
}

TEST_CASE("only the owner upgrades, and other roles keep their rights") {
  const TestStore store(Backend::postgres);
  loadFormat(store, 1);
  const std::string role = "writer" + Uuid::random().toString().substr(0, 8);
  store.sql(
      fmt::format("CREATE ROLE {0} LOGIN; GRANT USAGE ON SCHEMA idemcat TO {0};"
                  "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA idemcat TO {0};"
                  "GRANT USAGE ON ALL SEQUENCES IN SCHEMA idemcat TO {0}",
                  role));
  Catalog writer(store.location() + "?user=" + role);
  CHECK_FAILS(writer.write(tableCreation("shop.sales.next")), storage, "run `idemcat purge` once");
  CHECK(formatOf(store) == 1);
  Catalog(store.location()).purge(Name());
  CHECK(writer.write(tableCreation("shop.sales.next")).write);
}

TEST_CASE("what release 1 sends on a connection that it has checked fails after an upgrade") {
  const TestStore store(Backend::postgres);
  loadFormat(store, 1);
  const std::string statement =
      GENERATE("SELECT (origin).* FROM idemcat.read('{}', '{}', '{}', '{}', '{}', 0)",
               "SELECT (origin).* FROM idemcat.scan_journal(0, 0, 0, 9, 9, 9)",
               "SELECT idemcat.prepare_to_write(1, 1000)");
  CHECK_NOTHROW(store.sql(statement));
  Catalog(store.location()).purge(Name());
  CHECK_THROWS_WITH(store.sql(statement),
                    Catch::Contains("does not exist") || Catch::Contains("missing FROM"));
}

TEST_CASE("an upgrade whose commit is cut leaves no doubt about the write") {
  const TestStore store(Backend::postgres);
  loadFormat(store, 1);
  PostgresProxy proxy(store.location());
  const Cut cut = GENERATE(Cut::beforeCommit, Cut::duringCommit, Cut::afterCommit);
  CAPTURE(cut);
  proxy.cutNextCommit(cut);
  // Without a key, it would not be run again if the commit in doubt were its own.
  CHECK(Catalog(proxy.url()).write(propertyChange(kOrders, "a")).version == Version{3});
  CHECK(proxy.cuts() == 1);
  CHECK(formatOf(store) == 2);
  CHECK(faultsAt(store.location()).empty());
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
