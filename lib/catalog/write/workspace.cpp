#include "catalog/write/workspace.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/cursor.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/locations.hpp"
#include "catalog/names.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/read/not_found.hpp"
#include "catalog/read/row_to_entity.hpp"
#include "model/properties.hpp"
#include "model/table/table_metadata.hpp"

namespace idemcat::catalog {
namespace {

[[noreturn]] void failOnChangeBetweenReads() {
  throw OptimisticLockConflict("another writer changed what this one was reading");
}

template <typename Decode>
auto decodePartOf(const Node& node, Decode decode) {
  try {
    return decode();
  } catch (Error& error) {
    error.addContext(label(node.ref()));
    throw;
  }
}

template <typename Iterator>
std::vector<Node*> nodesIn(Iterator first, Iterator last) {
  std::vector<Node*> nodes;
  for (; first != last; ++first) {
    if (first->second != nullptr) {
      nodes.push_back(first->second);
    }
  }
  return nodes;
}

}  // namespace

Workspace::Workspace(Engine& engine, store::Txn& txn, const store::ReadSet& first)
    : txn_(txn), options_(engine.options()) {
  store::Snapshot snapshot = txn_.read(first);
  now_ = engine.timeOf(snapshot);
  adopt(std::move(snapshot.entities));
  for (store::KeyRecord& record : snapshot.keys) {
    const Key key = record.key;
    keys_.emplace(key, std::move(record));
  }
  // Where a path ends short, the snapshot says that the next name is free.
  for (const store::Path& path : first.paths) {
    Node* at = &root_;
    for (auto name = path.begin(); at != nullptr && name != path.end(); ++name) {
      at = at->children().live[*name];
    }
  }
}

const store::KeyRecord* Workspace::keyRecord(const Key& key) const {
  const auto found = keys_.find(key);
  return found == keys_.end() ? nullptr : &found->second;
}

void Workspace::requireClaimsUnchanged(const std::vector<Key>& keys) {
  for (const auto& record : txn_.read({.keys = keys, .detail = store::Detail::summary}).keys) {
    const store::KeyRecord* earlier = keyRecord(record.key);
    if (record.claim && (earlier == nullptr || earlier->claim != record.claim)) {
      failOnChangeBetweenReads();
    }
  }
}

Node* Workspace::byId(EntityId id) const {
  const auto found = byId_.find(id);
  return found == byId_.end() ? nullptr : found->second;
}

void Workspace::fetch(std::vector<EntityId> ids) {
  std::erase_if(ids, [&](EntityId id) { return byId_.contains(id); });
  if (!ids.empty()) {
    adopt(txn_.read({.ids = std::move(ids)}).entities);
  }
}

Workspace::LivePrefix Workspace::livePrefix(const store::Path& path) {
  Node* at = &root_;
  std::size_t depth = 0;
  for (; depth < path.size(); ++depth) {
    Node* child = liveChild(*at, path[depth]);
    if (child == nullptr) {
      break;
    }
    at = child;
  }
  return {*at, depth};
}

Node* Workspace::find(const store::Path& path) {
  const LivePrefix found = livePrefix(path);
  return found.depth == path.size() ? &found.node : nullptr;
}

Node& Workspace::require(const store::Path& path) {
  if (Node* node = find(path)) {
    return *node;
  }
  throw explainMissing(path);
}

Error Workspace::explainMissing(const store::Path& path) {
  const LivePrefix found = livePrefix(path);
  const std::string& name = path[found.depth];
  const bool storeIsBehind = std::ranges::any_of(nodes_, [&](const Node& node) {
    return node.asRead ? node.isChanged() && node.asRead->name == name : &node == &found.node;
  });
  if (storeIsBehind) {
    return {ErrorCode::notFound,
            fmt::format("{} does not exist after the steps before this one", displayName(path))};
  }
  return notFound(txn_, path, found.depth, found.node.row.id);
}

Node* Workspace::liveChild(Node& parent, const std::string& name) {
  if (!parent.knowsAllChildren_ && !parent.children().live.contains(name)) {
    for (store::EntityRow& row : childrenNamed(txn_, parent.row.id, name, false)) {
      adoptChild(std::move(row));
    }
  }
  return parent.children().live[name];
}

Node* Workspace::anyLiveChild(Node& parent) {
  if (!parent.knowsAllChildren_) {
    Cursor rows(txn_, store::ChildScan{.parent = parent.row.id});
    while (auto row = rows.next()) {
      if (Node& child = adoptChild(std::move(*row)); child.isLive() && child.parent == &parent) {
        return &child;
      }
    }
    parent.knowsAllChildren_ = true;
  }
  const std::vector<Node*> children = liveChildren(parent);
  return children.empty() ? nullptr : children.front();
}

std::vector<Node*> Workspace::liveChildren(Node& parent) {
  if (!std::exchange(parent.knowsAllChildren_, true)) {
    Cursor rows(txn_, store::ChildScan{.parent = parent.row.id});
    while (auto row = rows.next()) {
      adoptChild(std::move(*row));
    }
  }
  return nodesIn(parent.children().live.begin(), parent.children().live.end());
}

std::vector<Node*> Workspace::caseTwins(Node& parent, const std::string& name) {
  const auto [index, isNew] = byLowerCase_.try_emplace(&parent);
  for (Node* child : isNew ? liveChildren(parent) : std::vector<Node*>()) {
    if (child->asRead) {
      index->second.emplace(lowerCase(child->row.name), child);
    }
  }
  const std::string lower = lowerCase(name);
  const auto [first, last] = index->second.equal_range(lower);
  std::vector<Node*> twins = nodesIn(first, last);
  std::erase_if(twins, [&](const Node* twin) {
    return !twin->isLive() || twin->parent != &parent || twin->row.name == name ||
           lowerCase(twin->row.name) != lower;
  });
  return twins;
}

std::vector<Node*> Workspace::droppedChildren(Node& parent) {
  if (!std::exchange(parent.knowsAllDroppedChildren_, true)) {
    Cursor rows(txn_, store::ChildScan{.parent = parent.row.id, .dropped = true});
    while (auto row = rows.next()) {
      adoptChild(std::move(*row));
    }
  }
  return nodesIn(parent.children().dropped.begin(), parent.children().dropped.end());
}

std::vector<Node*> Workspace::droppedChildren(Node& parent, const std::string& name) {
  if (!parent.knowsAllDroppedChildren_) {
    for (store::EntityRow& row : childrenNamed(txn_, parent.row.id, name, true)) {
      adoptChild(std::move(row));
    }
  }
  const auto [first, last] = parent.children().dropped.equal_range(name);
  return nodesIn(first, last);
}

Properties& Workspace::properties(Node& node) {
  if (!node.properties_) {
    node.properties_ = std::make_unique<Properties>(
        decodePartOf(node, [&] { return model::decodeProperties(node.row.properties); }));
  }
  return *node.properties_;
}

model::Table& Workspace::table(Node& node) {
  if (!node.table_) {
    complete(node);
    node.table_ = decodePartOf(node, [&] { return model::Table::load(storedIn(node.row)); });
    if (node.asRead) {
      node.asRead->whereabouts = Whereabouts::of(node.table_->contents());
    }
  }
  return *node.table_;
}

model::View& Workspace::view(Node& node) {
  if (!node.view_) {
    complete(node);
    node.setView(decodePartOf(node, [&] { return model::View::load(storedIn(node.row)); }));
    if (node.asRead) {
      node.asRead->whereabouts = Whereabouts::of(node.view_->contents());
    }
  }
  return *node.view_;
}

Whereabouts Workspace::whereabouts(Node& node) {
  if (node.shelvedAt_) {
    return *node.shelvedAt_;
  }
  return node.kind() == Kind::view ? Whereabouts::of(view(node).contents())
                                   : Whereabouts::of(table(node).contents());
}

DecodedWindow& Workspace::window(Node& node) {
  if (!node.window_) {
    if (!node.row.internalProperties) {
      complete(std::vector{&node}, store::Detail::window);
    }
    node.window_ = std::make_unique<DecodedWindow>(readWindow(*node.row.internalProperties));
  }
  return *node.window_;
}

void Workspace::complete(Node& node) {
  if (!node.row.extension) {
    complete(std::vector{&node});
  }
}

void Workspace::complete(std::vector<Node*> nodes, store::Detail detail) {
  std::erase_if(nodes, [](const Node* node) { return node->row.extension.has_value(); });
  if (nodes.empty()) {
    return;
  }
  store::ReadSet set{.detail = detail};
  for (const Node* node : nodes) {
    set.ids.push_back(node->row.id);
  }
  const EntityTree tree(txn_.read(set).entities);
  for (Node* node : nodes) {
    const store::EntityRow* whole = tree.find(node->row.id);
    if (whole == nullptr || whole->version != node->asRead->version) {
      failOnChangeBetweenReads();
    }
    node->row.internalProperties = whole->internalProperties;
    node->row.extension = whole->extension;
    node->row.segments = whole->segments;
  }
}

Node& Workspace::create(Node& parent, Kind kind, const std::string& name) {
  Node& node = nodes_.emplace_back();
  node.row = {.kind = std::string(toString(kind)),
              .name = name,
              .definition = "{}",
              .internalProperties = std::string(kNoInternalProperties),
              .extension = "{}"};
  node.parent = &parent;
  node.properties_ = std::make_unique<Properties>();
  node.markEdited();
  node.knowsAllChildren_ = true;
  node.knowsAllDroppedChildren_ = true;
  parent.children().live[name] = &node;
  return node;
}

void Workspace::move(Node& node, Node& parent, const std::string& name) {
  unlink(node);
  node.parent = &parent;
  node.row.name = name;
  if (node.isLive()) {
    parent.children().live[name] = &node;
  } else {
    parent.children().dropped.emplace(name, &node);
  }
}

void Workspace::unlink(Node& node) {
  if (node.isLive()) {
    node.parent->children().live[node.row.name] = nullptr;
    return;
  }
  auto& dropped = node.parent->children().dropped;
  dropped.erase(std::find_if(dropped.lower_bound(node.row.name), dropped.end(),
                             [&](const auto& entry) { return entry.second == &node; }));
}

void Workspace::drop(Node& node, store::RequestId request) const {
  node.row.deletedAt = now_;
  node.row.droppedBy = request;
  node.parent->children().live[node.row.name] = nullptr;
  node.parent->children().dropped.emplace(node.row.name, &node);
}

void Workspace::restore(Node& node) {
  unlink(node);
  node.row.deletedAt.reset();
  node.row.droppedBy.reset();
  node.parent->children().live[node.row.name] = &node;
}

void Workspace::adopt(std::vector<store::EntityRow> rows) {
  // By id, so that every writer updates rows in the same order.
  std::ranges::sort(rows, {}, &store::EntityRow::id);
  const std::size_t firstNew = nodes_.size();
  for (store::EntityRow& row : rows) {
    if (!byId_.contains(row.id)) {
      addNode(std::move(row));
    }
  }
  for (std::size_t i = firstNew; i < nodes_.size(); ++i) {
    link(nodes_[i]);
  }
}

Node& Workspace::adoptChild(store::EntityRow row) {
  if (Node* known = byId(row.id)) {
    if (known->asRead->version != row.version) {
      failOnChangeBetweenReads();
    }
    return *known;
  }
  Node& node = addNode(std::move(row));
  link(node);
  return node;
}

Node& Workspace::addNode(store::EntityRow row) {
  Node& node = nodes_.emplace_back();
  node.asRead = std::make_unique<Node::AsRead>(
      Node::AsRead{row.parent, row.name, row.version, row.deletedAt, row.droppedBy});
  node.row = std::move(row);
  byId_.emplace(node.row.id, &node);
  return node;
}

void Workspace::link(Node& node) {
  node.parent = node.row.parent == store::kRoot ? &root_ : byId(node.row.parent);
  if (node.parent == nullptr) {
    return;
  }
  if (!node.isLive()) {
    node.parent->children().dropped.emplace(node.row.name, &node);
  } else if (!node.parent->children().live.try_emplace(node.row.name, &node).second) {
    failOnChangeBetweenReads();
  }
}

}  // namespace idemcat::catalog
