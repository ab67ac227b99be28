#include <chrono>
#include <csignal>
#include <functional>
#include <future>
#include <map>
#include <stdexcept>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "faults/trials.hpp"
#include "support/bucket.hpp"
#include "support/process.hpp"
#include "support/test_store.hpp"
#include "support/tool.hpp"

namespace idemcat::test {
namespace {

constexpr const char* kSharedTable = "shop.sales.orders";

/// A job that is killed at random moments, and runs each command again until it succeeds.
class Pipeline {
 public:
  struct Counts {
    /// Of processes that had not yet exited.
    std::size_t kills = 0;
    std::size_t commands = 0;
    /// The commands that a killed process had already carried out.
    std::size_t replays = 0;
    /// The schemas that it has worked on.
    std::vector<std::string> schemas{};
  };

  Pipeline(std::string location, std::size_t number)
      : location_(std::move(location)), number_(number), dice_(Catch::rngSeed() + number) {}

  /// Throws if a command fails of its own accord.
  Counts runUntilKilled(std::size_t times) {
    // All pipelines race to make the store, with one key.
    persist({"create-table", kSharedTable, "--parents", "--column", "id long", "--set",
             "write.metadata.delete-after-commit.enabled=true", "--set",
             "write.metadata.previous-versions-max=1"},
            "shared");
    counts_.commands = counts_.replays = 0;
    // Few kills come after a commit, and those matter most.
    while (counts_.kills < (counts_.replays == 0 ? 10 * times : times)) {
      workOn(counts_.schemas.emplace_back(
          fmt::format("shop.p{}_{}", number_, counts_.schemas.size())));
    }
    return counts_;
  }

 private:
  /// Each command, were it to take effect twice, would fail or leave a version too many.
  void workOn(const std::string& schema) {
    const std::string plan = fmt::format(
        R"([{{"op":"alter","name":"{1}","changes":[{{"set":{{"{0}.plan":"done"}}}}]}},
            {{"op":"drop","name":"{0}.draft"}}])",
        schema, kSharedTable);
    const std::vector<std::vector<std::string>> commands{
        {"create-table", schema + ".draft", "--parents", "--column", "id long"},
        {"alter", schema + ".draft", "--add-column", "email string"},
        {"rename", schema + ".draft", schema + ".final"},
        {"create-table", schema + ".draft", "--column", "id long"},
        {"alter", kSharedTable, "--set", schema + ".alter=done"},
        {"drop", schema, "--cascade"},
        {"undrop", schema},
        {"apply", "-"},
    };
    for (const std::vector<std::string>& words : commands) {
      persist(words, nextKey(), plan);
    }
    const std::string tables = R"(
        CREATE TABLE synced ( -- renamed from final
          id BIGINT, email STRING, total INT);
        CREATE TABLE fresh (id BIGINT))";
    persist({"sync", "-", "--in", schema}, nextKey(), tables);
  }

  [[nodiscard]] std::string nextKey() const {
    return fmt::format("{}/{}", number_, counts_.commands);
  }

  void persist(std::vector<std::string> words, const std::string& key, std::string input = "") {
    words.insert(words.begin(), {toolPath(), "--db", location_, "--json"});
    words.insert(words.end(), {"--key-from", key});
    const Command command{std::move(words), std::move(input)};
    Finished finished = runAndKill(command);
    for (; finished.status == 128 + SIGKILL; finished = runAndKill(command)) {
      ++counts_.kills;
      longestLife_ *= 1.05;
    }
    if (finished.status != 0) {
      throw std::runtime_error(
          fmt::format("key {} ended with status {}: {}", key, finished.status, finished.err));
    }
    longestLife_ *= 0.8;
    ++counts_.commands;
    counts_.replays += finished.out.find(R"("replayed")") != std::string::npos ? 1 : 0;
  }

  Finished runAndKill(const Command& command) {
    constexpr std::size_t kMoments = 1000;
    Process process(command);
    std::this_thread::sleep_for(longestLife_ * dice_.below(kMoments) / kMoments);
    process.signal(SIGKILL);
    return process.wait();
  }

  std::string location_;
  std::size_t number_;
  Dice dice_;
  /// Follows the time that a command takes, on any machine, so that about one run in five ends.
  std::chrono::duration<double, std::milli> longestLife_{20};
  Counts counts_;
};

using VersionsByName = std::multimap<std::string, std::int64_t>;

VersionsByName versionsIn(const Catalog& catalog, bool dropped) {
  VersionsByName versions;
  catalog.list({}, {.recursive = true, .dropped = dropped}, [&](const Entity& entity) {
    versions.emplace(entity.name.toString(), toInt(entity.version));
    return true;
  });
  return versions;
}

/// Calls `meanwhile` again and again while the pipelines run.
void checkStorm(const TestStore& store, std::size_t kills, const std::function<void()>& meanwhile) {
  constexpr std::size_t kPipelines = 4;
  std::vector<std::future<Pipeline::Counts>> pipelines;
  pipelines.reserve(kPipelines);
  for (std::size_t number = 0; number < kPipelines; ++number) {
    pipelines.push_back(std::async(std::launch::async, [&, number] {
      return Pipeline(store.location(), number).runUntilKilled(kills / kPipelines);
    }));
  }

  Pipeline::Counts all;
  VersionsByName live{{"shop", 1}, {"shop.sales", 1}};
  VersionsByName dropped;
  for (auto& pipeline : pipelines) {
    while (pipeline.wait_for(std::chrono::milliseconds{300}) != std::future_status::ready) {
      meanwhile();
    }
    const Pipeline::Counts counts = pipeline.get();
    all.kills += counts.kills;
    all.commands += counts.commands;
    all.replays += counts.replays;
    for (const std::string& schema : counts.schemas) {
      live.insert({{schema, 3}, {schema + ".synced", 7}, {schema + ".fresh", 1}});
      dropped.emplace(schema + ".draft", 4);
    }
  }
  const std::size_t sharedWrites = 2 * dropped.size();
  live.emplace(kSharedTable, 1 + sharedWrites);
  fmt::print("{} kills over {} commands, {} of which had committed when they were killed\n",
             all.kills, all.commands, all.replays);

  Catalog catalog(store.location());
  CHECK_THAT(faultsIn(catalog), Catch::Equals(""));
  CHECK(versionsIn(catalog, false) == live);
  CHECK(versionsIn(catalog, true) == dropped);
  CHECK(catalog.show(Name::parse(kSharedTable)).properties.size() == 2 + sharedWrites);
  CHECK(all.replays > 0);
}

TEST_CASE("commands that are killed and run again take effect once", "[storm]") {
  checkStorm(TestStore(), isLongRun() ? 10'000 : 240, [] {});
}

TEST_CASE("no kill leaves a table pointing to a file that S3 lacks", "[storm][s3]") {
  const Bucket bucket;
  const Tool tool;
  tool.ok({"create-catalog", "shop", "--set", "warehouse=" + bucket / "lake"});
  const auto checkFiles = [&] { tool.ok({"check", "--files"}); };
  checkStorm(tool.store(), isLongRun() ? 2'000 : 80, checkFiles);
  checkFiles();

  // A check passes over the dropped tables, which `undrop` may need.
  Catalog(tool.store().location())
      .list({}, {.recursive = true, .dropped = true}, [&](const Entity& dropped) {
        return !bucket.ok("GET", dropped.table.value().metadataLocation).empty();
      });
}

}  // namespace
}  // namespace idemcat::test
