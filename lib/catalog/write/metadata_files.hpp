#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/write/placement.hpp"

namespace idemcat::catalog {

/// The metadata files of one write, each durable before the commit that points to it.
///
/// It outlasts the write's attempts, and one that comes to the same text as an earlier one uses
/// that file. So a plan can give up its lock, have its files written, and then run again. When it
/// goes, it takes back the files that no commit can have pointed to.
class MetadataFiles {
 public:
  explicit MetadataFiles(Duration patience) : patience_(patience) {}
  MetadataFiles(const MetadataFiles&) = delete;
  MetadataFiles& operator=(const MetadataFiles&) = delete;
  ~MetadataFiles();

  /// For the table or view that this step makes: new, and the same in every attempt.
  Uuid uuidFor(std::size_t step);
  /// When the first attempt began.
  [[nodiscard]] Timestamp firstTried() const { return firstTried_.value(); }

  void beginAttempt(Timestamp now);
  /// Seals a changed table or view and, where there is a warehouse, gives it a file.
  void publish(Workspace& workspace, Node& node, bool dryRun);
  /// Whether this attempt has a file that write() has yet to make.
  [[nodiscard]] bool hasUnwritten() const;
  /// Throws `storage`.
  void write();
  /// This attempt's commit happened, or may have.
  void keep();

 private:
  enum class State { planned, mayExist, written, kept };

  struct File {
    std::shared_ptr<const Properties> catalog;
    std::string location;
    std::string contents;
    /// The table's file before it, and the time that the table was sealed with.
    std::string predecessor;
    Timestamp sealedAt;
    /// The table's location, if that was made up for this file.
    std::string newFolder{};
    State state = State::planned;
  };

  template <typename TableOrView>
  void publish(Workspace& workspace, Node& node, TableOrView& table, bool dryRun);
  File* earlierFileOf(const Whereabouts& table, const std::string& folder);
  std::shared_ptr<const Properties> shared(const Properties& catalog);
  /// Those that one call to one storage can deal with.
  static std::vector<std::vector<File*>> byStorage(const std::vector<File*>& files);

  Duration patience_;
  std::optional<Timestamp> firstTried_;
  /// By step.
  std::deque<std::optional<Uuid>> uuids_;
  std::deque<File> files_;
  std::unordered_map<Uuid, File*> newest_;
  std::vector<File*> ofAttempt_;
};

}  // namespace idemcat::catalog
