#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/write/metadata_files.hpp"
#include "catalog/write/pending_journal.hpp"

namespace idemcat::catalog {

class LocationClaims;

/// Turns what an attempt changed into rows, encoding each entity once, and commits them under
/// guards that say what the attempt read.
class Committer {
 public:
  Committer(Workspace& workspace, const PendingJournal& journal, MetadataFiles& files, bool dryRun);

  /// Records the new keys where that may fail, drops the expired ones, and seals the tables and
  /// views.
  /// Throws `windowFull`, `damaged` for a key bound for an unreadable window, and `invalid`.
  void encode();
  /// The entity that encode() was at when it threw.
  [[nodiscard]] Node* inHand() const { return inHand_; }
  /// What callers should know about the window of `node`, once it is encoded.
  [[nodiscard]] const std::string* warningAbout(const Node* node) const;

  /// Has the metadata files written first. Does nothing in a dry run. With nothing to write, it
  /// makes sure that what was read is durable, by way of the entity `confirmed`: a store makes its
  /// commits durable in order.
  void commit(const std::string& actor, EntityId confirmed = store::kRoot,
              LocationClaims* claims = nullptr);
  /// Nothing until it has committed a request.
  [[nodiscard]] std::optional<WriteNumber> write() const;

 private:
  /// A changed entity, and what changes of it besides its row's small columns.
  struct Draft {
    Node* node = nullptr;
    std::optional<std::string> internalProperties{};
    /// Whether the store has locations for it that are out of date.
    bool hasMoved = false;
    /// All that go with a new extension.
    std::vector<model::Segment> segments{};
  };

  void encodeKeys(Draft& draft);
  void encodeFileRequest(Draft& draft);
  /// Gives the new extension, if there is one.
  std::optional<std::string> encodeContent(Draft& draft);
  void assignIds();
  void holdParents();
  void writeEntities();
  void writeSegments();
  void writeLocations();
  void writeJournal(const std::string& actor);

  Workspace& workspace_;
  const PendingJournal& journal_;
  MetadataFiles& files_;
  bool dryRun_;
  std::vector<Draft> drafts_;
  Node* inHand_ = nullptr;
  std::vector<store::RequestId> requestIds_;
  std::unordered_map<const Node*, std::string> warnings_;
};

}  // namespace idemcat::catalog
