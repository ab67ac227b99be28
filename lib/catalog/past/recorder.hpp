#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/past/state.hpp"
#include "catalog/write/workspace.hpp"

namespace idemcat::catalog {

/// The properties and definition of `node` as they stand. Throws `damaged`.
Content contentOf(Workspace& workspace, Node& node);

/// Works out what each version of one attempt replaces, by comparing its entity before and after.
/// So no rule has to say what it changed.
class Recorder {
 public:
  explicit Recorder(Workspace& workspace) : workspace_(workspace) {}

  /// Comes before a step that may change the content of `node`.
  void beforeEdit(Node& node);
  /// Comes after `node` has taken its next version.
  void noteVersion(Node& node);
  /// For an entity whose first version, which replaced nothing, is known to be its last.
  void forget(const Node& node) { tracks_.erase(&node); }

  /// The patch for the journal. The tables must have been sealed, and new entities given their ids.
  [[nodiscard]] std::string replacedBy(Node& node, Version version) const;

 private:
  struct Place {
    /// May be null for an entity that cannot move.
    const Node* parent = nullptr;
    std::string name{};
    std::optional<Timestamp> droppedAt{};
  };

  struct Track {
    /// Before the attempt, and after each of its versions.
    std::vector<Place> places{};
    /// The content that each version replaced, but for the one at `openEdit`.
    std::unordered_map<std::size_t, Json> patches{};
    /// The newest edit, as an index among the versions, and the content before it. It stays open so
    /// as to take in what sealing the table changes.
    std::size_t openEdit = 0;
    std::optional<Content> beforeOpenEdit{};
    /// The content before the step at hand, which may turn out to take no version.
    std::optional<Content> beforeStep{};
    /// The versions after `openEdit` and up to `lastFolded` are recorded as part of it.
    bool isFolding = false;
    std::size_t lastFolded = 0;
    std::size_t itemsCopied = 0;
  };

  Track& trackOf(const Node& node);

  Workspace& workspace_;
  std::unordered_map<const Node*, Track> tracks_;
};

}  // namespace idemcat::catalog
