#include <algorithm>
#include <utility>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "faults/every_point.hpp"
#include "support/test_store.hpp"

namespace idemcat::test {
namespace {

using namespace std::chrono_literals;

/// A small catalog whose clock stands still. Its keys expired long ago, but for the one on `items`.
class SeededStore {
 public:
  SeededStore() {
    for (
        const char* request : {
            R"({"op":"create-table","name":"shop.sales.orders","columns":"id long","parents":true})",
            R"({"op":"create-table","name":"shop.attic.old","columns":"id long","parents":true})",
            R"({"op":"drop","name":"shop.attic","cascade":true})",
        }) {
      open().write(Request::fromJson(request), {.key = Key::fromText(request), .ttl = 1h});
    }
    now_ += 48h;
    open().write(
        Request::fromJson(R"({"op":"create-table","name":"shop.sales.items","columns":"id long"})"),
        {.key = Key::fromText("items")});
  }

  [[nodiscard]] Catalog open() const { return Catalog(store.location(), options); }
  [[nodiscard]] FaultyDisk::Image image() const {
    return {{kStoreFile, readFile(store.location())}};
  }

  TestStore store{Backend::sqlite};
  CatalogOptions options{.create = true, .clock = [this] { return now_; }};

 private:
  Timestamp now_ = fromEpochMs(1'800'000'000'000);
};

auto writing(const std::string& json, std::optional<Key> key = Key::fromText("the job")) {
  return [request = Request::fromJson(json), key](const std::string& location,
                                                  const CatalogOptions& options) {
    Catalog(location, options).write(request, {.key = key});
  };
}

/// What `job` leaves when it dies with its pages written, just before the removal of its journal.
FaultyDisk::Image imageWithHotJournal(const Job& job, CatalogOptions options) {
  const TempDir directory;
  FaultyDisk disk(directory.path());
  disk.load(job.image);
  job.run(directory / kStoreFile, options);
  const auto removal = std::ranges::find(disk.accesses(), FaultyDisk::Access::remove);
  disk.breakAt(static_cast<std::size_t>(removal - disk.accesses().begin()),
               FaultyDisk::Trouble::death);
  disk.load(job.image);
  options.timeout = Duration::zero();
  REQUIRE_THROWS_AS(job.run(directory / kStoreFile, options), Error);
  return disk.image();
}

TEST_CASE_METHOD(SeededStore, "a keyed request survives a fault at every point",
                 "[power][sqlite]") {
  const std::string request = GENERATE(
      R"({"op":"create-table","name":"lab.runs.daily","columns":"id long","parents":true})",
      R"({"op":"alter","name":"shop.sales.orders","changes":[{"add_column":"email string"}]})",
      R"({"op":"rename","name":"shop.sales.orders","new_name":"shop.sales.bought"})",
      R"({"op":"drop","name":"shop.sales.items"})", R"({"op":"drop","name":"shop","cascade":true})",
      R"({"op":"undrop","name":"shop.attic"})");
  INFO(request);
  breakAtEveryPoint({image(), writing(request)}, options);
}

TEST_CASE_METHOD(SeededStore, "a request without a key survives a fault at every point",
                 "[power][sqlite]") {
  SECTION("one that has nothing to do the second time") {
    const auto drop = writing(R"({"op":"drop","name":"shop.sales.items","if_exists":true})", {});
    breakAtEveryPoint({image(), drop}, options);
  }
  SECTION("one that finds not even its metalake the second time") {
    const auto drop = writing(R"({"op":"drop","name":".","cascade":true,"if_exists":true})", {});
    breakAtEveryPoint({image(), drop}, options);
  }
  SECTION("one that is refused the second time") {
    const auto alter =
        writing(R"({"op":"alter","name":"shop","changes":[{"set":{"a":"b"}}],"if_version":1})", {});
    breakAtEveryPoint({image(), alter, 1, ErrorCode::versionConflict}, options);
  }
}

TEST_CASE_METHOD(SeededStore, "snapshots move to segments and back despite a fault at every point",
                 "[power][sqlite]") {
  const auto commit = [](const std::string& updates) {
    return R"({"op":"commit","name":"shop.sales.orders","updates":[)" + updates + "]}";
  };
  const auto adding = [&](int id) {
    return commit(fmt::format(
        R"({{"action":"add-snapshot","snapshot":{{"snapshot-id":{0},"sequence-number":{0},
             "timestamp-ms":1800000000000,"summary":{{"operation":"append"}},"manifest-list":"m"}}}})",
        id));
  };
  for (int id = 1; id <= 16; ++id) {
    open().write(Request::fromJson(adding(id)));
  }
  REQUIRE(store.sql("SELECT list FROM segments").empty());
  breakAtEveryPoint({image(), writing(adding(17))}, options);

  open().write(Request::fromJson(adding(17)));
  REQUIRE(store.sql("SELECT list FROM segments").size() == 1);
  breakAtEveryPoint(
      {image(), writing(commit(R"({"action":"remove-snapshots","snapshot-ids":[1]})"))}, options);
}

