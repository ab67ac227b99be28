#include "catalog/undo/tree_sketch.hpp"

#include "base/fail.hpp"
#include "catalog/kinds.hpp"
#include "catalog/names.hpp"

namespace idemcat::catalog {

TreeSketch::Place TreeSketch::placeOf(const Node& node) const {
  const auto drawn = places_.find(&node);
  return drawn != places_.end() ? drawn->second : Place{node.parent, node.row.name, node.isLive()};
}

Name TreeSketch::nameOf(const Node& node) const {
  std::vector<std::string> parts;
  for (const Node* at = &node; at->asRead; at = placeOf(*at).parent) {
    if (!placeOf(*at).isLive) {
      write_.failOnLaterChange(*at, "dropped", changes(member::kDropped));
    }
    parts.push_back(placeOf(*at).name);
  }
  parts.pop_back();  // The metalake.
  return Name({parts.rbegin(), parts.rend()});
}

void TreeSketch::put(const Node& node, Place place) {
  if (const Place old = placeOf(node); old.isLive) {
    holders_[{old.parent, old.name}] = nullptr;
  }
  if (place.isLive) {
    holders_[{place.parent, place.name}] = &node;
  }
  places_[&node] = std::move(place);
}

void TreeSketch::setLive(const std::vector<Node*>& nodes, bool isLive) {
  for (Node* node : nodes) {
    Place place = placeOf(*node);
    place.isLive = isLive;
    put(*node, std::move(place));
  }
}

const Node& TreeSketch::rootOf(const NodeSet& subtree) const {
  const Node* root = *subtree.begin();
  while (subtree.contains(placeOf(*root).parent)) {
    root = placeOf(*root).parent;
  }
  return *root;
}

TreeSketch::Place TreeSketch::patched(const Node& node, const Json& patch) const {
  Place place = placeOf(node);
  place.name = patch.value(member::kName, place.name);
  if (patch.contains(member::kParent) && node.parent->asRead) {
    place.parent = write_.workspace.byId(EntityId{patch[member::kParent].get<std::int64_t>()});
  }
  return place;
}

const Node* TreeSketch::holderOf(const Place& place) const {
  const auto drawn = holders_.find({place.parent, place.name});
  return drawn != holders_.end() ? drawn->second
                                 : write_.workspace.liveChild(*place.parent, place.name);
}

Name TreeSketch::nameFor(const Place& place) const {
  return (place.parent->asRead ? nameOf(*place.parent) : Name()).child(place.name);
}

void TreeSketch::requireFree(const Place& place, const Node& node) const {
  if (place.parent == nullptr) {
    fail(ErrorCode::notFound, "a purge has removed the schema that {} came from",
         label(node.ref()));
  }
  static_cast<void>(nameFor(place));
  if (const Node* holder = holderOf(place)) {
    write_.failOnLaterChange(*holder, "given the name that it needs to", changesPlace);
  }
}

Rename TreeSketch::renameBack(Node& node, const Json& replaced) {
  const Place place = patched(node, replaced);
  const Name name = nameOf(node);
  requireFree(place, node);
  put(node, place);
  return {name, nameFor(place)};
}

std::optional<Rename> TreeSketch::tryToRenameBack(Node& node, const Json& replaced) {
  // No step would find a metalake under another name, so neither would its drop.
  if (const Place place = patched(node, replaced);
      place.parent != nullptr && place.parent->asRead && placeOf(*place.parent).isLive &&
      holderOf(place) == nullptr) {
    return renameBack(node, replaced);
  }
  setHome(node, replaced);
  return std::nullopt;
}

void TreeSketch::setHome(const Node& node, const Json& state) {
  homes_.insert_or_assign(&node, patched(node, state));
}

Request TreeSketch::drop(const std::vector<Node*>& nodes) {
  const NodeSet all(nodes.begin(), nodes.end());
  const Node& root = rootOf(all);
  for (Node* node : nodes) {
    for (const Node* child :
         mayHaveChildren(node->row) ? write_.workspace.liveChildren(*node) : std::vector<Node*>()) {
      if (const Place place = placeOf(*child);
          place.isLive && place.parent == node && !all.contains(child)) {
        write_.failOnLaterChange(*child,
                                 fmt::format("filled {}, which would go, with", label(node->ref())),
                                 changesPlace);
      }
    }
  }
  Request request{.operation = Drop{.name = nameOf(root), .cascade = nodes.size() > 1},
                  .ifId = root.row.id};
  setLive(nodes, false);
  return request;
}

Request TreeSketch::undrop(const std::vector<Node*>& nodes) {
  const NodeSet all(nodes.begin(), nodes.end());
  const Node& root = rootOf(all);
  const auto home = homes_.extract(&root);
  const Place lies = placeOf(root);
  Place goes = home ? home.mapped() : lies;
  requireFree(goes, root);
  // It may have been restored and dropped again since, and then with other children.
  const auto requireTaken = [&](const Node& node, bool expected) {
    if (!places_.contains(&root) && root.row.droppedBy &&
        (node.row.droppedBy == root.row.droppedBy) != expected) {
      write_.failOnLaterChange(node, "dropped", changes(member::kDropped));
    }
  };
  for (Node* node : nodes) {
    requireTaken(*node, true);
    if (homes_.contains(node)) {
      write_.failOnLaterChange(*node, "renamed", changesPlace);
    }
    for (const Node* child : mayHaveChildren(node->row) ? write_.workspace.droppedChildren(*node)
                                                        : std::vector<Node*>()) {
      requireTaken(*child, all.contains(child));
    }
  }
  Undrop request{.name = lies.parent->asRead ? nameFor(lies) : Name(),
                 .id = root.row.id,
                 .newName = home ? std::optional(nameFor(goes)) : std::nullopt};
  goes.isLive = false;
  put(root, std::move(goes));
  setLive(nodes, true);
  return {std::move(request)};
}

}  // namespace idemcat::catalog
