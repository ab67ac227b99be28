#include "catalog/read/entity_tree.hpp"

#include <algorithm>
#include <utility>

#include "catalog/names.hpp"
#include "idemcat/error.hpp"
#include "model/properties.hpp"

namespace idemcat::catalog {

using store::EntityRow;

bool droppedBefore(const EntityRow& a, const EntityRow& b) {
  return a.droppedBy && b.droppedBy ? a.droppedBy < b.droppedBy
                                    : std::pair(a.deletedAt, a.id) < std::pair(b.deletedAt, b.id);
}

EntityTree::EntityTree(std::vector<EntityRow> rows) {
  for (EntityRow& row : rows) {
    const EntityId id = row.id;
    rows_.emplace(id, std::move(row));
  }
}

const EntityRow* EntityTree::find(EntityId id) const {
  const auto found = rows_.find(id);
  return found == rows_.end() ? nullptr : &found->second;
}

std::vector<const EntityRow*> EntityTree::lineOf(const EntityRow& row) const {
  std::vector<const EntityRow*> line;
  for (const EntityRow* at = &row; at != nullptr && std::ssize(line) < store::kMaxDepth;
       at = find(at->parent)) {
    line.push_back(at);
  }
  return line;
}

store::Path EntityTree::pathOf(const EntityRow& row) const {
  const std::vector<const EntityRow*> line = lineOf(row);
  store::Path path;
  if (line.back()->parent != store::kRoot) {
    path.assign(2, std::string(kLostAncestors));
  }
  std::for_each(line.rbegin(), line.rend(), [&](const EntityRow* at) { path.push_back(at->name); });
  return path;
}

EntityRef EntityTree::refOf(const EntityRow& row) const {
  return refAt(row, pathOf(row));
}

std::vector<const EntityRow*> EntityTree::follow(const store::Path& path) const {
  std::vector<const EntityRow*> line;
  for (const std::string& name : path) {
    const EntityId parent = line.empty() ? store::kRoot : line.back()->id;
    const auto child = std::ranges::find_if(rows_, [&](const auto& entry) {
      return entry.second.parent == parent && entry.second.name == name && !entry.second.deletedAt;
    });
    if (child == rows_.end()) {
      break;
    }
    line.push_back(&child->second);
  }
  return line;
}

Properties catalogPropertiesOf(const EntityTree& tree, const store::EntityRow& row) {
  try {
    for (const store::EntityRow* above : tree.lineOf(row)) {
      if (above->kind == toString(Kind::catalog)) {
        return model::decodeProperties(above->properties);
      }
    }
  } catch (const Error&) {
    // It is `check` that reports a damaged row.
  }
  return {};
}

}  // namespace idemcat::catalog
