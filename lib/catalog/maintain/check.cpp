// check: entities, versions and claims all come in the order of entity ids, so one pass over the
// three sees everything about each entity in turn.

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "catalog/cursor.hpp"
#include "catalog/keys/key_finder.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/kinds.hpp"
#include "catalog/locations.hpp"
#include "catalog/maintain/check_files.hpp"
#include "catalog/maintain/overlaps.hpp"
#include "catalog/maintain/repair.hpp"
#include "catalog/maintain/table_faults.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/read/row_to_entity.hpp"
#include "catalog/write/batch.hpp"
#include "model/json/json.hpp"
#include "model/properties.hpp"
#include "model/table/table.hpp"
#include "model/table/table_metadata.hpp"
#include "model/view/view.hpp"
#include "model/view/view_properties.hpp"

namespace idemcat {
namespace catalog {
namespace {

using store::EntityRow;

class Checker {
 public:
  Checker(Engine& engine, store::Txn& snapshot, const CheckOptions& options,
          const Listener<Fault>& listen)
      : engine_(engine),
        snapshot_(snapshot),
        options_(options),
        listen_(listen),
        journal_(snapshot, store::JournalScan{}),
        claims_(snapshot, store::ClaimScan{}) {}

  CheckReport run() {
    const Timestamp start = systemNow();  // Files are dated by no injected clock.
    try {
      store::Integrity integrity = snapshot_.checkIntegrity();
      report_.warnings = std::move(integrity.warnings);
      for (std::string& fault : integrity.faults) {
        tell({.kind = "integrity", .message = std::move(fault)});
      }
      now_ = engine_.timeOf(snapshot_.read({}));
      Cursor entities(snapshot_, store::EntityScan{});
      while (const auto row = entities.next()) {
        checkClaimsBefore(row->id);
        checkEntity(*row);
      }
      checkClaimsBefore(std::nullopt);
      checkOverlaps();
      checkLocationIndex();
      checkCounters();
      if (options_.files) {
        checkFiles(engine_, snapshot_, start, options_, report_,
                   [&](const Fault& fault) { tell(fault); });
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) {
        throw;
      }
      tell({.kind = "integrity", .message = error.what()});
    }
    return report_;
  }

 private:
  /// What a child needs to know of its parent.
  struct Parent {
    std::optional<Kind> kind;
    bool dropped = false;
    bool reachesRoot = false;
  };
  /// What an entity's part of the journal says of its window.
  struct Past {
    Timestamp lastWrite = Timestamp::min();
    std::unordered_map<Key, store::RequestId> requestOfLiveKey;
  };
  static constexpr std::size_t kParentsRemembered = 100'000;

  void tell(const Fault& fault) {
    ++report_.faults;
    report_.repaired += fault.repair.empty() ? 0 : 1;
    if (listen_) {
      listen_(fault);
    }
  }

  void note(const char* kind, std::string message, bool repairable = false) {
    faults_.push_back({.kind = kind, .message = std::move(message), .repairable = repairable});
  }

  EntityTree withAncestors(EntityId id) { return readWithAncestors(snapshot_, id); }

  void checkEntity(const EntityRow& row) {
    ++report_.entities;
    lastEntity_ = row.id;
    checkPlace(row);
    checkContent(row);
    checkKeys(row, checkVersions(row));
    if (faults_.empty()) {
      return;
    }
    const EntityRef entity = withAncestors(row.id).refOf(row);
    std::vector<Difference> repair;
    if (options_.repair && std::ranges::any_of(faults_, &Fault::repairable)) {
      repair = repairWindow(engine_, row.id, options_);
    }
    for (Fault& fault : std::exchange(faults_, {})) {
      fault.entity = entity;
      if (fault.repairable) {
        fault.repair = repair;
      }
      tell(fault);
    }
  }

  const std::optional<Parent>& parentAt(EntityId id) {
    if (parents_.size() > kParentsRemembered) {
      parents_.clear();
    }
    const auto [place, isNew] = parents_.try_emplace(id);
    if (isNew) {
      const EntityTree tree = withAncestors(id);
      if (const EntityRow* row = tree.find(id)) {
        place->second = {kindFromString(row->kind), row->deletedAt.has_value(),
                         tree.lineOf(*row).back()->parent == store::kRoot};
      }
    }
    return place->second;
  }

  void checkPlace(const EntityRow& row) {
    const std::optional<Kind> kind = kindFromString(row.kind);
    if (row.parent == store::kRoot) {
      if (kind && kind != Kind::metalake) {
        note("orphan", "it has no parent, and is not a metalake");
      }
      return;
    }
    const std::optional<Parent>& parent = parentAt(row.parent);
    if (!parent) {
      note("orphan", fmt::format("its parent, id {}, does not exist", toInt(row.parent)));
    } else if (parent->dropped && !row.deletedAt) {
      note("orphan", "it is live, but its parent is dropped");
    } else if (!parent->reachesRoot) {
      note("orphan", "its ancestors do not lead to a metalake");
    } else if (kind && parent->kind && !mayContain(*parent->kind, *kind)) {
      note("bad_row", fmt::format("a {} cannot hold a {}", toString(*parent->kind), row.kind));
    }
  }

