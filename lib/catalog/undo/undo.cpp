// An undo goes through a write's requests from the last to the first, and turns each into an
// ordinary request. All that the write did to one entity's content is taken back in one step.

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "catalog/names.hpp"
#include "catalog/past/recorder.hpp"
#include "catalog/past/versions.hpp"
#include "catalog/undo/revert_content.hpp"
#include "catalog/undo/tree_sketch.hpp"
#include "catalog/write/write.hpp"

namespace idemcat {
namespace catalog {
namespace {

constexpr std::array kPlaceMembers{member::kName, member::kParent, member::kDropped};
constexpr std::array kEditedMembers{member::kProperties,    member::kColumns,   member::kPrimaryKey,
                                    member::kSpec,          member::kSortOrder, member::kRefs,
                                    member::kViewDefinition};

bool changesContent(const Json& replaced) {
  return std::ranges::any_of(replaced.get_ref<const Json::object_t&>(), [](const auto& entry) {
    return !changesPlace({{entry.first, true}});
  });
}

/// Whether the version created its entity, or restored it.
bool bringsToLife(const Json& replaced) {
  return replaced.contains(member::kCreated) || !memberOf(replaced, member::kDropped).is_null();
}

bool moves(const Json& replaced) {
  return replaced.contains(member::kName) || replaced.contains(member::kParent);
}

class UndoPlanner {
 public:
  UndoPlanner(UndoneWrite write, std::vector<RecordedRequest> recorded,
              std::vector<std::string>& warnings)
      : write_(write), recorded_(std::move(recorded)), warnings_(warnings), tree_(write) {
    for (const RecordedRequest& request : recorded_) {
      for (const RecordedVersion& version : request) {
        versionsOf_[version.node].push_back(&version);
      }
    }
  }

  std::vector<Request> plan() {
    try {
      return reverseAll();
    } catch (const Error& error) {
      // Undoing whatever is in the way would be in vain if this write is undone itself.
      for (const auto& [node, versions] : versionsOf_) {
        if (const Version last = versions.back()->version;
            error.code() == ErrorCode::versionConflict && node->row.version != last) {
          write_.requireNotUndone(*node, last);
        }
      }
      throw;
    }
  }

 private:
  using PatchPredicate = bool (*)(const Json&);

  std::vector<Request> reverseAll() {
    for (const RecordedRequest& request : recorded_) {
      for (const RecordedVersion& version : request) {
        if (versionsOf_[version.node].front() == &version) {
          requireAsLeft(*version.node);
        }
      }
    }
    std::for_each(recorded_.rbegin(), recorded_.rend(),
                  [&](const RecordedRequest& request) { reverse(request); });
    // No step finds anything once the metalake has another name.
    std::stable_partition(requests_.begin(), requests_.end(), [](const Request& request) {
      return !std::holds_alternative<Rename>(request.operation) || !request.name().isMetalake();
    });
    return std::move(requests_);
  }

  /// The first of the write's versions of `node` whose patch passes `test`; null if none does.
  const RecordedVersion* firstThat(const Node& node, PatchPredicate test) {
    const std::vector<const RecordedVersion*>& versions = versionsOf_[&node];
    const auto found = std::ranges::find_if(
        versions, [&](const RecordedVersion* version) { return test(version->replaced); });
    return found == versions.end() ? nullptr : *found;
  }

  /// `now` is the part of the entity's state that matters to the caller.
  EntityChange changeOf(Node& node, const Json& now) {
    const std::vector<const RecordedVersion*>& versions = versionsOf_[&node];
    EntityChange change{.write = write_,
                        .node = node,
                        .version = versions.back()->version,
                        .after = now,
                        .now = now};
    rewind(change.after, patchesAfter(JournalReader(&write_.workspace.txn()), node.row, node.ref(),
                                      change.version));
    change.before = change.after;
    for (auto version = versions.rbegin(); version != versions.rend(); ++version) {
      change.before.merge_patch((*version)->replaced);
    }
    return change;
  }

  /// What the write put in a place must still be there, and what the undo drops must be unchanged.
  void requireAsLeft(Node& node) {
    if (firstThat(node, changesPlace) == nullptr ||
        node.row.version == versionsOf_[&node].back()->version) {
      return;
    }
    const bool willGo = bringsToLife(firstThat(node, changesPlace)->replaced);
    Json now = willGo ? contentOf(write_.workspace, node).state() : Json::object();
    now[member::kName] = node.row.name;
    now[member::kParent] = toInt(node.row.parent);
    if (!node.isLive()) {
      now[member::kDropped] = toEpochMs(*node.row.deletedAt);
    }
    const EntityChange change = changeOf(node, now);
    if (change.after.contains(member::kDropped) == node.isLive()) {
      write_.failOnLaterChange(node, node.isLive() ? "restored" : "dropped",
                               changes(member::kDropped));
    }
    for (const char* place : {member::kName, member::kParent}) {
      if (change.after.at(place) == now.at(place)) {
        continue;
      }
      if (node.isLive() || write_.newestLater(node, changes(place))) {
        write_.failOnLaterChange(node, "renamed", changes(place));
      }
      // The undo of an `undrop --as` has dropped it under the new name.
      tree_.setHome(node, change.after);
    }
    if (willGo) {
      requireSameContent(change);
    }
    warnOfRepeat(change, kPlaceMembers);
  }

