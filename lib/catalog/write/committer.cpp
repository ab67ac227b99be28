#include "catalog/write/committer.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/journal.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/kinds.hpp"
#include "catalog/locations.hpp"
#include "catalog/names.hpp"
#include "catalog/reclaim/file_request.hpp"
#include "catalog/reclaim/old_metadata.hpp"
#include "catalog/write/location_claims.hpp"
#include "model/properties.hpp"

namespace idemcat::catalog {
namespace {

constexpr std::size_t kKeysWorthAWarning = 8'000;

/// `row` without its large columns.
store::EntityRow summaryOf(const store::EntityRow& row) {
  return {row.id,        row.parent,    row.kind,          row.name,       row.version,
          row.deletedAt, row.droppedBy, row.purgedThrough, row.definition, row.properties};
}

/// The id of a step in a JSON plan may hold a NUL, and PostgreSQL's text may not.
std::string storable(std::string_view text) {
  return text.find('\0') == std::string_view::npos ? std::string(text) : printable(text);
}

/// Whether its window can give rise to no error or warning, and so needs no text until it is
/// queued.
bool hasPlainWindow(const Node& node) {
  return !node.asRead && node.newKeys().size() < kKeysWorthAWarning && !node.filesAskedForAt();
}

bool wasLive(const Node& node) {
  return node.asRead && !node.asRead->deletedAt;
}

/// Whether it comes to stand under a parent that did not have it, or did not have it live.
bool joinsParent(const Node& node) {
  return !node.asRead || node.asRead->parent != node.row.parent ||
         (node.isLive() && !wasLive(node));
}

bool leavesItsName(const Node& node) {
  return wasLive(node) &&
         (node.asRead->parent != node.row.parent || node.asRead->name != node.row.name);
}

}  // namespace

Committer::Committer(Workspace& workspace, const PendingJournal& journal, MetadataFiles& files,
                     bool dryRun)
    : workspace_(workspace), journal_(journal), files_(files), dryRun_(dryRun) {
  drafts_.reserve(workspace_.nodes().size());
  for (Node& node : workspace_.nodes()) {
    if (node.isChanged()) {
      drafts_.push_back({&node});
    }
  }
}

void Committer::encode() {
  for (Draft& draft : drafts_) {
    inHand_ = draft.node;
    if (!hasPlainWindow(*draft.node)) {
      encodeKeys(draft);
      encodeFileRequest(draft);
    }
  }
  for (const Draft& draft : drafts_) {
    inHand_ = draft.node;
    if (hasDefinition(draft.node->row)) {
      files_.publish(workspace_, *draft.node, dryRun_);
    }
  }
}

const std::string* Committer::warningAbout(const Node* node) const {
  const auto found = warnings_.find(node);
  return found == warnings_.end() ? nullptr : &found->second;
}

void Committer::encodeKeys(Draft& draft) {
  Node& node = *draft.node;
  if (node.newKeys().empty() && (!node.asRead || !node.row.internalProperties)) {
    return;  // A cascade does not read its children's windows only to tidy them.
  }
  DecodedWindow& window = workspace_.window(node);
  if (window.damage) {
    if (!node.newKeys().empty()) {
      failOnDamagedWindow(node.ref(), *window.damage);
    }
    warnings_[&node] = describeDamagedWindow(node.ref(), *window.damage);
    return;
  }
  std::vector<WindowEntry>& entries = window.entries;
  const Timestamp now = workspace_.now();
  const auto expired = std::erase_if(entries, [&](const auto& old) { return !old.isLive(now); });
  if (!node.newKeys().empty()) {
    try {
      recordKeys(entries, node.newKeys(), now);
    } catch (Error& full) {
      full.addContext(label(node.ref()));
      throw;
    }
  } else if (expired == 0 && !node.hasReplacedWindow()) {
    return;
  }
  if (entries.size() >= kKeysWorthAWarning) {
    warnings_[&node] = fmt::format(
        "{} carries {} live keys, and keyed writes stop at {}; a shorter TTL frees "
        "slots sooner",
        label(node.ref()), entries.size(), kMaxLiveKeys);
  }
  draft.internalProperties = node.encodeWindow();
}

void Committer::encodeFileRequest(Draft& draft) {
  const Node& node = *draft.node;
  if (const std::optional<Version> version = node.filesAskedForAt()) {
    draft.internalProperties = withFilesAskedFor(
        draft.internalProperties.value_or(*node.row.internalProperties), *version, node.ref());
  }
}

std::optional<std::string> Committer::encodeContent(Draft& draft) {
  Node& node = *draft.node;
  if (!node.hasNewContent()) {
    return std::nullopt;
  }
  node.row.properties = model::encodeProperties(workspace_.properties(node));
  if (!hasDefinition(node.row)) {
    return std::nullopt;
  }
  draft.hasMoved = node.asRead && locationsOf(workspace_.whereabouts(node)) !=
                                      locationsOf(*node.asRead->whereabouts);
  model::StoredTable stored =
      node.kind() == Kind::view ? workspace_.view(node).store() : workspace_.table(node).store();
  node.row.definition = std::move(stored.definition);
  draft.segments = std::move(stored.segments);
  return std::move(stored.extension);
}

void Committer::commit(const std::string& actor, EntityId confirmed, LocationClaims* claims) {
  if (dryRun_) {
    return;
  }
  store::Txn& txn = workspace_.txn();
  files_.write();
  OldMetadata oldMetadata(workspace_);
  if (!drafts_.empty()) {
    assignIds();
    holdParents();
    writeEntities();
    writeSegments();
    writeLocations();
    writeJournal(actor);
    if (claims != nullptr) {
      claims->confirm();
    }
  } else {
    txn.queue(store::ConfirmDurable{confirmed});
  }
  try {
    txn.commit();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::outcomeUnknown) {
      files_.keep();
    }
    throw;
  }
  files_.keep();
  oldMetadata.remove();
}