  void checkContent(const EntityRow& row) {
    const auto expectReadable = [&](auto read) {
      try {
        static_cast<void>(read());
      } catch (const Error& error) {
        note("bad_row", error.what());
      }
    };
    if (!kindFromString(row.kind)) {
      note("bad_row", fmt::format("its kind \"{}\" is unknown", abbreviate(row.kind)));
    }
    expectReadable([&] { return Name({row.name}); });
    Properties properties;
    expectReadable([&] { properties = model::decodeProperties(row.properties); });
    if (row.kind == toString(Kind::table)) {
      expectReadable([&] { checkTable(row, properties); });
    } else if (row.kind == toString(Kind::view)) {
      expectReadable([&] { checkView(row, properties); });
    }
  }

  static std::size_t digestOf(const store::LocationRow& row) {
    return std::hash<std::string>()(fmt::format("{} {}", toInt(row.entity), row.location));
  }

  void expectIndexed(EntityId id, const Whereabouts& table) {
    for (std::string& location : locationsOf(table)) {
      expectedLocations_ += digestOf({std::move(location), id});
    }
  }

  /// The index comes in another order than the entities, so only sums are compared.
  void checkLocationIndex() {
    if (snapshot_.format() == 1 || report_.faults > 0) {
      return;  // It has none, or other damage may explain a difference.
    }
    std::size_t found = 0;
    Cursor rows(snapshot_, store::LocationScan{.startingWith = {""}, .withDropped = true});
    while (const auto row = rows.next()) {
      found += digestOf(*row);
    }
    if (found != expectedLocations_) {
      tell({.kind = "integrity",
            .message = "the index of locations disagrees with the tables, so nothing keeps them "
                       "out of each other's files; delete no files, and restore a backup"});
    }
  }

  void checkView(const EntityRow& row, const Properties& properties) {
    const model::View view = model::View::load(storedIn(row));
    model::viewVersionsToKeep(properties);
    expectIndexed(row.id, Whereabouts::of(view.contents()));
    if (!row.deletedAt) {
      overlaps_.add(row.id, view.uuid(), view.contents().location);
    }
  }

  void checkTable(const EntityRow& row, const Properties& properties) {
    model::Table table = model::Table::load(storedIn(row));
    expectIndexed(row.id, Whereabouts::of(table.contents()));
    if (!row.deletedAt) {
      overlaps_.add(row.id, table.uuid(), table.contents().location);
      for (std::string& fault : tableFaults(std::move(table), properties,
                                            [&] { return withAncestors(row.id).refOf(row); })) {
        note("bad_table", std::move(fault));
      }
    }
  }

  Past checkVersions(const EntityRow& row) {
    Past past;
    std::int64_t reached = toInt(row.purgedThrough);
    const auto reach = [&](std::int64_t version) {
      if (version > reached + 1) {
        note("version_gap",
             version == reached + 2
                 ? fmt::format("the journal lacks version {}", reached + 1)
                 : fmt::format("the journal lacks versions {} to {}", reached + 1, version - 1));
      }
      reached = std::max(reached, version);
    };
    while (journal_.peek() != nullptr && journal_.peek()->version.entity <= row.id) {
      if (const auto entry = journal_.next(); entry->version.entity == row.id && entry->request) {
        reach(toInt(entry->version.version));
        checkRecord(*entry, past);
      }
    }
    if (reached > toInt(row.version)) {
      note("version_gap", fmt::format("it is at version {}, but the journal goes on to {}",
                                      toInt(row.version), reached));
    } else if (reached < toInt(row.version)) {
      reach(toInt(row.version) + 1);
    }
    return past;
  }

  void checkRecord(const store::JournalRow& entry, Past& past) {
    const store::RequestRow& request = *entry.request;
    lastRequest_ = std::max(lastRequest_, request.id);
    past.lastWrite = std::max(past.lastWrite, request.time);
    const bool isCarrier = request.carrier == entry.version.entity;
    if (isCarrier && request.key && request.expiry > now_) {
      past.requestOfLiveKey[*request.key] = request.id;
    }
    if ((isCarrier && !model::Json::accept(request.request)) ||
        !model::Json::accept(entry.version.differences)) {
      note("bad_row", fmt::format("the journal's record of version {} is unreadable",
                                  toInt(entry.version.version)));
    }
  }

