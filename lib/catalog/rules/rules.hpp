#pragma once

// What each request does to the tree. The rules know nothing of keys, versions or the store.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/write/workspace.hpp"

namespace idemcat::catalog {

/// An entity that a request changed, and which therefore takes a version.
struct ChangedEntity {
  Node* node = nullptr;
  std::vector<Difference> differences{};
};

struct Effect {
  /// The entity that the request names; null if there is none, and it says `ifExists`.
  Node* target = nullptr;
  /// The one that carries its key: the target or, without one, the nearest live ancestor.
  Node* carrier = target;
  /// Empty if there was nothing to do.
  std::vector<ChangedEntity> changed{};
  std::vector<std::string> warnings{};
};

/// One request within an attempt.
struct Context {
  Workspace& workspace;
  const Request& request;
  /// Of the entity that the request names.
  const store::Path& path;
  /// What a drop marks its rows with.
  store::RequestId id;
  /// Gives the UUID of the table or view that it makes.
  std::function<Uuid()> newUuid = Uuid::random;
  /// Like that UUID, the same in every attempt.
  Timestamp firstTried = workspace.now();

  [[nodiscard]] bool hasTarget() const { return workspace.find(path) != nullptr; }
  /// The effect of a request that says `ifExists`, and has no target.
  [[nodiscard]] Effect nothingToActOn() const;
  /// The live entity that the request names, once its preconditions hold.
  [[nodiscard]] Node& requireTarget() const;
  void checkPreconditions(const Node& node) const;
  /// For a request that finds no entity and makes one.
  void checkPreconditionsOfNew() const;
};

Effect perform(const Context& context, const Create& create);
Effect perform(const Context& context, const Register& request);
Effect perform(const Context& context, const Commit& commit);
Effect perform(const Context& context, const Rollback& rollback);
Effect perform(const Context& context, const Alter& alter);
Effect perform(const Context& context, const Rename& rename);
Effect perform(const Context& context, const Drop& drop);
Effect perform(const Context& context, const Undrop& undrop);

/// Throws `invalid` for an alter that is wrong whatever the store holds.
void requireWellFormed(const Alter& alter);

/// The path of the entity that `request` names, in `metalake`.
store::Path pathNamedBy(const Request& request, const std::string& metalake);
/// The other path that a rename or an undrop asks for; nothing if the request asks for none.
std::optional<store::Path> destinationOf(const Request& request, const std::string& metalake);
/// The parent that `node` has at `destination`. Throws unless it may go there, and that is free.
Node& parentForMove(const Context& context, Node& node, const store::Path& destination);
Difference renamed(const store::Path& from, const store::Path& to);

/// An entity's appearance or disappearance.
Difference appeared(const Node& node);
Difference disappeared(const Node& node);

[[noreturn]] void failOnTakenName(const Node& holder, std::string_view advice);
/// Throws `invalid` for a name that no entity may be given, though an old one may have it.
void requireVisible(std::string_view name);
/// Throws `invalid` unless a `child` may stand directly below `parent`.
void requireRoomFor(Kind child, const Node& parent);

}  // namespace idemcat::catalog
