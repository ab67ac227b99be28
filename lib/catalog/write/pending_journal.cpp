#include "catalog/write/pending_journal.hpp"

#include <utility>

#include "catalog/journal.hpp"

namespace idemcat::catalog {
namespace {

constexpr std::int64_t kFirstProvisionalId = std::int64_t{1} << 62;

/// Whether it may change the properties or definition of an entity that exists. The others must
/// work even where those are unreadable.
bool mayEdit(const Request& request) {
  const Operation& operation = request.operation;
  return !std::holds_alternative<Create>(operation) && !std::holds_alternative<Rename>(operation) &&
         !std::holds_alternative<Drop>(operation) && !std::holds_alternative<Undrop>(operation);
}

}  // namespace

store::RequestId PendingJournal::nextProvisionalId() const {
  return store::RequestId{kFirstProvisionalId + std::ssize(entries_)};
}

std::optional<std::size_t> PendingJournal::entryOf(store::RequestId id) {
  if (toInt(id) < kFirstProvisionalId) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(toInt(id) - kFirstProvisionalId);
}

void PendingJournal::beforeStep(const Request& request, const store::Path& path) {
  if (Node* target = mayEdit(request) ? workspace_.find(path) : nullptr) {
    recorder_.beforeEdit(*target);
  }
}

NodeVersion PendingJournal::takeVersion(Node& node) {
  node.row.version = Version{toInt(node.row.version) + 1};
  recorder_.noteVersion(node);
  return {&node, node.row.version};
}

std::string PendingJournal::replacedBy(const PendingRequest& entry, const NodeVersion& made) const {
  return entry.madeVersions ? recorder_.replacedBy(*made.node, made.version) : "";
}

PendingRequest& PendingJournal::record(PendingRequest entry, const Effect& effect) {
  for (const ChangedEntity& entity : effect.changed) {
    std::string differences = encodeDifferences(entity.differences);
    differences.shrink_to_fit();
    entry.versions.emplace_back(takeVersion(*entity.node), std::move(differences));
  }
  if (effect.changed.empty()) {
    entry.versions.emplace_back(takeVersion(*effect.carrier), encodeDifferences({}));
  }
  entry.carrier = {effect.carrier, effect.carrier->row.version};
  if (entry.targets.empty()) {
    entry.targets.push_back(effect.target != nullptr ? entry.carrier : NodeVersion());
  }
  return add(std::move(entry));
}

PendingRequest& PendingJournal::recordPlan(PendingRequest entry) {
  entry.carrier = entries_.front().carrier;
  entry.madeVersions = false;
  entry.versions.emplace_back(entry.carrier, encodeDifferences({}));
  return add(std::move(entry));
}

PendingRequest& PendingJournal::add(PendingRequest entry) {
  if (entry.key) {
    entry.carrier.node->addKey(*entry.key);
  }
  return entries_.emplace_back(std::move(entry));
}

}  // namespace idemcat::catalog