  void checkKeys(const EntityRow& row, const Past& past) {
    std::map<Key, store::ClaimRow> claimed;
    while (claims_.peek() != nullptr && claims_.peek()->entity == row.id) {
      const auto claim = claims_.next();
      claimed.emplace(claim->key, *claim);
    }
    const DecodedWindow window = readWindow(*row.internalProperties);
    if (window.damage) {
      note("bad_window", "its key window is unreadable: " + window.damage->describe(), true);
      return;
    }
    if (!window.isSorted() || window.repeatsKey()) {
      note("unsorted_window", "its key window is out of order, or repeats a key", true);
      return;
    }

    std::vector<Key> unclaimed;
    for (const WindowEntry& entry : window.entries) {
      const auto claim = claimed.find(entry.key);
      if (claim != claimed.end() && claim->second.expiry == entry.expiry) {
        if (const auto request = past.requestOfLiveKey.find(entry.key);
            request != past.requestOfLiveKey.end() && claim->second.request != request->second) {
          unclaimed.push_back(entry.key);
        }
        claimed.erase(claim);
      } else if (entry.isLive(now_)) {
        unclaimed.push_back(entry.key);
      }
    }
    if (!unclaimed.empty()) {
      discountClaimedElsewhere(unclaimed, row.id);
    }
    // A write drops the keys that have expired by its own clock, which may have run ahead of ours.
    std::erase_if(claimed, [&](const auto& claim) {
      const Timestamp expiry = claim.second.expiry;
      return expiry <= now_ || (expiry <= past.lastWrite && !isLost(claim.first, window));
    });
    if (!unclaimed.empty()) {
      note("missing_claim",
           fmt::format("its window holds {} that no claim agrees with, such as {}",
                       counted(unclaimed.size(), "live key"), unclaimed.front().toString()),
           true);
    }
    if (!claimed.empty()) {
      note("stray_claim",
           fmt::format("its window lacks {} that the claims place there, such as {}",
                       counted(claimed.size(), "live key"), claimed.begin()->first.toString()),
           true);
    }
  }

  /// As a retry would judge it: a write before the key's own cannot have dropped it.
  bool isLost(const Key& key, const DecodedWindow& window) {
    return std::ranges::any_of(
        snapshot_.read({.keys = {key}, .detail = store::Detail::summary}).keys,
        [&](const store::KeyRecord& record) {
          return hasLostKey(snapshot_, record, window, now_);
        });
  }

  void discountClaimedElsewhere(std::vector<Key>& keys, EntityId entity) {
    for (const auto& record :
         snapshot_.read({.keys = keys, .detail = store::Detail::summary}).keys) {
      if (isClaimedElsewhere(record, entity, now_)) {
        std::erase(keys, record.key);
      }
    }
  }

  /// The claims that come before `id`, or all that are left, have no entity.
  void checkClaimsBefore(std::optional<EntityId> id) {
    while (claims_.peek() != nullptr && (!id || claims_.peek()->entity < *id)) {
      const store::ClaimRow claim = *claims_.next();
      tell({.kind = "stray_claim",
            .message = fmt::format("key {} is claimed for entity {}, which does not exist",
                                   claim.key.toString(), toInt(claim.entity)),
            .repairable = true,
            .repair = options_.repair ? releaseClaim(engine_, claim, options_)
                                      : std::vector<Difference>()});
    }
  }

  void checkOverlaps() {
    const auto locate = [&](EntityId id) {
      const EntityTree tree = withAncestors(id);
      return tree.refOf(*tree.find(id));
    };
    for (const auto& [later, older] : overlaps_.find()) {
      const EntityRef table = locate(later);
      tell({"shared_location", table, describeOverlap(table, locate(older))});
    }
  }

  void checkCounters() {
    if (const store::SetNextIds next = snapshot_.nextIds();
        next.entity <= lastEntity_ || next.request <= lastRequest_) {
      tell({.kind = "integrity",
            .message = fmt::format(
                "the id counters stand at entity {} and request {}, but the ids in use go on to {} "
                "and {}; `idemcat copy` makes a store with counters beyond them",
                toInt(next.entity), toInt(next.request), toInt(lastEntity_), toInt(lastRequest_))});
    }
  }

  Engine& engine_;
  store::Txn& snapshot_;
  const CheckOptions& options_;
  const Listener<Fault>& listen_;
  Cursor<store::Txn, store::JournalScan> journal_;
  Cursor<store::Txn, store::ClaimScan> claims_;
  Timestamp now_;
  EntityId lastEntity_{};
  store::RequestId lastRequest_{};
  CheckReport report_;
  Overlaps overlaps_;
  std::size_t expectedLocations_ = 0;
  /// Of the entity at hand.
  std::vector<Fault> faults_;
  std::unordered_map<EntityId, std::optional<Parent>> parents_;
};

}  // namespace
}  // namespace catalog

CheckReport Catalog::check(const CheckOptions& options, const Listener<Fault>& listen) {
  catalog::requireValidActor(options.actor);
  const auto snapshot = engine_->store().begin(store::Mode::snapshot, engine_->deadline());
  CheckReport report = catalog::Checker(*engine_, *snapshot, options, listen).run();
  if (options.repair && !options.dryRun) {
    engine_->confirmDurable();
  }
  return report;
}

}  // namespace idemcat
