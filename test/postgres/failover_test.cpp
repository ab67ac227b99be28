#include <atomic>
#include <future>

#include <fmt/core.h>

#include "postgres/servers.hpp"
#include "postgres/shop.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

std::string urlOfBoth(const PostgresServer& first, const PostgresServer& second) {
  return fmt::format("postgresql://postgres@{},{}/postgres", first.address(), second.address());
}

TEST_CASE("a failover under 16 writers loses no write and doubles none") {
  constexpr int kWriters = 16;
  constexpr int kTables = 4;
  constexpr int kWritesEachSide = 100;
  const auto tableOf = [](int writer) { return fmt::format("shop.sales.t{}", writer % kTables); };

  PostgresServer primary;
  const auto standby = PostgresServer::synchronousStandbyOf(primary);
  const std::string url = urlOfBoth(primary, *standby);
  for (int table = 0; table < kTables; ++table) {
    Catalog(url, {.create = true}).write(tableCreation(tableOf(table)));
  }

  std::atomic<int> acknowledged = 0;
  std::atomic<int> goal = std::numeric_limits<int>::max();
  std::vector<std::vector<std::string>> written(kWriters);
  auto writers = std::async(std::launch::async, onThreads, kWriters, [&](int writer) {
    Catalog catalog(url);
    while (acknowledged < goal) {
      const Key key = Key::random();
      catalog.write(propertyChange(tableOf(writer), key.toString()), {.key = key});
      written[writer].push_back(key.toString());
      ++acknowledged;
    }
  });
  try {
    waitUntil([&] { return acknowledged >= kWritesEachSide; }, "the first writes");
    primary.kill();
    standby->sql("SELECT pg_promote()");
  } catch (const std::exception&) {
    goal = 0;
    throw;
  }
  goal = acknowledged + kWritesEachSide;
  writers.get();

  std::vector<Properties> expected(kTables);
  for (int writer = 0; writer < kWriters; ++writer) {
    for (const std::string& key : written[writer]) {
      expected[writer % kTables][key] = "set";
    }
  }
  for (int table = 0; table < kTables; ++table) {
    const Entity found = Catalog(url).show(Name::parse(tableOf(table)));
    CHECK(found.properties == expected[table]);
    CHECK(toInt(found.version) == 1 + std::ssize(expected[table]));
  }
  CHECK(faultsAt(url).empty());
}

TEST_CASE("a standby serves reads, and writes find the primary") {
  PostgresServer primary;
  stockShop(primary.url());
  const auto standby = PostgresServer::synchronousStandbyOf(primary);
  CHECK(versionAt(standby->url()) == 1);
  CHECK(faultsAt(standby->url()).empty());
  CHECK_FAILS(Catalog(standby->url()).write(propertyChange(kOrders, "a")), storage, "is read-only");

  Catalog byDefault(urlOfBoth(*standby, primary));
  byDefault.write(propertyChange(kOrders, "a"));
  CHECK(byDefault.statistics().retries == 0);

  // This one reaches the standby first, and must not keep that connection.
  Catalog anyHost(urlOfBoth(*standby, primary) + "?target_session_attrs=any");
  anyHost.write(propertyChange(kOrders, "b"));
  anyHost.write(propertyChange(kOrders, "c"));
  CHECK(anyHost.statistics().retries == 1);
  CHECK(versionAt(primary.url()) == 4);

  Catalog noPrimary(urlOfBoth(*standby, *standby) + "?target_session_attrs=any",
                    {.timeout = Duration::zero()});
  CHECK_FAILS(noPrimary.write(propertyChange(kOrders, "d")), storage,
              "target_session_attrs=read-write");
}

}  // namespace
}  // namespace idemcat::test
