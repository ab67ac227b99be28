// What PostgreSQL does that a first attempt at this store would get wrong.

#include <future>

#include <fmt/core.h>

#include "postgres/servers.hpp"
#include "postgres/shop.hpp"
#include "store/store.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

using namespace std::chrono_literals;
using store::Mode;

const store::Path kSalesPath{"default", "shop", "sales"};
const store::Path kOrdersPath{"default", "shop", "sales", "orders"};

/// The store below a Shop's catalog.
class RawShop : public Shop {
 public:
  std::unique_ptr<store::Txn> begin(Mode mode, Duration timeout = 30s) {
    return store_->begin(mode, store::deadlineAfter(timeout));
  }

  store::EntityRow rowAt(const store::Path& path) {
    return rowNamed(begin(Mode::read)->read({.paths = {path}}), path.back());
  }

  static store::EntityRow rowNamed(const store::Snapshot& snapshot, const std::string& name) {
    const auto row = std::ranges::find(snapshot.entities, name, &store::EntityRow::name);
    REQUIRE(row != snapshot.entities.end());
    return *row;
  }

  /// A transaction that has carried out `operation` and stays open.
  std::unique_ptr<store::Txn> having(const store::Operation& operation, Duration timeout = 30s) {
    auto txn = begin(Mode::optimistic, timeout);
    txn->queue(operation);
    txn->flush();
    return txn;
  }

 private:
  std::unique_ptr<store::Store> store_ = store::openStore(location());
};

store::UpdateEntity nextVersionOf(store::EntityRow row) {
  const Version read = row.version;
  row.version = Version{toInt(read) + 1};
  return {std::move(row), read};
}

store::ClaimKey claimFor(EntityId entity, const Key& key) {
  return {{.key = key, .entity = entity, .expiry = kEndOfTime}};
}

TEST_CASE("an update that matches no row takes the rest of its pipeline with it") {
  RawShop shop;
  const store::EntityRow stale = shop.rowAt(kOrdersPath);
  shop.having(nextVersionOf(stale))->commit();

  const auto txn = shop.begin(Mode::optimistic);
  txn->queue(claimFor(stale.id, Key::random()));
  txn->queue(nextVersionOf(stale));
  txn->queue(claimFor(stale.id, Key::random()));
  CHECK_THROWS_AS(txn->commit(), OptimisticLockConflict);
  CHECK(shop.sql("SELECT key FROM key_claims").empty());
}

TEST_CASE("a locking read that waited sees all that the lock's holder wrote") {
  RawShop shop;
  // Under this default, no later statement would see it.
  shop.setDefault("default_transaction_isolation = 'repeatable read'");
  const Key key = Key::random();
  const store::EntityRow orders = shop.rowAt(kOrdersPath);
  const auto holder = shop.having(nextVersionOf(orders));
  holder->queue(claimFor(orders.id, key));

  auto waiter = std::async(std::launch::async, [&] {
    return shop.begin(Mode::locking)->read({.paths = {kOrdersPath}, .keys = {key}});
  });
  SqlClient(shop.location()).awaitBlockedSessions(1);
  holder->commit();

  const store::Snapshot seen = waiter.get();
  CHECK(toInt(RawShop::rowNamed(seen, "orders").version) == 2);
  CHECK(seen.keys.size() == 1);
}

TEST_CASE("a locking read locks what its name means after the wait") {
  RawShop shop;
  store::UpdateEntity drop = nextVersionOf(shop.rowAt(kOrdersPath));
  store::EntityRow namesake = drop.row;
  drop.row.deletedAt = systemNow();
  const auto holder = shop.having(drop);
  namesake.id = holder->allocateEntityIds(1).front();
  holder->queue(store::InsertEntity{namesake});

  const auto reader = shop.begin(Mode::locking);
  auto waiter = std::async(std::launch::async, [&] { reader->read({.paths = {kOrdersPath}}); });
  SqlClient(shop.location()).awaitBlockedSessions(1);
  holder->commit();
  waiter.get();

  CHECK_FAILS(shop.having(nextVersionOf(namesake), 20ms), busy, "lock timeout");
}

TEST_CASE("holders of a parent share it, but do not overtake an update that waits") {
  RawShop shop;
  const store::EntityRow sales = shop.rowAt(kSalesPath);
  auto first = shop.having(store::HoldParent{sales.id});
  auto second = shop.having(store::HoldParent{sales.id});

  auto update =
      std::async(std::launch::async, [&] { shop.having(nextVersionOf(sales))->commit(); });
  SqlClient(shop.location()).awaitBlockedSessions(1);
  CHECK_FAILS(shop.having(store::HoldParent{sales.id}, 20ms), busy, "lock timeout");

  first.reset();
  second.reset();
  update.get();
  CHECK(versionAt(shop.location(), "shop.sales") == 2);
}

