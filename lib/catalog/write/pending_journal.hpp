#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/past/recorder.hpp"
#include "catalog/rules/rules.hpp"

namespace idemcat::catalog {

/// An entity at one of its versions. The node's id is not known until the commit.
struct NodeVersion {
  Node* node = nullptr;
  Version version{};
};

/// A request that this attempt will put in the journal.
struct PendingRequest {
  std::string metalake;
  std::string_view request;
  std::string_view reason{};
  std::string_view step{};
  std::optional<WindowEntry> key{};
  NodeVersion carrier{};
  /// For each of its steps; the node is null for one without a target.
  std::vector<NodeVersion> targets{};
  /// The versions that it made, each with its encoded differences.
  std::vector<std::pair<NodeVersion, std::string>> versions{};
  /// False for a plan that only puts its key on a version of one of its steps.
  bool madeVersions = true;
};

/// Hands out an attempt's versions, and ties each to the request that made it.
class PendingJournal {
 public:
  explicit PendingJournal(Workspace& workspace) : workspace_(workspace), recorder_(workspace) {}

  /// What stands for the next entry's id until the commit allocates one. It is above every stored
  /// id, as the real one will be.
  [[nodiscard]] store::RequestId nextProvisionalId() const;
  /// The entry that a provisional id stands for; nothing for a stored id.
  static std::optional<std::size_t> entryOf(store::RequestId id);

  /// Comes before a request is performed on the entity at `path`, to learn what it replaces.
  void beforeStep(const Request& request, const store::Path& path);
  /// Gives each entity that `effect` changed its next version, and the carrier the key. A key
  /// takes a version even where nothing else changed. What `entry` views must outlive the journal.
  PendingRequest& record(PendingRequest entry, const Effect& effect);
  /// Records a whole plan under its key, on the version that its first entry took.
  PendingRequest& recordPlan(PendingRequest entry);
  /// Says that an entity that has just been made will take no other version.
  void finishWith(const Node& node) { recorder_.forget(node); }
  /// Says which write, if any, all the entries together take back.
  void setUndoes(std::optional<WriteNumber> write) { undoes_ = write; }

  [[nodiscard]] std::optional<WriteNumber> undoes() const { return undoes_; }
  [[nodiscard]] const std::deque<PendingRequest>& entries() const { return entries_; }
  /// What a version of `entry` replaced, once tables are sealed and ids assigned.
  [[nodiscard]] std::string replacedBy(const PendingRequest& entry, const NodeVersion& made) const;

 private:
  NodeVersion takeVersion(Node& node);
  PendingRequest& add(PendingRequest entry);

  Workspace& workspace_;
  Recorder recorder_;
  std::deque<PendingRequest> entries_;
  std::optional<WriteNumber> undoes_;
};

}  // namespace idemcat::catalog
