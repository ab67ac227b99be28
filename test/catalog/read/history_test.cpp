// Write numbers and reasons, and searching the journal.

#include <fmt/core.h>

#include "catalog/fixture.hpp"
#include "catalog/locations.hpp"
#include "warehouse/location.hpp"

namespace idemcat::test {
namespace {

struct Journaled : Fixture {
  /// "name version" for each entry.
  [[nodiscard]] Texts search(std::string_view name, const HistoryOptions& how) const {
    Texts found;
    catalog.searchHistory(Name::parse(name), how, [&](const HistoryEntry& entry) {
      found.push_back(fmt::format("{} {}", entry.entity.name.toString(), toInt(entry.version)));
      return true;
    });
    return found;
  }
};

}  // namespace

TEST_CASE_METHOD(Journaled,
                 "a write has one number, which its replay gives with the first reason") {
  const std::vector<Step> steps = parsePlan(
      R"({"id":"a","op":"alter","name":"c.s.t","changes":[{"comment":"x"}],"reason":"own"}
         {"id":"nul\u0000","op":"create-schema","name":"c.other"})",
      "default");
  CHECK_FALSE(catalog.apply(steps, {.dryRun = true}).front().write);
  const auto first = catalog.apply(steps, {.reason = "shared"});
  REQUIRE(first[0].write);
  CHECK(first[1].write == first[0].write);
  CHECK(Texts{first[0].reason, first[0].step, first[1].reason} == Texts{"own", "a", "shared"});
  const HistoryEntry recorded = history("c.s.t").back();
  CHECK(recorded.write == first[0].write);
  CHECK(Texts{recorded.reason, recorded.step} == Texts{"own", "a"});
  CHECK(history("c.other").back().reason == "shared");

  std::vector<Step> longer = steps;
  longer[0].reason = "edited";
  longer.push_back({setting("c", "a")});
  const auto second = catalog.apply(longer, {.reason = "later"});
  CHECK(second[0].outcome == Outcome::replayed);
  CHECK(second[0].write == first[0].write);
  CHECK(second[2].write > first[0].write);
  CHECK(Texts{second[0].reason, second[1].reason, second[2].reason} ==
        Texts{"own", "shared", "later"});
}

TEST_CASE_METHOD(Journaled, "a purge frees no number, and a plan's key replays its number") {
  const auto purged = catalog.write(setting("c.s.t", "a")).write;
  catalog.purge(Name(), {.historyAge = 0s});
  const std::vector<Step> steps{{setting("c.s.t", "b")}, {setting("c", "b")}};
  const auto write = catalog.apply(steps, keyed("plan")).back().write;
  CHECK(write > purged);
  CHECK(catalog.apply(steps, keyed("plan")).back().write == write);
  CHECK(store.sql("SELECT DISTINCT write_rows FROM requests") == Texts{"3"});

  std::vector<std::optional<Key>> keys;
  catalog.searchHistory(Name(), {.recursive = true}, [&](const HistoryEntry& entry) {
    keys.push_back(entry.key);
    return true;
  });
  CHECK(keys == std::vector<std::optional<Key>>{Key::fromText("plan"), std::nullopt});
}

TEST_CASE_METHOD(Journaled, "a reason that the journal cannot hold is refused") {
  const Request request = setting("c.s.t", "a");
  for (const std::string& reason :
       {std::string(kMaxReasonBytes + 1, 'x'), std::string("a\0b", 3), std::string("\xff")}) {
    CHECK_FAILS(catalog.write(request, {.reason = reason}), invalid, "the reason");
    CHECK_FAILS(catalog.apply(std::vector{Step{.request = request, .reason = reason}}), invalid,
                "the reason");
  }
  CHECK(catalog.write(request, {.reason = std::string(kMaxReasonBytes, 'x')}).version ==
        Version{2});
}