  /// What has changed and been changed back by hand is no conflict, but someone may have meant it.
  void warnOfRepeat(const EntityChange& change, std::span<const char* const> members) {
    if (const std::optional<WriteNumber> later = change.repeatedBy(members);
        later && warnedOf_.insert(*later).second) {
      warnings_.push_back(fmt::format(
          "{} has since changed and, in write {}, changed back; this undo overrides that too",
          label(change.node.ref()), toInt(*later)));
    }
  }

  void reverse(const RecordedRequest& request) {
    std::vector<Node*> appeared;
    std::vector<Node*> dropped;
    for (const RecordedVersion& version : request) {
      Node& node = *version.node;
      if (changesContent(version.replaced) && firstThat(node, changesContent) == &version &&
          !versionsOf_[&node].front()->replaced.contains(member::kCreated)) {
        reverseEdits(node);
      }
      if (bringsToLife(version.replaced)) {
        appeared.push_back(&node);
        if (auto rename = moves(version.replaced) ? tree_.tryToRenameBack(node, version.replaced)
                                                  : std::nullopt) {
          requests_.push_back({.operation = std::move(*rename), .ifId = node.row.id});
        }
      } else if (version.replaced.contains(member::kDropped)) {
        dropped.push_back(&node);
      } else if (moves(version.replaced)) {
        requests_.push_back(
            {.operation = tree_.renameBack(node, version.replaced), .ifId = node.row.id});
      }
    }
    if (!appeared.empty()) {
      requests_.push_back(tree_.drop(appeared));
    }
    if (!dropped.empty()) {
      requests_.push_back(tree_.undrop(dropped));
    }
  }

  void reverseEdits(Node& node) {
    const Name name = tree_.nameOf(node);
    const EntityChange change = changeOf(node, contentOf(write_.workspace, node).state());
    if (std::optional<Operation> operation = revertContent(change, name, warnings_)) {
      warnOfRepeat(change, kEditedMembers);
      requests_.push_back({.operation = std::move(*operation), .ifId = node.row.id});
    }
  }

  const UndoneWrite write_;
  const std::vector<RecordedRequest> recorded_;
  std::vector<std::string>& warnings_;
  std::unordered_map<const Node*, std::vector<const RecordedVersion*>> versionsOf_;
  std::unordered_set<WriteNumber> warnedOf_;
  TreeSketch tree_;
  std::vector<Request> requests_;
};

/// `request` says which write as the caller did, and `findWrite` looks it up.
std::vector<WriteResult> undoWrite(Engine& engine, std::string request,
                                   const std::function<WriteNumber(store::Txn&)>& findWrite,
                                   const WriteOptions& options) {
  std::vector<std::string> warnings;
  const auto derive = [&](Workspace& workspace) {
    warnings.clear();
    const WriteNumber write = findWrite(workspace.txn());
    const std::string refusal = fmt::format("cannot undo write {}", toInt(write));
    const std::string reason =
        options.reason.empty() ? fmt::format("undo of write {}", toInt(write)) : options.reason;
    std::vector<Step> steps;
    try {
      const auto plan = [&] {
        return UndoPlanner({workspace, write},
                           readWrite(workspace, engine.options().metalake, write), warnings)
            .plan();
      };
      for (Request& step : applyingPatches(plan)) {
        steps.push_back({.request = std::move(step), .origin = refusal, .reason = reason});
      }
    } catch (Error& error) {
      error.addContext(refusal);
      throw;
    }
    return Derivation::Result{std::move(steps), write};
  };
  WriteReport report = writeDerived(engine, {std::move(request), derive}, options);
  if (!report.replayed && !report.results.empty()) {
    std::ranges::move(warnings, std::back_inserter(report.results.front().warnings));
  }
  return std::move(report.results);
}

}  // namespace
}  // namespace catalog

std::vector<WriteResult> Catalog::undo(WriteNumber write, const WriteOptions& options) {
  return catalog::undoWrite(
      *engine_, fmt::format(R"({{"op":"undo","write":{}}})", toInt(write)),
      [write](store::Txn&) { return write; }, options);
}

std::vector<WriteResult> Catalog::undo(const Key& ofKey, const WriteOptions& options) {
  return catalog::undoWrite(
      *engine_, fmt::format(R"({{"op":"undo","of_key":"{}"}})", ofKey.toString()),
      [&ofKey](store::Txn& txn) { return catalog::writeOfKey(txn, ofKey); }, options);
}

}  // namespace idemcat
