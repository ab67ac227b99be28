#include "catalog/fixture.hpp"
#include "catalog/write/workspace.hpp"
#include "catalog/write/write.hpp"

namespace idemcat::test {
namespace {

/// Its write gives the property `seen` to each table of c.s that lacks it.
struct Derived : Fixture {
  idemcat::catalog::Derivation::Result stepsFrom(idemcat::catalog::Workspace& workspace) {
    ++derivations;
    std::vector<Step> steps;
    for (auto* table : workspace.liveChildren(workspace.require({"default", "c", "s"}))) {
      if (!workspace.properties(*table).contains("seen")) {
        steps.push_back({setting(table->ref().name.toString(), "seen")});
      }
    }
    if (std::exchange(losesRace, false)) {
      throw OptimisticLockConflict("overtaken");
    }
    return {steps};
  }

  idemcat::catalog::WriteReport markTables(const WriteOptions& how = {},
                                           std::string request = "{}") {
    return writeDerived(engine, {std::move(request), std::bind_front(&Derived::stepsFrom, this)},
                        how);
  }

  idemcat::catalog::Engine engine{idemcat::store::openStore(store.location()), options()};
  int derivations = 0;
  bool losesRace = false;
};

}  // namespace

TEST_CASE_METHOD(Derived, "a derived write replays its first results, and works nothing out") {
  catalog.write(create(Kind::table, "c.s.u"));
  const auto first = markTables(keyed("k"));
  catalog.write(create(Kind::table, "c.s.v"));
  const auto again = markTables(keyed("k"));

  CHECK((!first.replayed && again.replayed));
  CHECK(derivations == 1);
  REQUIRE(again.results.size() == 2);
  for (std::size_t i = 0; i < 2; ++i) {
    CHECK(again.results[i].outcome == Outcome::replayed);
    CHECK(again.results[i].request == first.results.at(i).request);
    CHECK(again.results[i].version == first.results.at(i).version);
    CHECK(again.results[i].differences == first.results.at(i).differences);
  }
  CHECK(versionOf("c.s.v") == 1);
  CHECK_FAILS(markTables(keyed("k"), "[]"), keyReused, "different request");
  CHECK(faults().empty());
}

TEST_CASE_METHOD(Derived, "a derived write with no steps writes only its key") {
  markTables();
  CHECK(markTables().results.empty());
  CHECK(versionOf(".") == 1);

  CHECK_FALSE(markTables(keyed("k")).replayed);
  CHECK(versionOf(".") == 2);
  catalog.write(create(Kind::table, "c.s.u"));
  const auto again = markTables(keyed("k"));
  CHECK(again.replayed);
  CHECK(again.results.empty());
  CHECK(versionOf("c.s.u") == 1);
}

TEST_CASE_METHOD(Derived, "each attempt of a derived write works its steps out afresh") {
  losesRace = true;
  CHECK(markTables({.key = Key::fromText("k"), .dryRun = true}).results.size() == 1);
  CHECK(derivations == 2);
  CHECK(versionOf("c.s.t") == 1);
  CHECK_FALSE(markTables(keyed("k")).replayed);
}

}  // namespace idemcat::test
