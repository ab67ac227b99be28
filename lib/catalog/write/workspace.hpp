#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/engine.hpp"
#include "catalog/write/node.hpp"

namespace idemcat::catalog {

/// The tree as one attempt sees it: what it has read, under what its steps have changed.
/// It reads more when asked for what it lacks, decodes each part once, and writes nothing.
class Workspace {
 public:
  /// Reads `first` from one snapshot.
  Workspace(Engine& engine, store::Txn& txn, const store::ReadSet& first);

  [[nodiscard]] Timestamp now() const { return now_; }
  store::Txn& txn() { return txn_; }
  [[nodiscard]] const CatalogOptions& options() const { return options_; }
  /// Parents come before the children that were created under them.
  std::deque<Node>& nodes() { return nodes_; }

  /// What the first read found of a key; null if nothing.
  [[nodiscard]] const store::KeyRecord* keyRecord(const Key& key) const;
  /// Throws OptimisticLockConflict if one of `keys` has been claimed since the first read.
  void requireClaimsUnchanged(const std::vector<Key>& keys);

  /// Null if it has not been read.
  [[nodiscard]] Node* byId(EntityId id) const;
  /// Reads those that exist, and their ancestors.
  void fetch(std::vector<EntityId> ids);

  /// The deepest live entity on a path, or the root, and how many names lead to it.
  struct LivePrefix {
    Node& node;
    std::size_t depth;
  };
  LivePrefix livePrefix(const store::Path& path);
  /// Null unless it is live.
  Node* find(const store::Path& path);
  /// Throws `notFound`.
  Node& require(const store::Path& path);
  /// The `notFound` for a path that find() does not find.
  Error explainMissing(const store::Path& path);

  Node* liveChild(Node& parent, const std::string& name);
  Node* anyLiveChild(Node& parent);
  std::vector<Node*> liveChildren(Node& parent);
  /// The live children that were there before this write, under `name` in another letter case.
  std::vector<Node*> caseTwins(Node& parent, const std::string& name);
  std::vector<Node*> droppedChildren(Node& parent);
  std::vector<Node*> droppedChildren(Node& parent, const std::string& name);

  /// Each throws `damaged`, but for the window, which reports its damage.
  Properties& properties(Node& node);
  model::Table& table(Node& node);
  model::View& view(Node& node);
  /// Of a table or a view.
  Whereabouts whereabouts(Node& node);
  DecodedWindow& window(Node& node);
  /// Reads the large columns, if they have not been.
  void complete(Node& node);
  void complete(std::vector<Node*> nodes, store::Detail detail = store::Detail::whole);

  // These keep the tree in order. Versions are the PendingJournal's.
  Node& create(Node& parent, Kind kind, const std::string& name);
  static void move(Node& node, Node& parent, const std::string& name);
  void drop(Node& node, store::RequestId request) const;
  static void restore(Node& node);

 private:
  void adopt(std::vector<store::EntityRow> rows);
  Node& adoptChild(store::EntityRow row);
  Node& addNode(store::EntityRow row);
  void link(Node& node);
  static void unlink(Node& node);

  store::Txn& txn_;
  const CatalogOptions& options_;
  Timestamp now_;
  Node root_;
  std::deque<Node> nodes_;
  std::unordered_map<EntityId, Node*> byId_;
  std::unordered_map<Key, store::KeyRecord> keys_;
  /// For each parent that caseTwins() has been asked about.
  std::unordered_map<const Node*, std::unordered_multimap<std::string, Node*>> byLowerCase_;
};

}  // namespace idemcat::catalog
