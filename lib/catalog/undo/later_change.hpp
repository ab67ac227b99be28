#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "catalog/past/state.hpp"
#include "catalog/write/workspace.hpp"

namespace idemcat::catalog {

/// Whether a version's patch shows the change that is looked for.
using PatchTest = std::function<bool(const Json& replaced)>;

/// For a change to a member of the state or, with `key`, to one item of it.
PatchTest changes(const char* member, std::string key = {});
/// For a creation, a rename, a move, a drop or a restoring.
bool changesPlace(const Json& replaced);

/// The write that is being undone, and what has happened since.
struct UndoneWrite {
  Workspace& workspace;
  WriteNumber number{};

  /// Of the writes that have changed `node` since, the newest that passes `test`. A write and its
  /// undo cancel out. The search starts at the version `first`.
  [[nodiscard]] std::optional<WriteNumber> newestLater(const Node& node, const PatchTest& test,
                                                       Version first = Version{1}) const;
  /// Throws `versionConflict` if `node` has an undo of this write, from the version `first` on.
  void requireNotUndone(const Node& node, Version first) const;
  /// Throws the `versionConflict` of an undo that a later change to `node` stands in the way of. It
  /// names the newestLater() that passes `isCulprit`, which "has since `done` table T".
  [[noreturn]] void failOnLaterChange(const Node& node, std::string_view done,
                                      const PatchTest& isCulprit) const;
};

/// One entity around the write that is being undone.
struct EntityChange {
  UndoneWrite write;
  Node& node;
  /// The last that the write gave it.
  Version version{};
  /// Its state before the write, right after it, and today.
  Json before{};
  Json after{};
  Json now{};

  /// What a member must become. Throws if the write changed it and it has changed again.
  [[nodiscard]] const Json& reverted(const char* member, std::string_view noun) const;
  /// Of a member that is an object: what the items that the write changed must become, null for
  /// those that must go. Throws likewise.
  [[nodiscard]] Json revertedItems(const char* member, std::string_view noun) const;

  /// Visits the patches of the versions that came after the write, oldest first.
  void visitLater(const std::function<void(const Json& replaced)>& take) const;
  /// The newest later write that changed, among `members`, something that the write had changed.
  /// Where the states show no conflict, it brought that thing back to what the write had made it.
  [[nodiscard]] std::optional<WriteNumber> repeatedBy(std::span<const char* const> members) const;

  /// `what` is a part of the entity, such as "the sort order".
  [[noreturn]] void failOnChangeTo(std::string_view what, const PatchTest& isCulprit) const;
};

/// A column's position is no fact of its own: it changes whenever a neighbour comes or goes.
Json withoutPosition(Json column);

/// The keys under which two objects differ.
std::vector<std::string> differingKeys(const Json& a, const Json& b);

}  // namespace idemcat::catalog
