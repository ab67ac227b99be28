// Random writes of every kind, their undoing, and the past that they leave.

#include <map>
#include <optional>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "faults/random_writes.hpp"
#include "model/properties.hpp"
#include "model/schema/schema_editor.hpp"
#include "support/files.hpp"
#include "support/test_store.hpp"

namespace idemcat::test {
namespace {

/// What an undo must bring back: the export, and what that leaves out.
std::string definitionOf(const Entity& entity) {
  std::string text = fmt::format("{}id {} {}", entity.name.toString(), toInt(entity.id),
                                 model::encodeProperties(entity.properties));
  if (entity.table) {
    text += formatColumns(entity.table->schema.columns) +
            formatPartitioning(entity.table->partitioning) +
            formatSortOrder(entity.table->sortOrder);
    text += fmt::format(" snapshot {} fields", entity.table->currentSnapshotId.value_or(0));
    for (const FieldId id : model::idsIn(entity.table->schema.columns)) {
      text += fmt::format(" {}", id);
    }
  }
  return text + "\n";
}

/// What a look at the past must give.
std::string allOf(const Entity& entity) {
  return fmt::format("{}version {} {} {}\n", definitionOf(entity), toInt(entity.version),
                     entity.table ? entity.table->location : "",
                     entity.table ? entity.table->metadataLocation : "");
}

class UndoTrial {
 public:
  UndoTrial(std::uint64_t seed, bool hasWarehouse) : dice_(seed) {
    Create root{.kind = Kind::catalog, .name = Name({"c"})};
    if (hasWarehouse) {
      root.properties.emplace(kWarehouseProperty, warehouse_.path().string());
    }
    catalog_.write({root});
  }

  void step(std::map<std::string, int>& tally) {
    const std::string before = listing(definitionOf);
    const RandomWrites::Write write = source_.next();
    const std::optional<WriteNumber> number = attempt([&] { return catalog_.apply(write.steps); });
    if (!number) {
      return;
    }
    writes_.push_back(*number);
    for (const Step& step : write.steps) {
      UNSCOPED_INFO(step.request.toJson());
    }
    const std::string after = listing(definitionOf);
    const std::optional<WriteNumber> undoing = attempt([&] { return catalog_.undo(*number); });
    if (refusal_) {
      INFO(refusal_->what());
      REQUIRE((write.mayBeFinal && refusal_->code() == ErrorCode::invalid));
      REQUIRE(listing(definitionOf) == after);
      return;
    }
    REQUIRE(listing(definitionOf) == before);
    ++tally["undone"];
    if (undoing && !dice_.oneIn(4)) {
      attempt([&] { return catalog_.undo(*undoing); });
      INFO((refusal_ ? refusal_->what() : ""));
      REQUIRE(listing(definitionOf) == after);
      ++tally["redone"];
    }
    if (dice_.oneIn(2)) {
      undoAnOlderWrite(tally);
    }
  }

  void checkThePast() {
    for (const auto& [time, expected] : listings_) {
      REQUIRE(listing(allOf, time) == expected);
    }
    std::map<EntityId, Name> namesToday;
    for (const bool dropped : {false, true}) {
      catalog_.list({}, {.recursive = true, .dropped = dropped}, [&](const Entity& entity) {
        return namesToday.emplace(entity.id, entity.name).second;
      });
    }
    for (const auto& [key, shown] : shown_) {
      const auto [id, version] = key;
      REQUIRE(allOf(catalog_.showVersion(namesToday.at(id), version, id)) == allOf(shown.first));
      REQUIRE(allOf(catalog_.showAt(shown.first.name, shown.second)) == allOf(shown.first));
    }
    REQUIRE(faultsIn(catalog_).empty());
  }

 private:
  /// It may well be refused; if not, undoing it in turn leads back.
  void undoAnOlderWrite(std::map<std::string, int>& tally) {
    const std::string before = listing(definitionOf);
    const WriteNumber older =
        writes_[writes_.size() - 1 - dice_.below(std::min<std::size_t>(writes_.size(), 8))];
    const std::optional<WriteNumber> undoing = attempt([&] { return catalog_.undo(older); });
    INFO((refusal_ ? refusal_->what() : ""));
    if (refusal_ && refusal_->code() == ErrorCode::versionConflict) {
      REQUIRE_THAT(refusal_->message(),
                   Catch::Matches(
                       "cannot undo write [0-9]+: write [0-9]+ has (since|undone it already) .*"));
    }
    ++tally[refusal_ ? std::string(toString(refusal_->code())) : "undone later"];
    if (undoing) {
      attempt([&] { return catalog_.undo(*undoing); });
    }
    INFO((refusal_ ? refusal_->what() : ""));
    REQUIRE(listing(definitionOf) == before);
  }

  /// Gives the number of the write, if it made one, and notes how it left each entity.
  template <typename Write>
  std::optional<WriteNumber> attempt(Write write) {
    now_ += std::chrono::seconds{1};
    refusal_.reset();
    std::vector<WriteResult> results;
    try {
      results = write();
    } catch (const Error& error) {
      refusal_ = error;
    }
    if (results.empty()) {
      return std::nullopt;
    }
    std::string& all = listings_[now_];
    catalog_.list({}, {.recursive = true}, [&](const Entity& entity) {
      all += allOf(entity);
      shown_.try_emplace({entity.id, entity.version}, entity, now_);
      return true;
    });
    return results.front().write;
  }

  std::string listing(std::string (*describe)(const Entity&), std::optional<Timestamp> at = {}) {
    std::string text;
    const auto add = [&](const Entity& entity) {
      text += describe(entity);
      return true;
    };
    at ? catalog_.listAt({}, *at, add) : catalog_.list({}, {.recursive = true}, add);
    return text;
  }

  Dice dice_;
  TestStore store_;
  TempDir warehouse_;
  Timestamp now_ = fromEpochMs(1'800'000'000'000);
  Catalog catalog_{store_.location(), {.create = true, .clock = [this] { return now_; }}};
  RandomWrites source_{catalog_, dice_};
  std::vector<WriteNumber> writes_;
  /// Of the last attempt.
  std::optional<Error> refusal_;
  std::map<Timestamp, std::string> listings_;
  /// Each version as it was first seen, and when.
  std::map<std::pair<EntityId, Version>, std::pair<Entity, Timestamp>> shown_;
};

}  // namespace

TEST_CASE("any write is undone exactly, and the past is what was shown then", "[undo]") {
  std::map<std::string, int> tally;
  for (std::uint64_t run = 0; run < (isLongRun() ? 30 : 2); ++run) {
    const std::uint64_t seed = Catch::rngSeed() + run;
    INFO("--rng-seed " << seed);
    UndoTrial trial(seed, seed % 2 == 1);
    for (int step = 0; step < 120; ++step) {
      trial.step(tally);
    }
    trial.checkThePast();
  }
  for (const auto& [outcome, count] : tally) {
    fmt::print("{} {}; ", count, outcome);
  }
  for (const char* outcome : {"undone", "redone", "undone later", "version_conflict"}) {
    CHECK(tally[outcome] > 0);
  }
}

}  // namespace idemcat::test
