#include <fmt/core.h>

#include "postgres/shop.hpp"
#include "support/errors.hpp"

namespace idemcat::test {
namespace {

/// Every row, through SQL that both stores understand.
std::vector<std::string> rowsOf(const TestStore& store) {
  std::vector<std::string> rows;
  for (const char* query :
       {"SELECT id || '|' || parent_id || kind || name || current_version || '|' ||"
        " coalesce(deleted_at, -1) || '|' || coalesce(dropped_by, -1) || '|' || purged_through ||"
        " definition || properties || internal_properties || extension FROM entities",
        "SELECT id || '|' || time || actor || metalake || request || targets || carrier_id || '|' "
        "||"
        " version || coalesce(key, '-') || coalesce(expiry, -1) FROM requests",
        "SELECT entity_id || '|' || version || '|' || request_id || differences FROM versions",
        "SELECT key || entity_id || '|' || coalesce(request_id, -1) || '|' || expiry"
        " FROM key_claims"}) {
    std::ranges::move(store.sql(query), std::back_inserter(rows));
  }
  std::ranges::sort(rows);
  return rows;
}

TEST_CASE("a catalog copied from SQLite to PostgreSQL and back is the same, row for row") {
  const TestStore original(Backend::sqlite);
  Catalog source(original.location(), {.create = true});
  constexpr int kTables = 1200;
  std::vector<Step> steps;
  steps.reserve(kTables);
  for (int index = 0; index < kTables; ++index) {
    steps.push_back({tableCreation(fmt::format("shop.s{}.t{}", index % 3, index)), Key::random()});
  }
  source.apply(steps);
  source.write(tableCreation(R"(shop."größe {NULL}"."a\b,'c'")"));
  // More than a page, a round trip and the sockets' buffers hold.
  const std::string large = std::string(1, '\0') + std::string(std::size_t{6} << 20U, 'x');
  source.write({Alter{Name::parse("shop.s0.t0"), {SetProperty{"large", large}}}});
  source.write({Drop{.name = Name::parse("shop.s1"), .cascade = true}});

  const TestStore there(Backend::postgres);
  const TestStore back(Backend::sqlite);
  CHECK(runTool(original.location(), {"copy", there.location()}).status == 0);
  CHECK(runTool(there.location(), {"copy", back.location()}).status == 0);
  const std::vector<std::string> rows = rowsOf(original);
  // In parentheses, so that a failure does not print megabytes.
  CHECK((rowsOf(there) == rows));
  CHECK((rowsOf(back) == rows));
  CHECK_FAILS(source.copyTo(there.location()), alreadyExists, there.location());

  const EntityId next = source.write(tableCreation("shop.s0.next")).entity->id;
  for (const TestStore* store : {&there, &back}) {
    Catalog copy(store->location());
    CHECK(toString(copy.write(steps[1].request, {.key = steps[1].key}).outcome) == "replayed");
    CHECK(copy.write(tableCreation("shop.s0.next")).entity->id == next);
  }
}

}  // namespace
}  // namespace idemcat::test
