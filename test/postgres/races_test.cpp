#include <future>
#include <set>

#include <fmt/core.h>

#include "postgres/duel.hpp"
#include "postgres/shop.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

TEST_CASE("A and B read version 5; A commits 6; B finds no row, retries and commits 7") {
  const Shop shop;
  Catalog a(shop.location());
  for (const char* key : {"2", "3", "4", "5"}) {
    a.write(propertyChange(kOrders, key));
  }

  Stage stage;
  std::vector<std::int64_t> versionsThatBRead;
  stage.afterRead = [&] {
    stage.afterRead = {};
    CHECK(toInt(*a.write(propertyChange(kOrders, "from A")).version) == 6);
  };
  stage.queue = [&](store::Txn& txn, store::Operation operation) {
    if (const auto* update = std::get_if<store::UpdateEntity>(&operation)) {
      versionsThatBRead.push_back(toInt(update->readVersion));
    }
    txn.queue(std::move(operation));
  };
  Catalog b = stagedCatalog(shop.location(), stage);
  CHECK(toInt(*b.write(propertyChange(kOrders, "from B")).version) == 7);

  CHECK(versionsThatBRead == std::vector<std::int64_t>{5, 6});
  CHECK(b.statistics().conflicts == 1);
  const Properties kept = a.show(Name::parse(kOrders)).properties;
  CHECK((kept.contains("from A") && kept.contains("from B")));
}

TEST_CASE("of two requests that race under one key, one applies and the other exits 6") {
  const Shop shop;
  const std::string refunds = "shop.sales.refunds";
  Catalog(shop.location()).write(tableCreation(refunds));
  const Key key = Key::random();

  // The second starts when the first has claimed the key but not committed, so it reads no claim.
  std::future<Finished> second;
  const Stage stage{.commit = [&](store::Txn& txn) {
    txn.flush();
    second = std::async(std::launch::async, [&] {
      return runTool(shop.location(), {"alter", refunds, "--set", "a=b", "--key", key.toString()});
    });
    SqlClient(shop.location()).awaitBlockedSessions(1);
    txn.commit();
  }};
  stagedCatalog(shop.location(), stage).write(propertyChange(kOrders, "a"), {.key = key});

  CHECK(second.get().status == 6);
  CHECK(versionAt(shop.location()) == 2);
  CHECK(versionAt(shop.location(), refunds) == 1);
}

/// Makes what `work` needs in the schema `parent`, and gives the request that does it there.
Request prepareWork(Catalog& catalog, const std::string& work, const Name& parent) {
  const Name table = parent.child("table");
  if (work == "create") {
    return {Create{.name = table, .layout = {{parseColumns("id long")}}}};
  }
  if (work == "move") {
    const Name outside = Name::parse("shop.sales").child(parent.parts()[1]);
    catalog.write(tableCreation(outside.toString()));
    return {Rename{outside, table}};
  }
  catalog.write(tableCreation(table.toString()));
  if (work == "alter") {
    return propertyChange(table.toString(), "a");
  }
  catalog.write({Drop{table}});
  return {Undrop{table}};
}

struct Exploration {
  int orders = 0;
  std::optional<std::string> orphaningOrder{};
  /// Of the drop and of the work below it.
  std::set<std::string> outcomes{};
};

/// Sets the drop of a schema against `work` in it or, for a cascade, in a schema nested in it.
Exploration exploreOrders(const Shop& shop, const std::string& work, bool cascade,
                          bool holdParents) {
  shop.setDefault("deadlock_timeout = '10ms'");
  Catalog catalog(shop.location());
  SqlClient client(shop.location());
  Duel duel(shop.location(), holdParents);
  Exploration found;
  do {
    const Name dropped({"shop", fmt::format("round{}", ++found.orders)});
    const Name parent = cascade ? dropped.child("nested") : dropped;
    catalog.write({Create{.kind = Kind::schema, .name = parent, .parents = true}});
    const Duel::Failures failures =
        duel.run({Request{Drop{dropped, cascade}}, prepareWork(catalog, work, parent)});

    found.outcomes.insert(fmt::format("{}, {}", failures[0] ? toString(*failures[0]) : "dropped",
                                      failures[1] ? toString(*failures[1]) : "done"));
    if (client.run("SELECT count(*) FROM idemcat.entities child"
                   " JOIN idemcat.entities parent ON parent.id = child.parent_id"
                   " WHERE child.deleted_at IS NULL AND parent.deleted_at IS NOT NULL") != "0") {
      found.orphaningOrder = duel.order();
    }
  } while (!found.orphaningOrder && duel.nextOrder());
  return found;
}

TEST_CASE("no order of statements between a drop and work below it leaves an orphan") {
  const std::string work = GENERATE("create", "move", "alter", "undrop");
  const bool cascade = GENERATE(false, true);
  const Shop shop;
  const Exploration found = exploreOrders(shop, work, cascade, true);
  CAPTURE(work, cascade, found.orders, found.orphaningOrder.value_or(""));
  CHECK_FALSE(found.orphaningOrder.has_value());

  // What one after the other would give. A table to alter keeps a plain drop from ever winning.
  std::set<std::string> serial{cascade ? "dropped, done" : "not_empty, done"};
  if (cascade || work != "alter") {
    serial.insert("dropped, not_found");
  }
  CHECK(found.outcomes == serial);
  CHECK(faultsAt(shop.location()).empty());
}

// An undrop is not among these, since it locks the parent as it reads.
TEST_CASE("without the hold on the parent, some order does leave an orphan") {
  const std::string work = GENERATE("create", "move");
  const bool cascade = GENERATE(false, true);
  CAPTURE(work, cascade);
  CHECK(exploreOrders(Shop(), work, cascade, false).orphaningOrder.has_value());
}

}  // namespace
}  // namespace idemcat::test
