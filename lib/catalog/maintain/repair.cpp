#include "catalog/maintain/repair.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "catalog/cursor.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/write/batch.hpp"
#include "catalog/write/committer.hpp"
#include "model/json/json.hpp"

namespace idemcat::catalog {
namespace {

/// All the evidence that a key may still be retried against one entity.
class KeyEvidence {
 public:
  KeyEvidence(Workspace& workspace, Node& node) : id_(node.row.id), now_(workspace.now()) {
    for (const WindowEntry& entry : workspace.window(node).entries) {
      note(entry.key, entry.expiry).inWindow = true;
    }
    Cursor claims(workspace.txn(), store::ClaimScan{.entity = id_});
    while (const auto claim = claims.next()) {
      note(claim->key, claim->expiry);
    }
    Cursor journal(workspace.txn(), store::JournalScan{.entity = id_});
    while (const auto row = journal.next()) {
      if (const auto& request = row->request; request && request->carrier == id_ && request->key) {
        note(*request->key, request->expiry.value_or(now_)).request = request->id;
      }
    }
    std::erase_if(keys_, [&](const auto& entry) { return entry.second.expiry <= now_; });

    store::ReadSet set{.detail = store::Detail::summary};
    for (const auto& [key, facts] : keys_) {
      set.keys.push_back(key);
    }
    for (store::KeyRecord& record : workspace.txn().read(set).keys) {
      keys_.at(record.key).record = std::move(record);
    }
  }

  /// The entries that the window must hold. `mends` gets what makes the claims agree with them.
  std::vector<WindowEntry> settle(std::vector<store::Operation>& mends) const {
    std::vector<WindowEntry> entries;
    for (const auto& [key, facts] : keys_) {
      const store::KeyRecord& record = facts.record;
      if (!facts.inWindow && !facts.request && record.request && record.request->carrier != id_) {
        // Only a claim points here, and the journal says that it points the wrong way.
        store::ClaimRow righted = *record.claim;
        righted.entity = record.request->carrier;
        mends.emplace_back(store::ClaimKey{righted, record.claim});
        continue;
      }
      entries.push_back({key, facts.expiry});
      const store::ClaimRow claim{key, id_, facts.request, facts.expiry};
      if (record.claim != claim && !isClaimedElsewhere(record, id_, now_)) {
        mends.emplace_back(store::ClaimKey{claim, record.claim});
      }
    }
    return entries;
  }

 private:
  struct Facts {
    Timestamp expiry = Timestamp::min();
    bool inWindow = false;
    std::optional<store::RequestId> request;
    store::KeyRecord record;
  };

  /// Where the sources disagree the latest expiry wins, which errs towards a replay.
  Facts& note(const Key& key, Timestamp expiry) {
    Facts& facts = keys_[key];
    facts.expiry = std::max(facts.expiry, expiry);
    return facts;
  }

  EntityId id_;
  Timestamp now_;
  std::map<Key, Facts> keys_;
};

store::Mode modeOf(const CheckOptions& options) {
  return options.dryRun ? store::Mode::read : store::Mode::locking;
}

}  // namespace

bool isClaimedElsewhere(const store::KeyRecord& record, EntityId entity, Timestamp now) {
  return record.claim && record.claim->entity != entity && now < record.claim->expiry &&
         (!record.request || record.request->carrier == record.claim->entity);
}

std::vector<Difference> repairWindow(Engine& engine, EntityId entity, const CheckOptions& options) {
  requireValidReason(options.reason);
  std::vector<Difference> differences;
  engine.transact(modeOf(options), engine.deadline(), OnDoubt::giveUp, [&](store::Txn& txn) {
    Workspace workspace(engine, txn, {.ids = {entity}});
    Node* node = workspace.byId(entity);
    if (node == nullptr) {
      return;
    }
    std::vector<store::Operation> mends;
    std::vector<WindowEntry> entries = KeyEvidence(workspace, *node).settle(mends);
    differences = {{.subject = "window",
                    .from = printable(windowText(*node->row.internalProperties)),
                    .to = counted(entries.size(), "live key")}};
    node->replaceWindow(std::move(entries));

    const EntityRef ref = node->ref();
    const std::string request =
        R"({"op":"repair","name":)" + model::Json(ref.name.toString()).dump() + "}";
    PendingJournal journal(workspace);
    journal.record({.metalake = ref.metalake, .request = request, .reason = options.reason},
                   {.target = node, .changed = {{node, differences}}});
    MetadataFiles noFiles({});
    Committer committer(workspace, journal, noFiles, options.dryRun);
    committer.encode();
    if (!options.dryRun) {
      for (store::Operation& mend : mends) {
        txn.queue(std::move(mend));
      }
    }
    committer.commit(options.actor);
  });
  return differences;
}

std::vector<Difference> releaseClaim(Engine& engine, const store::ClaimRow& claim,
                                     const CheckOptions& options) {
  if (!options.dryRun) {
    engine.transact(modeOf(options), engine.deadline(), OnDoubt::runAgain, [&](store::Txn& txn) {
      txn.queue(store::ReleaseKey{claim.key, claim.entity, claim.expiry});
      txn.commit();
    });
  }
  return {{.subject = "claim", .name = claim.key.toString(), .from = ""}};
}

}  // namespace idemcat::catalog
