// Roles, defaults and publications that an administrator may have set up.

#include <fmt/core.h>

#include "postgres/servers.hpp"
#include "postgres/shop.hpp"
#include "support/errors.hpp"
#include "support/stored_formats.hpp"

namespace idemcat::test {
namespace {

void checkEveryRead(const std::string& url) {
  const TempDir dir;
  const std::vector<std::vector<std::string>> reads{
      {"show", kOrders},
      {"list", "-r"},
      {"list", "--dropped"},
      {"history", kOrders},
      {"inspect-keys"},
      {"inspect-keys", "--summary"},
      {"check"},
      {"check", "--repair", "--dry-run"},
      {"purge", "--dropped", "0s", "--history", "0s", "--dry-run"},
      {"alter", kOrders, "--set", "a=b", "--dry-run"},
      {"create-schema", "shop.new", "--dry-run"},
      {"drop", "shop", "--cascade", "--dry-run"},
      {"copy", dir / "copy.db"}};
  for (const auto& arguments : reads) {
    const Finished read = runTool(url, arguments);
    CAPTURE(arguments, read.err);
    CHECK(read.status == 0);
  }
  Catalog(dir / "copy.db").write(tableCreation("shop.sales.next"));
  CHECK(faultsAt(dir / "copy.db").empty());
}

void publishEverything(const TestStore& store) {
  store.sql("CREATE PUBLICATION everything FOR ALL TABLES");
}

}  // namespace

TEST_CASE("a role that may only select from the tables can run every read") {
  const TestStore shop(Backend::postgres);
  GENERATE(false, true) ? loadFormat(shop, 1) : stockShop(shop.location());
  const std::string role = "reader" + Uuid::random().toString().substr(0, 8);
  shop.sql(
      fmt::format("CREATE ROLE {0} LOGIN; GRANT USAGE ON SCHEMA idemcat TO {0};"
                  "GRANT SELECT ON ALL TABLES IN SCHEMA idemcat TO {0};"
                  "ALTER ROLE {0} SET default_transaction_read_only = on",
                  role));
  checkEveryRead(shop.location() + "?user=" + role);
}

TEST_CASE("a standby serves every read, whatever isolation is the default") {
  PostgresServer primary;
  stockShop(primary.url());
  primary.sql("CREATE DATABASE empty");
  const auto standby = PostgresServer::synchronousStandbyOf(primary);
  for (const char* level : {"serializable", "repeatable%5C%20read"}) {
    const std::string defaults =
        fmt::format("?options=-cdefault_transaction_isolation%3D{}", level);
    checkEveryRead(standby->url() + defaults);
    CHECK_FAILS(Catalog(standby->url() + defaults).write(propertyChange(kOrders, "a")), storage,
                "is read-only");
    CHECK_THROWS_AS(Catalog(standby->url() + defaults + "&dbname=empty").show(Name()),
                    StoreMissing);
  }
}

TEST_CASE("a catalog is made, written and purged under a publication of all tables") {
  const TestStore store(Backend::postgres);
  publishEverything(store);
  stockShop(store.location());
  Catalog(store.location()).write(propertyChange(kOrders, "a"), {.key = Key::random()});
  Catalog(store.location()).write(tableCreation("shop.sales.gone"));
  CHECK(runTool(store.location(), {"drop", "shop.sales.gone"}).status == 0);
  CHECK(
      runTool(store.location(), {"purge", "--dropped", "0s", "--history", "0s", "--yes"}).status ==
      0);
  CHECK(store.sql("SELECT id FROM entities WHERE name = 'gone'").empty());
  CHECK(faultsAt(store.location()).empty());
  CHECK(store
            .sql("SELECT relname FROM pg_class c WHERE relnamespace = 'idemcat'::regnamespace"
                 " AND relkind = 'r' AND relreplident <> 'f' AND NOT EXISTS"
                 " (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)")
            .empty());

  const TestStore copy(Backend::postgres);
  publishEverything(copy);
  Catalog(store.location()).copyTo(copy.location());
  CHECK(versionAt(copy.location()) == 2);
}

TEST_CASE("a catalog from before the publication migrates under it") {
  const TestStore store(Backend::postgres);
  loadFormat(store, 1);
  publishEverything(store);
  Catalog(store.location()).write(propertyChange(kOrders, "a"));
  CHECK(formatOf(store) == 2);
}

}  // namespace idemcat::test