TEST_CASE("a transaction over many parents holds few advisory locks") {
  RawShop shop;
  store::EntityRow schema = shop.rowAt(kSalesPath);
  const auto txn = shop.begin(Mode::locking);
  for (const EntityId id : txn->allocateEntityIds(2000)) {
    schema.id = id;
    schema.name = fmt::format("schema{}", toInt(id));
    txn->queue(store::InsertEntity{schema});
    txn->queue(nextVersionOf(schema));
  }
  txn->flush();
  CHECK(shop.sql("SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database"
                 " WHERE locktype = 'advisory' AND datname = current_database()")
            .front() == "64");
}

TEST_CASE("a deadlock is a lost race") {
  RawShop shop;
  shop.setDefault("deadlock_timeout = '10ms'");
  const std::array updates{nextVersionOf(shop.rowAt(kSalesPath)),
                           nextVersionOf(shop.rowAt(kOrdersPath))};
  std::array txns{shop.having(updates[0]), shop.having(updates[1])};
  std::atomic<int> lost = 0;
  onThreads(2, [&](int index) {
    try {
      txns[index]->queue(updates[1 - index]);
      txns[index]->commit();
    } catch (const OptimisticLockConflict&) {
      ++lost;
    }
  });
  CHECK(lost == 1);
  CHECK(versionAt(shop.location()) == 2);
}

TEST_CASE("a write that waits for a lock until its timeout is busy, not in doubt") {
  RawShop shop;
  const auto holder = shop.having(nextVersionOf(shop.rowAt(kOrdersPath)));
  CHECK_FAILS(Catalog(shop.location(), {.timeout = 50ms}).write(propertyChange(kOrders, "a")), busy,
              "lock timeout");
}

TEST_CASE("a read that times out behind a table lock leaves nothing waiting on the server") {
  const Shop shop;
  Catalog warm(shop.location(), {.timeout = 500ms});
  static_cast<void>(warm.show(Name()));
  SqlClient holder(shop.location());
  holder.run("BEGIN");
  holder.run("LOCK TABLE idemcat.entities");

  CHECK_FAILS(warm.show(Name()), busy, "lock timeout");
  Catalog cold(shop.location(), {.timeout = 50ms});
  CHECK_FAILS(cold.show(Name()), busy, "lock timeout");
  CHECK_FAILS(cold.write(propertyChange(kOrders, "a")), busy, "lock timeout");
  CHECK_FAILS(cold.check(), busy, "lock timeout");
  CHECK(holder.blockedSessions() == 0);
}

TEST_CASE("the server's statement_timeout is not mistaken for ours") {
  RawShop shop;
  const auto holder = shop.having(nextVersionOf(shop.rowAt(kOrdersPath)));
  shop.setDefault("statement_timeout = '100ms'");
  CHECK_FAILS(Catalog(shop.location()).write(propertyChange(kOrders, "a")), busy,
              "raise the role's statement_timeout");
}

TEST_CASE("a commit whose wait for the standby is cancelled is in doubt, and so is its replay") {
  PostgresServer server;
  stockShop(server.url());
  // With these, a write would neither wait nor hear that it had stopped waiting.
  server.sql("ALTER ROLE postgres SET synchronous_commit = off");
  server.sql("ALTER ROLE postgres SET client_min_messages = error");
  server.setStandbyNames("*");
  const Request request = propertyChange(kOrders, "a");

  SECTION("without a key") {
    auto write = std::async(std::launch::async, [&] { Catalog(server.url()).write(request); });
    waitUntil(
        [&] {
          return server.sql(
                     "SELECT pg_cancel_backend(pid) FROM pg_stat_activity"
                     " WHERE wait_event = 'SyncRep' AND query = 'COMMIT'") == "t";
        },
        "a commit that waits");
    CHECK_FAILS(write.get(), outcomeUnknown, "synchronous standby was cancelled");
  }
  SECTION("with a key") {
    const WriteOptions options{.key = Key::random()};
    auto write = std::async(std::launch::async,
                            [&] { return Catalog(server.url()).write(request, options); });
    const std::string waiting =
        " FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query = 'COMMIT'";
    std::string first;
    waitUntil([&] { return !(first = server.sql("SELECT pid" + waiting)).empty(); }, "the commit");
    server.sql("SELECT pg_cancel_backend(" + first + ")");
    // The retry finds its key, yet may not report success while no standby has it.
    waitUntil([&] { return !server.sql("SELECT pid" + waiting + " AND pid <> " + first).empty(); },
              "the replay's commit");
    server.setStandbyNames("");
    CHECK(toString(write.get().outcome) == "replayed");
  }
  CHECK(versionAt(server.url()) == 2);
}

}  // namespace
}  // namespace idemcat::test