TEST_CASE_METHOD(SeededStore, "a plan survives a fault at every point", "[power][sqlite]") {
  const std::vector<Step> steps = parsePlan(R"([
      {"op":"rename","name":"shop.sales.orders","new_name":"shop.sales.bought"},
      {"op":"create-table","name":"shop.sales.orders","columns":"id long","id":"new orders"},
      {"op":"drop","name":"shop.sales.items"}])",
                                            kDefaultMetalake);
  const auto apply = [&](const std::string& location, const CatalogOptions& jobOptions) {
    Catalog(location, jobOptions).apply(steps, {.key = Key::fromText("the plan")});
  };
  breakAtEveryPoint({image(), apply}, options);
}

TEST_CASE_METHOD(SeededStore, "the making of a store survives a fault at every point",
                 "[power][sqlite]") {
  breakAtEveryPoint({.run = writing(R"({"op":"create-catalog","name":"shop"})"), .commits = 2},
                    options);
}

TEST_CASE_METHOD(SeededStore, "the recovery from a crash survives a fault at every point",
                 "[power][sqlite]") {
  // The value makes the file grow, so that the rollback has to truncate it.
  Job job{image(), writing(R"({"op":"alter","name":"shop","changes":[{"set":{"notes":")" +
                           std::string(5000, 'x') + R"("}}]})")};
  const std::size_t sizeBefore = job.image.at(kStoreFile).size();
  job.image = imageWithHotJournal(job, options);
  REQUIRE(job.image.size() == 2);
  REQUIRE(job.image.at(kStoreFile).size() > sizeBefore);
  breakAtEveryPoint(job, options);
}

TEST_CASE_METHOD(SeededStore, "a purge survives a fault at every point", "[power][sqlite]") {
  const auto purge = [](const std::string& location, const CatalogOptions& jobOptions) {
    Catalog(location, jobOptions).purge({}, {.droppedAge = 1h, .historyAge = 1h});
  };
  // One transaction each for the journal, the expired keys and the dropped entities.
  breakAtEveryPoint({image(), purge, 3}, options);
}

TEST_CASE_METHOD(SeededStore, "a repair survives a fault at every point", "[power][sqlite]") {
  store.sql("UPDATE entities SET internal_properties = 'torn' WHERE name = 'items'");
  const auto repair = [](const std::string& location, const CatalogOptions& jobOptions) {
    Catalog(location, jobOptions).check({.repair = true});
  };
  breakAtEveryPoint({image(), repair}, options);
}

TEST_CASE_METHOD(SeededStore, "a copy survives a fault at every point", "[power][sqlite]") {
  const auto copy = [&](const std::string& location, const CatalogOptions& jobOptions) {
    Catalog(store.location(), jobOptions).copyTo(location);
  };
  breakAtEveryPoint({.run = copy, .repeatFails = ErrorCode::alreadyExists}, options);
}

}  // namespace
}  // namespace idemcat::test
