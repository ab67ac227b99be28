// purge: a walk picks the candidates, and short transactions read them again and remove them.

#include "catalog/maintain/purge.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/cursor.hpp"
#include "catalog/keys/key_finder.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/read/tree_walk.hpp"
#include "catalog/reclaim/file_request.hpp"
#include "catalog/reclaim/reclaimer.hpp"

namespace idemcat {
namespace catalog {
namespace {

using store::EntityRow;

/// The updates after which no undrop restores these dropped entities.
struct PastRestoring {
  std::vector<store::Operation> updates;
  std::unordered_set<EntityId> marked;

  void add(const EntityRow& row) {
    if (row.droppedBy && marked.insert(row.id).second) {
      EntityRow changed = row;
      changed.droppedBy.reset();
      updates.emplace_back(store::UpdateEntity{std::move(changed), row.version, row.droppedBy});
    }
  }
};

class Purger {
 public:
  Purger(Engine& engine, const PurgeOptions& options, const Listener<PurgeEvent>& listen)
      : engine_(engine), options_(options), listen_(listen), now_(engine.now()) {}

  PurgeReport run(const store::Path& path) {
    if (options_.files) {
      reclaimer_.emplace(engine_, options_.dryRun);
    }
    if (options_.historyAge) {
      purgeJournal(engine_, path, options_, now_, report_);
    }
    walkFrom(engine_, path,
             {.detail = store::Detail::window,
              .enter = [](const Located&) { return true; },
              .leave = [&](const Located& entity) { consider(entity); }});
    flush();
    if (!options_.dryRun) {
      engine_.upgrade();
      engine_.confirmDurable();
    }
    return report_;
  }

 private:
  /// A dropped entity that nothing kept when the walk came by.
  struct Candidate {
    PurgeEvent event;
    EntityId parent;
    Version version;
  };

  void consider(const Located& entity) {
    const EntityRow& row = entity.row;
    const DecodedWindow window = readWindow(*row.internalProperties);
    const auto liveKeys = static_cast<std::size_t>(std::ranges::count_if(
        window.entries, [&](const WindowEntry& entry) { return entry.isLive(now_); }));
    if (!window.damage && liveKeys < window.entries.size()) {
      stale_.push_back(row.id);
      staleBytes_ += row.internalProperties->size();
    }

    const bool isDue =
        row.deletedAt && options_.droppedAge && now_ - *row.deletedAt >= *options_.droppedAge;
    const bool keepsChild = withKeptChild_.erase(row.id) > 0;
    const bool isDamaged = window.damage || (isDue && hasLostAnyKey(row.id, window));
    if (isDamaged) {
      spare(entity.ref(), "its key window is damaged; mend it with `idemcat check --repair`");
    } else if (isDue && liveKeys > 0) {
      const Timestamp last = std::ranges::max(window.entries, {}, &WindowEntry::expiry).expiry;
      spare(entity.ref(),
            fmt::format("it carries {}, {}", counted(liveKeys, "live key"),
                        last < kEndOfTime ? "until " + formatTimestamp(last) : "for good"));
    } else if (isDue && keepsChild) {
      spare(entity.ref(), "something below it is kept");
    }
    if (isDue && !isDamaged && liveKeys == 0 && !keepsChild) {
      const std::string location = Whereabouts::in(row).value_or(Whereabouts()).location;
      const PurgeEvent event{
          .entity = entity.ref(), .location = location, .askedForFiles = areFilesAskedFor(row)};
      candidates_.push_back({event, row.parent, row.version});
    } else {
      withKeptChild_.insert(row.parent);
    }
    if (stale_.size() + candidates_.size() >= kRowsPerTransaction ||
        staleBytes_ > store::kPageBytes) {
      flush();
    }
  }

  bool hasLostAnyKey(EntityId id, const DecodedWindow& window) {
    std::unordered_set<Key> held;
    for (const WindowEntry& entry : window.entries) {
      held.insert(entry.key);
    }
    store::ReadSet suspects{.detail = store::Detail::summary};
    for (Cursor claims(engine_, store::ClaimScan{.entity = id});
         const auto claim = claims.next();) {
      if (claim->expiry > now_ && !held.contains(claim->key)) {
        suspects.keys.push_back(claim->key);
      }
    }
    return !suspects.keys.empty() &&
           std::ranges::any_of(engine_.read(suspects).keys, [&](const store::KeyRecord& record) {
             return hasLostKey(engine_, record, window, now_);
           });
  }

  void spare(EntityRef entity, std::string because) {
    ++report_.sparedEntities;
    tell({std::move(entity), std::move(because)});
  }

  void tell(const PurgeEvent& event) const {
    if (listen_) {
      listen_(event);
    }
  }

  /// The walk may come by an entity twice, and a transaction must not.
  template <typename Item, typename IdOf>
  static void dropRepeats(std::vector<Item>& items, IdOf idOf) {
    std::unordered_set<EntityId> seen;
    std::erase_if(items, [&](const Item& item) { return !seen.insert(idOf(item)).second; });
  }

  void flush() {
    dropRepeats(stale_, std::identity());
    dropRepeats(candidates_, [](const Candidate& entity) { return entity.event.entity.id; });
    if (!stale_.empty()) {
      removeExpiredKeys(std::exchange(stale_, {}));
      staleBytes_ = 0;
    }
    if (!candidates_.empty()) {
      removeFiles();
      removeEntities(std::exchange(candidates_, {}));
    }
  }

