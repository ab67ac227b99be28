#include <algorithm>
#include <utility>

#include "faults/reference.hpp"

namespace idemcat::test {
namespace {

Path parentOf(const Path& path) {
  return {path.begin(), path.end() - 1};
}

void refuseFor(const std::set<ErrorCode>& reasons) {
  if (!reasons.empty()) {
    throw std::set(reasons);
  }
}

}  // namespace

Reference::Effect Reference::carryOut(const Order& order) {
  switch (order.verb) {
    case Order::Verb::create:
      return create(order);
    case Order::Verb::alter:
    case Order::Verb::commit:
      return alter(order);
    case Order::Verb::rename:
      return move(order);
    case Order::Verb::drop:
      return drop(order);
    case Order::Verb::undrop:
      break;
  }
  return undrop(order);
}

EntityId Reference::require(const Path& path) const {
  const Reach found = reach(path);
  if (!found.rest.empty()) {
    throw Reasons{ErrorCode::notFound};
  }
  return found.deepest;
}

Reference::Reasons Reference::unmetConditions(const Order& order, EntityId id) const {
  const Version version = things_.at(id).version;
  const bool met = order.ifId.value_or(id) == id && order.ifVersion.value_or(version) == version;
  return met ? Reasons() : Reasons{ErrorCode::versionConflict};
}

Reference::Effect Reference::create(const Order& order) {
  const Reach found = reach(order.path);
  EntityId at = found.deepest;
  if (found.rest.empty()) {
    if (!order.lenient || things_.at(at).kind != order.kind) {
      throw Reasons{ErrorCode::alreadyExists};
    }
    return {at, at};
  }
  Reasons reasons;
  if (found.rest.size() > 1 && !order.parents) {
    reasons.insert(ErrorCode::notFound);
  }
  if (things_.at(at).kind == Kind::table) {
    reasons.insert(ErrorCode::invalid);
  }
  refuseFor(reasons);

  std::vector<EntityId> made;
  for (const std::string& name : found.rest) {
    // A plan that fails later was given no ids, and any will do.
    EntityId id{toInt(things_.rbegin()->first) + 1};
    if (!newIds_.empty()) {
      id = newIds_.front();
      newIds_.pop_front();
    }
    things_[id] = {at, at == metalake_ ? Kind::catalog : Kind::schema, name};
    at = made.emplace_back(id);
  }
  things_.at(at).kind = order.kind;
  things_.at(at).properties = order.set;
  return {at, at, made};
}

Reference::Effect Reference::alter(const Order& order) {
  const EntityId id = require(order.path);
  Reasons reasons = unmetConditions(order, id);
  if (order.verb == Order::Verb::commit && things_.at(id).kind != Kind::table) {
    reasons.insert(ErrorCode::notFound);
  }
  refuseFor(reasons);
  for (const auto& [key, value] : order.set) {
    things_.at(id).properties[key] = value;
  }
  return {id, id, {id}};
}

Reference::Effect Reference::move(const Order& order) {
  const EntityId id = require(order.path);
  Thing& thing = things_.at(id);
  Reasons reasons = unmetConditions(order, id);
  const Reach parent = reach(parentOf(order.newPath));
  if (parentOf(order.path) != parentOf(order.newPath) &&
      (thing.kind != Kind::table || order.newPath.front() != order.path.front() ||
       order.newPath.size() < 3 || things_.at(parent.deepest).kind == Kind::table)) {
    reasons.insert(ErrorCode::invalid);
  }
  if (!parent.rest.empty()) {
    reasons.insert(ErrorCode::notFound);
  } else if (liveChild(parent.deepest, order.newPath.back())) {
    reasons.insert(ErrorCode::alreadyExists);
  }
  refuseFor(reasons);
  thing.parent = parent.deepest;
  thing.name = order.newPath.back();
  return {id, id, {id}};
}

Reference::Effect Reference::drop(const Order& order) {
  if (const Reach found = reach(order.path); order.lenient && !found.rest.empty()) {
    return {.carrier = found.deepest};
  }
  const EntityId root = require(order.path);
  std::vector<EntityId> taken{root};
  for (std::size_t next = 0; next < taken.size(); ++next) {
    std::ranges::copy_if(childrenOf(taken[next]), std::back_inserter(taken),
                         [&](EntityId child) { return !things_.at(child).droppedAt; });
  }
  Reasons reasons = unmetConditions(order, root);
  if (taken.size() > 1 && !order.cascade) {
    reasons.insert(ErrorCode::notEmpty);
  }
  refuseFor(reasons);
  for (const EntityId id : taken) {
    things_.at(id).droppedAt = now_;
  }
  return {root, root, drops_.emplace_back(std::move(taken))};
}

Reference::Effect Reference::undrop(const Order& order) {
  const EntityId parent = require(parentOf(order.path));
  const auto newest = std::find_if(drops_.rbegin(), drops_.rend(), [&](const auto& taken) {
    const Thing& root = things_.at(taken.front());
    return root.parent == parent && root.name == order.path.back() &&
           order.id.value_or(taken.front()) == taken.front();
  });
  if (newest == drops_.rend()) {
    throw Reasons{ErrorCode::notFound};
  }
  const std::vector<EntityId> taken = *newest;
  Reasons reasons = unmetConditions(order, taken.front());
  if (std::ranges::count(taken, EntityId{}) > 0) {
    reasons.insert(ErrorCode::notFound);
  }
  if (liveChild(parent, order.path.back())) {
    reasons.insert(ErrorCode::alreadyExists);
  }
  refuseFor(reasons);
  for (const EntityId id : taken) {
    things_.at(id).droppedAt.reset();
  }
  std::erase(drops_, taken);
  return {taken.front(), taken.front(), taken};
}

std::set<EntityId> Reference::purgeable(const PurgeOptions& options) const {
  std::set<EntityId> due;
  std::vector<EntityId> kept;
  for (const auto& [id, thing] : things_) {
    if (thing.droppedAt && options.droppedAge && *thing.droppedAt + *options.droppedAge <= now_ &&
        thing.keys.empty()) {
      due.insert(id);
    } else {
      kept.push_back(id);
    }
  }
  for (EntityId id : kept) {
    for (; id != metalake_; id = things_.at(id).parent) {
      due.erase(id);
    }
  }
  return due;
}

bool Reference::purge(const PurgeOptions& options, const std::set<EntityId>& purged) {
  if (!std::ranges::includes(purgeable(options), purged)) {
    return false;
  }
  const auto isPurged = [&](EntityId id) { return purged.contains(id); };
  std::erase_if(things_, [&](const auto& entry) { return isPurged(entry.first); });
  std::erase_if(drops_, [&](const auto& taken) { return isPurged(taken.front()); });
  // Blanked, since create() may make up the same id again.
  for (std::vector<EntityId>& taken : drops_) {
    std::ranges::replace_if(taken, isPurged, EntityId{});
  }
  return std::ranges::none_of(things_,
                              [&](const auto& entry) { return isPurged(entry.second.parent); });
}

}  // namespace idemcat::test
