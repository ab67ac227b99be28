#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "catalog/undo/later_change.hpp"
#include "catalog/undo/recorded_write.hpp"

namespace idemcat::catalog {

/// The tree as the steps of an undo so far will leave it, drawn over a workspace that it only
/// reads. Each change gives its request, or throws `versionConflict` if a later write is in its
/// way.
class TreeSketch {
 public:
  explicit TreeSketch(UndoneWrite write) : write_(write) {}

  /// The name by which the next step finds `node`.
  [[nodiscard]] Name nameOf(const Node& node) const;

  /// `replaced` is the patch of a rename.
  Rename renameBack(Node& node, const Json& replaced);
  /// `nodes` are what one request created or restored, which is all that may go.
  Request drop(const std::vector<Node*>& nodes);
  /// `nodes` are what one request dropped, which is all that may come back.
  Request undrop(const std::vector<Node*>& nodes);

 private:
  using NodeSet = std::unordered_set<const Node*>;

  struct Place {
    Node* parent = nullptr;
    std::string name;
    bool isLive = true;
  };

  [[nodiscard]] Place placeOf(const Node& node) const;
  [[nodiscard]] const Node& rootOf(const NodeSet& subtree) const;
  void put(Node& node, Place place);
  void setLive(const std::vector<Node*>& nodes, bool isLive);
  void requireFree(const Place& place);

  UndoneWrite write_;
  std::unordered_map<const Node*, Place> places_;
  /// Who has each name that has changed hands; null for one that is free.
  std::map<std::pair<const Node*, std::string>, Node*> holders_;
};

}  // namespace idemcat::catalog