std::optional<WriteNumber> Committer::write() const {
  return requestIds_.empty() ? std::nullopt
                             : std::optional(WriteNumber{toInt(requestIds_.front())});
}

void Committer::assignIds() {
  store::Txn& txn = workspace_.txn();
  const auto created = static_cast<std::size_t>(
      std::ranges::count_if(drafts_, [](const Draft& draft) { return !draft.node->asRead; }));
  if (created > 0) {
    const std::vector<EntityId> ids = txn.allocateEntityIds(created);
    for (auto id = ids.begin(); const Draft& draft : drafts_) {
      if (!draft.node->asRead) {
        draft.node->row.id = *id++;
      }
    }
  }
  requestIds_ = txn.allocateRequestIds(journal_.entries().size());
  for (const Draft& draft : drafts_) {
    store::EntityRow& row = draft.node->row;
    if (draft.node->parent != nullptr) {
      row.parent = draft.node->parent->row.id;
    }
    if (const auto entry = row.droppedBy ? PendingJournal::entryOf(*row.droppedBy) : std::nullopt) {
      row.droppedBy = requestIds_[*entry];
    }
  }
}

void Committer::holdParents() {
  std::set<EntityId> parents;
  for (const Draft& draft : drafts_) {
    const Node& node = *draft.node;
    // A parent that is written is held by its own version check.
    if (joinsParent(node) && node.row.parent != store::kRoot && !node.parent->isChanged()) {
      parents.insert(node.row.parent);
    }
  }
  for (const EntityId parent : parents) {
    workspace_.txn().queue(store::HoldParent{parent});
  }
}

void Committer::writeEntities() {
  store::Txn& txn = workspace_.txn();
  // Names are freed before they are taken. In a swap there is no such order, so a row that leaves
  // its name is first parked among the dropped.
  for (const Draft& draft : drafts_) {
    if (const Node& node = *draft.node;
        drafts_.size() > 1 && node.isLive() && leavesItsName(node)) {
      store::EntityRow parked = summaryOf(node.row);
      parked.version = node.asRead->version;
      parked.deletedAt = workspace_.now();
      txn.queue(store::UpdateEntity{std::move(parked), node.asRead->version});
    }
  }
  const auto isDropped = [](const Draft& draft) {
    return wasLive(*draft.node) && !draft.node->isLive();
  };
  if (!std::ranges::is_partitioned(drafts_, isDropped)) {  // It would take a copy of them all.
    std::stable_partition(drafts_.begin(), drafts_.end(), isDropped);
  }
  for (Draft& draft : drafts_) {
    const Node& node = *draft.node;
    if (hasPlainWindow(node)) {
      encodeKeys(draft);
    }
    std::optional<std::string> extension = encodeContent(draft);
    store::EntityRow row = summaryOf(node.row);
    row.internalProperties = std::move(draft.internalProperties);
    row.extension = std::move(extension);
    if (node.asRead) {
      txn.queue(store::UpdateEntity{std::move(row), node.asRead->version, node.asRead->droppedBy});
    } else {
      row.internalProperties =
          std::move(row.internalProperties).value_or(*node.row.internalProperties);
      row.extension = std::move(row.extension).value_or(*node.row.extension);
      txn.queue(store::InsertEntity{std::move(row)});
    }
  }
  for (const Draft& draft : drafts_) {
    if (const Node& node = *draft.node;
        node.asRead && !node.isLive() && mayHaveChildren(node.row)) {
      txn.queue(store::ExpectChildless{node.row.id});
    }
  }
}

