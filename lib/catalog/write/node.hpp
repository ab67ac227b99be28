#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "catalog/locations.hpp"
#include "catalog/names.hpp"
#include "idemcat/error.hpp"
#include "idemcat/reports.hpp"
#include "model/table/table.hpp"
#include "model/view/view.hpp"
#include "store/queries.hpp"

namespace idemcat::catalog {

/// An entity within one attempt. Its content is its properties and definition, which the Workspace
/// decodes on demand. A plan may have 100,000, so what many lack is behind pointers.
class Node {
 public:
  /// What the commit's guards compare with.
  struct AsRead {
    EntityId parent{};
    std::string name;
    Version version{};
    std::optional<Timestamp> deletedAt;
    std::optional<store::RequestId> droppedBy;
    /// Known once its table or view is decoded.
    std::optional<Whereabouts> whereabouts{};
  };

  /// Who gave its table or view a UUID and a location in this attempt.
  enum class Origin { idemcat, committed, registered };

  /// Its name, version and drop as they stand now; its other columns as they were read or shelved.
  store::EntityRow row;
  /// Null for the root, and for an orphan.
  Node* parent = nullptr;
  /// Null for an entity that this attempt creates.
  std::unique_ptr<AsRead> asRead;

  [[nodiscard]] bool isLive() const { return !row.deletedAt; }
  [[nodiscard]] bool isChanged() const { return !asRead || asRead->version != row.version; }
  [[nodiscard]] store::Path path() const;
  [[nodiscard]] EntityRef ref() const;
  /// Throws `damaged` for a kind that is none of ours.
  [[nodiscard]] Kind kind() const;
  /// As the attempt leaves it.
  [[nodiscard]] Entity entity(bool withMetadata) const;

  /// Gives a new entity its table.
  void setTable(model::Table table, Origin origin = Origin::idemcat);
  /// The same, for a table whose metadata is in a file already.
  void adoptTable(model::Table::Adopted adopted);
  /// Likewise for a view.
  void setView(model::View view) { view_ = std::make_unique<model::View>(std::move(view)); }
  void adoptView(model::View view);
  [[nodiscard]] Origin origin() const { return origin_; }
  /// Says that its content has been changed in place.
  void markEdited() { content_ = Content::edited; }
  /// Whether the row's content is out of date.
  [[nodiscard]] bool hasNewContent() const { return content_ != Content::inRow; }
  /// Whether it has content that no metadata file holds.
  [[nodiscard]] bool isEdited() const { return content_ == Content::edited; }
  /// Puts a new table that is sealed into its row, where it takes a tenth of the memory. It can
  /// still be read, but not changed.
  void shelve();

  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }
  /// Those, and what the gate has had to say of its table, each with its name.
  std::vector<std::string> takeWarnings();

  /// Notes that the drop which takes its next version asks for its files.
  void askForFiles() { filesAskedForAt_ = Version{toInt(row.version) + 1}; }
  [[nodiscard]] std::optional<Version> filesAskedForAt() const { return filesAskedForAt_; }

  void addKey(const WindowEntry& key) { newKeys_.push_back(key); }
  [[nodiscard]] const std::vector<WindowEntry>& newKeys() const { return newKeys_; }
  void replaceWindow(std::vector<WindowEntry> entries);
  [[nodiscard]] bool hasReplacedWindow() const { return hasReplacedWindow_; }
  /// The internal properties that hold its decoded window, which this uses up.
  std::string encodeWindow();

 private:
  friend class Workspace;

  enum class Content { inRow, edited, adopted };

  /// Those known so far.
  struct Children {
    /// Null marks a name known to be free.
    std::map<std::string, Node*> live;
    std::multimap<std::string, Node*> dropped;
  };

  Children& children();

  Content content_ = Content::inRow;
  Origin origin_ = Origin::idemcat;
  std::vector<std::string> warnings_;
  std::unique_ptr<Properties> properties_;
  std::optional<model::Table> table_;
  std::unique_ptr<model::View> view_;
  /// Of a table that is shelved.
  std::unique_ptr<Whereabouts> shelvedAt_;

  std::unique_ptr<DecodedWindow> window_;
  std::vector<WindowEntry> newKeys_;
  std::optional<Version> filesAskedForAt_;

  std::unique_ptr<Children> children_;
  bool knowsAllChildren_ = false;
  bool knowsAllDroppedChildren_ = false;
  bool hasReplacedWindow_ = false;
};

/// Calls `work`, and names `node` in what it throws.
template <typename Work>
void withLabelOf(const Node& node, Work work) {
  try {
    work();
  } catch (Error& error) {
    if (error.code() != ErrorCode::damaged) {  // Those name it already.
      error.addContext(label(node.ref()));
    }
    throw;
  }
}

}  // namespace idemcat::catalog
