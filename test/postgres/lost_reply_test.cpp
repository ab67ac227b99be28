#include <fmt/core.h>

#include "postgres/servers.hpp"
#include "postgres/shop.hpp"
#include "support/errors.hpp"
#include "support/postgres_proxy.hpp"

namespace idemcat::test {
namespace {

TEST_CASE("an uncontended alter is two round trips, on a new connection or a warm one") {
  const Shop shop;
  const PostgresProxy proxy(shop.location());
  const bool keyed = GENERATE(false, true);
  Catalog catalog(proxy.url());
  for (std::size_t writes = 1; writes <= 3; ++writes) {
    catalog.write(propertyChange(kOrders, std::to_string(writes)),
                  {.key = keyed ? std::optional(Key::random()) : std::nullopt});
    CHECK(proxy.roundTrips() == 2 * writes);
  }
}

TEST_CASE("a large plan takes few round trips") {
  const Shop shop;
  const PostgresProxy proxy(shop.location());
  constexpr int kTables = 2000;
  std::vector<Step> steps;
  steps.reserve(kTables);
  for (int index = 0; index < kTables; ++index) {
    steps.push_back({tableCreation(fmt::format("shop.s{}.t{}", index % 50, index)), Key::random()});
  }
  Catalog(proxy.url()).apply(steps);
  CHECK(proxy.roundTrips() < 20);
  CHECK(shop.sql("SELECT count(*) FROM key_claims").front() == std::to_string(kTables));
}

TEST_CASE("a keyed write applies exactly once wherever its commit is cut") {
  const Shop shop;
  PostgresProxy proxy(shop.location());
  const std::vector<std::vector<std::string>> writes{
      {"create-table", "shop.sales.new", "--column", "id long"},
      {"alter", "shop.sales.new", "--add-column", "note string"},
      {"rename", "shop.sales.new", "shop.sales.newer"},
      {"drop", "shop.sales.newer"}};
  std::size_t done = 0;
  for (const Cut cut : {Cut::beforeCommit, Cut::duringCommit, Cut::afterCommit}) {
    for (std::vector<std::string> arguments : writes) {
      proxy.cutNextCommit(cut);
      arguments.insert(arguments.end(), {"--key", Key::random().toString()});
      const Finished write = runTool(proxy.url(), arguments);
      CAPTURE(cut, arguments, write.err);
      CHECK(write.status == 0);
      CHECK(proxy.cuts() == ++done);
      CHECK(shop.sql("SELECT id FROM requests WHERE key IS NOT NULL").size() == done);
    }
  }
  CHECK(shop.sql("SELECT current_version FROM entities WHERE name = 'newer'") ==
        std::vector<std::string>(3, "4"));
  CHECK(faultsAt(shop.location()).empty());
}

TEST_CASE("an unkeyed write whose commit is cut exits 8, and is not run again") {
  const Shop shop;
  PostgresProxy proxy(shop.location());
  const Cut cut = GENERATE(Cut::beforeCommit, Cut::duringCommit, Cut::afterCommit);
  CAPTURE(cut);
  proxy.cutNextCommit(cut);
  const Finished write = runTool(proxy.url(), {"alter", kOrders, "--set", "a=b", "--json"});
  CHECK(write.status == 8);
  CHECK_THAT(write.out, Catch::Contains("outcome_unknown") && Catch::Contains("still be pending"));
  CHECK(proxy.roundTrips() == 2);
  waitUntil([&] { return versionAt(shop.location()) == (cut == Cut::beforeCommit ? 1 : 2); },
            "the commit to run");
}

TEST_CASE("a copy whose commit is cut exits 8, and says how to find out") {
  const Shop shop;
  const TestStore destination(Backend::postgres);
  PostgresProxy proxy(destination.location());
  proxy.cutNextCommit(Cut::afterCommit);
  const Finished copy = runTool(shop.location(), {"copy", proxy.url()});
  CHECK(copy.status == 8);
  CHECK_THAT(copy.err, Catch::Contains("run `check` on it"));
  CHECK(faultsAt(destination.location()).empty());
}

TEST_CASE("a keyed write that cannot reconnect in time is in doubt, and a later run settles it") {
  const Shop shop;
  PostgresProxy proxy(shop.location());
  Catalog catalog(proxy.url(), {.timeout = std::chrono::milliseconds{300}});
  static_cast<void>(catalog.show(Name()));
  proxy.refuseNewClients();
  proxy.cutNextCommit(Cut::afterCommit);

  const Request request = propertyChange(kOrders, "a");
  const WriteOptions options{.key = Key::random()};
  CHECK_FAILS(catalog.write(request, options), outcomeUnknown, "same key");
  CHECK(toString(Catalog(shop.location()).write(request, options).outcome) == "replayed");
  CHECK(versionAt(shop.location()) == 2);
}

}  // namespace
}  // namespace idemcat::test