void Committer::writeSegments() {
  store::Txn& txn = workspace_.txn();
  for (const Draft& draft : drafts_) {
    const store::EntityRow& row = draft.node->row;
    if (!draft.node->hasNewContent()) {
      continue;
    }
    std::map<std::pair<std::string_view, std::int64_t>, const model::Segment*> stored;
    for (const model::Segment& segment : row.segments) {
      stored[{segment.list, segment.number}] = &segment;
    }
    for (const model::Segment& segment : draft.segments) {
      const auto old = stored.extract({segment.list, segment.number});
      if (!old || old.mapped()->lines != segment.lines ||
          old.mapped()->isEssential != segment.isEssential) {
        txn.queue(store::PutSegment{row.id, segment});
      }
    }
    for (const auto& [place, segment] : stored) {
      txn.queue(store::EraseSegment{row.id, segment->list, segment->number});
    }
  }
}

void Committer::writeLocations() {
  store::Txn& txn = workspace_.txn();
  for (const Draft& draft : drafts_) {
    if (draft.hasMoved) {
      txn.queue(store::ClearLocations{draft.node->row.id});
    }
  }
  for (const Draft& draft : drafts_) {
    if (Node& node = *draft.node; draft.hasMoved || (!node.asRead && hasDefinition(node.row))) {
      for (std::string& location : locationsOf(workspace_.whereabouts(node))) {
        txn.queue(store::AddLocation{{std::move(location), node.row.id}});
      }
    }
  }
}

// Kind by kind, since a store may send a run of like operations as one statement.
void Committer::writeJournal(const std::string& actor) {
  store::Txn& txn = workspace_.txn();
  const std::deque<PendingRequest>& entries = journal_.entries();
  std::int64_t writeRows = 0;
  for (const PendingRequest& entry : entries) {
    writeRows += std::ssize(entry.versions);
  }
  for (auto id = requestIds_.begin(); const PendingRequest& entry : entries) {
    StepTargets targets;
    for (const NodeVersion& target : entry.targets) {
      targets.push_back(target.node != nullptr
                            ? std::optional(StepTarget{target.node->row.id, target.version})
                            : std::nullopt);
    }
    store::RequestRow row{.id = *id++,
                          .time = workspace_.now(),
                          .actor = actor,
                          .metalake = entry.metalake,
                          .request = std::string(entry.request),
                          .targets = encodeTargets(targets),
                          .carrier = entry.carrier.node->row.id,
                          .version = entry.carrier.version,
                          .write = write(),
                          .writeRows = writeRows,
                          .reason = std::string(entry.reason),
                          .step = storable(entry.step),
                          .undoes = journal_.undoes()};
    if (entry.key) {
      row.key = entry.key->key;
      row.expiry = entry.key->expiry;
    }
    txn.queue(store::RecordRequest{std::move(row)});
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (const auto& [made, differences] : entries[i].versions) {
      txn.queue(store::RecordVersion{{made.node->row.id, made.version, requestIds_[i], differences,
                                      journal_.replacedBy(entries[i], made)}});
    }
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (const std::optional<WindowEntry>& key = entries[i].key) {
      const store::KeyRecord* earlier = workspace_.keyRecord(key->key);
      txn.queue(
          store::ClaimKey{{key->key, entries[i].carrier.node->row.id, requestIds_[i], key->expiry},
                          earlier != nullptr ? earlier->claim : std::nullopt});
    }
  }
}

}  // namespace idemcat::catalog
