#pragma once

#include <map>
#include <optional>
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
  /// `replaced` is the patch of a restoring under a new name. Where the old one cannot be had, this
  /// gives no request, and makes it the entity's home.
  std::optional<Rename> tryToRenameBack(Node& node, const Json& replaced);
  /// Has undrop() restore `node` to the name and parent in `state`, and not where it lies.
  void setHome(const Node& node, const Json& state);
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
  /// That of `node`, with the name and the parent that `patch` has. A purged parent is null.
  [[nodiscard]] Place patched(const Node& node, const Json& patch) const;
  [[nodiscard]] const Node* holderOf(const Place& place) const;
  /// As a request's new name.
  [[nodiscard]] Name nameFor(const Place& place) const;
  [[nodiscard]] const Node& rootOf(const NodeSet& subtree) const;
  void put(const Node& node, Place place);
  void setLive(const std::vector<Node*>& nodes, bool isLive);
  void requireFree(const Place& place, const Node& node) const;

  UndoneWrite write_;
  std::unordered_map<const Node*, Place> places_;
  std::unordered_map<const Node*, Place> homes_;
  /// Who has each name that has changed hands; null for one that is free.
  std::map<std::pair<const Node*, std::string>, const Node*> holders_;
};

}  // namespace idemcat::catalog