TEST_CASE_METHOD(Journaled, "a search of the history heeds the subtree, time, actor and limit") {
  advance(1h);
  catalog.write(setting("c.s.t", "a"), {.actor = "ann"});
  advance(2h);
  catalog.write(create(Kind::table, "c.other.u"), {.actor = "bob"});
  advance(-1h);  // The clock steps back.
  catalog.write(cascading("c.s"), {.actor = "ann"});
  catalog.write(create(Kind::schema, "c.s"), {.actor = "bob"});

  CHECK(search("c.s", {.recursive = true}) ==
        Texts{"c.s 1", "c.s.t 1", "c.s.t 2", "c.s 2", "c.s.t 3", "c.s 1"});
  CHECK(search("c.s", {.recursive = true, .id = show("c.s").id}) == Texts{"c.s 1"});
  CHECK(search(".", {.recursive = true, .since = kStart + 3h}) ==
        Texts{"c.other 1", "c.other.u 1"});
  CHECK(search(".", {.recursive = true, .since = kStart + 1h, .until = kStart + 2h}) ==
        Texts{"c.s.t 2", "c.s 2", "c.s.t 3", "c.s 1"});
  CHECK(search(".", {.recursive = true, .since = kStart + 4h}).empty());
  CHECK(search("c", {.recursive = true, .actor = "ann", .limit = 1}) == Texts{"c.s.t 3"});
  CHECK(search("c.other", {.recursive = true, .limit = 9}) == Texts{"c.other 1", "c.other.u 1"});
  CHECK(search("c", {.recursive = true, .limit = 0}).empty());
  CHECK(search("c.s.t", {.until = kStart + 1h, .limit = 1}) == Texts{"c.s.t 2"});
  CHECK(search("c.s.t", {.recursive = true, .actor = "ann"}) == Texts{"c.s.t 2", "c.s.t 3"});
  CHECK_FAILS(search("c.absent", {.recursive = true}), notFound, "");
}

TEST_CASE_METHOD(Journaled, "the newest entries are found across pages") {
  advance(1h);
  catalog.apply(std::vector(1100, Step{setting("c.s.t", "a")}));
  const auto since = GENERATE(as<std::optional<Timestamp>>{}, std::nullopt, kStart + 1h);
  const Texts found = search(".", {.recursive = true, .since = since, .limit = 1050});
  REQUIRE(found.size() == 1050);
  CHECK(Texts{found.front(), found.back()} == Texts{"c.s.t 52", "c.s.t 1101"});
}

TEST_CASE_METHOD(Journaled,
                 "the index of locations follows a table until it is purged, which leaves a mark") {
  const auto indexed = [&] { return store.sql("SELECT location FROM locations ORDER BY 1"); };
  const std::string uuid = "uuid:" + show("c.s.t").table->uuid.toString();
  CHECK(indexed() == Texts{uuid});
  catalog.write(setting("c", "warehouse", store.dir() / "warehouse"));
  for (const char* property : {"a", "b"}) {
    catalog.write(setting("c.s.t", property));
    CHECK(indexed() == Texts{warehouse::comparableLocation(show("c.s.t").table->location), uuid});
  }
  catalog.write(dropping("c.s.t"));
  CHECK(indexed().size() == 2);
  catalog.purge(Name(), {.droppedAge = 0s});
  CHECK(indexed().empty());

  const TestStore copy;
  catalog.copyTo(copy.location());
  CHECK(copy.sql("SELECT time FROM purge_marks") == Texts{std::to_string(toEpochMs(kStart))});
}

TEST_CASE("one place has one spelling in the index of locations", "[sqlite]") {
  for (const char* local :
       {"/w/t", "file:/w/t/", "file:///w//x/../t/.", "file://localhost/w/t//"}) {
    CHECK(warehouse::comparableLocation(local) == "/w/t");
  }
  CHECK(warehouse::comparableLocation("s3://bucket/a//../t/") == "s3://bucket/a//../t");
}

TEST_CASE("a time may be a date or an age", "[sqlite]") {
  const Clock now = [] { return kStart + 26h; };
  for (const char* text : {"2026-01-01", "26h", "1d2h", "PT26H", "2026-01-01T01:00:00+01:00"}) {
    CHECK(parseTime(text, now) == kStart);
  }
  CHECK(parseTime("0", nullptr) == fromEpochMs(0));
  CHECK(formatTimestamp(parseTime("forever", now)) == "0000-01-01T00:00:00.000Z");
  for (const char* text :
       {"", "2026-02-30", "2026-01-01T00:00:00", "2026-01", "-2h", "yesterday"}) {
    CHECK_FAILS(parseTime(text, now), invalid, "not a time");
  }
}

}  // namespace idemcat::test