  /// The version stays, since nothing that a reader can see has changed.
  void removeExpiredKeys(const std::vector<EntityId>& ids) {
    std::size_t removed = 0;
    commitRemovals(engine_, options_, [&](store::Txn& txn) {
      const EntityTree tree(txn.read({.ids = ids, .detail = store::Detail::window}).entities);
      std::vector<store::Operation> updates;
      std::vector<store::Operation> releases;
      for (const EntityId id : ids) {
        const EntityRow* row = tree.find(id);
        DecodedWindow window =
            row != nullptr ? readWindow(*row->internalProperties) : DecodedWindow();
        const auto hasExpired = [&](const WindowEntry& entry) {
          if (entry.isLive(now_)) {
            return false;
          }
          releases.emplace_back(store::ReleaseKey{entry.key, id, entry.expiry});
          return true;
        };
        if (!window.damage && std::erase_if(window.entries, hasExpired) > 0) {
          EntityRow tidied = *row;
          tidied.internalProperties =
              withWindow(*row->internalProperties, std::move(window.entries));
          updates.emplace_back(
              store::UpdateEntity{std::move(tidied), row->version, row->droppedBy});
        }
      }
      removed = releases.size();
      std::ranges::move(releases, std::back_inserter(updates));
      return updates;
    });
    report_.expiredKeys += removed;
  }

  /// An entity is put past restoring, then loses its files, and only then its row. So an undrop
  /// never brings back a table without them, and a purge that was killed finds its work again.
  void removeFiles() {
    for (Candidate& entity : candidates_) {
      PurgeEvent& event = entity.event;
      if (reclaimer_ && event.askedForFiles) {
        event.files =
            reclaimer_->reclaim(event.entity.id, [&] { return putPastRestoring(entity); });
        report_.deletedFiles += event.files ? event.files->deleted : 0;
        report_.deletedBytes += event.files ? event.files->bytes : 0;
      }
    }
  }

  /// False if it has changed since the walk came by.
  bool putPastRestoring(const Candidate& entity) {
    bool isUnchanged = false;
    commitRemovals(engine_, options_, [&](store::Txn& txn) {
      const EntityTree tree = readWithAncestors(txn, entity.event.entity.id);
      const EntityRow* row = tree.find(entity.event.entity.id);
      isUnchanged = row != nullptr && row->version == entity.version;
      PastRestoring marks;
      if (isUnchanged) {
        marks.add(rootOfDrop(tree, *row));
        marks.add(*row);
      }
      return std::move(marks.updates);
    });
    return isUnchanged;
  }

  /// `candidates` has children before their parents.
  void removeEntities(const std::vector<Candidate>& candidates) {
    store::ReadSet set{.detail = store::Detail::summary};
    for (const Candidate& entity : candidates) {
      set.ids.push_back(entity.event.entity.id);
    }
    std::unordered_set<EntityId> kept;
    commitRemovals(engine_, options_, [&](store::Txn& txn) {
      const EntityTree tree(txn.read(set).entities);
      kept = withKeptChild_;
      PastRestoring marks;
      std::vector<store::Operation> erasures;
      for (const Candidate& entity : candidates) {
        const EntityId id = entity.event.entity.id;
        const EntityRow* row = tree.find(id);
        if (row == nullptr) {
          continue;
        }
        if (row->version != entity.version || kept.contains(id)) {
          kept.insert({id, entity.parent});
          continue;
        }
        // So that an undrop never brings back half a tree.
        if (const EntityRow& root = rootOfDrop(tree, *row); root.id != id) {
          marks.add(root);
        }
        erasures.emplace_back(store::EraseEntity{id, row->version});
      }
      std::ranges::move(erasures, std::back_inserter(marks.updates));
      return std::move(marks.updates);
    });
    for (const Candidate& entity : candidates) {
      if (kept.contains(entity.event.entity.id)) {
        withKeptChild_.insert(entity.parent);
        spare(entity.event.entity, "it, or something below it, changed during the purge");
      } else {
        ++report_.droppedEntities;
        tell(entity.event);
      }
    }
  }

  static const EntityRow& rootOfDrop(const EntityTree& tree, const EntityRow& row) {
    const EntityRow* root = &row;
    for (const EntityRow* above : tree.lineOf(row)) {
      if (row.droppedBy && above->droppedBy == row.droppedBy) {
        root = above;
      }
    }
    return *root;
  }

  Engine& engine_;
  const PurgeOptions& options_;
  const Listener<PurgeEvent>& listen_;
  Timestamp now_;
  std::optional<Reclaimer> reclaimer_;
  PurgeReport report_;
  /// The entities whose windows hold expired keys, and the size of those windows.
  std::vector<EntityId> stale_;
  std::size_t staleBytes_ = 0;
  std::vector<Candidate> candidates_;
  /// The ancestors of the walk's position that must stay for a child's sake.
  std::unordered_set<EntityId> withKeptChild_;
};

}  // namespace

void commitRemovals(Engine& engine, const PurgeOptions& options,
                    const std::function<std::vector<store::Operation>(store::Txn&)>& work) {
  engine.transact(options.dryRun ? store::Mode::read : store::Mode::optimistic, engine.deadline(),
                  OnDoubt::runAgain, [&](store::Txn& txn) {
                    std::vector<store::Operation> operations = work(txn);
                    if (!options.dryRun && !operations.empty()) {
                      for (store::Operation& operation : operations) {
                        txn.queue(std::move(operation));
                      }
                      txn.commit();
                    }
                  });
}

}  // namespace catalog

PurgeReport Catalog::purge(const Name& name, const PurgeOptions& options,
                           const Listener<PurgeEvent>& listen) {
  return catalog::Purger(*engine_, options, listen).run(engine_->pathOf(name));
}

}  // namespace idemcat
