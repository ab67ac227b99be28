#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faults/trials.hpp"

namespace idemcat::test {

/// Stands between SQLite and one directory. It fails accesses on demand, and knows which bytes and
/// which names have been synced. There may be only one at a time, used by one thread.
class FaultyDisk {
 public:
  /// The bytes of each file, by name.
  using Image = std::map<std::string, std::string>;

  enum class Access { write, truncate, sync, remove, syncDirectory };

  enum class Trouble {
    /// One access fails.
    ioError,
    /// From here on no file can grow.
    fullDisk,
    /// From here on nothing reaches the disk, as when the process or the machine dies.
    death,
  };

  /// What a power cut does to all that was not synced.
  enum class Loss {
    everything,
    /// The bytes arrive, but files that were made vanish and those that were removed come back.
    names,
    /// Each sector, truncation and name arrives or not by chance.
    torn,
  };

  struct File {
    /// A write or, without bytes, a truncation.
    struct Change {
      std::size_t offset = 0;
      std::optional<std::string> bytes{};
    };

    std::string synced{};
    std::vector<Change> unsynced{};
  };

  explicit FaultyDisk(std::filesystem::path directory);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  /// Makes the directory hold exactly these files, all synced. None may be open.
  void load(const Image& image);
  /// The files as a reader sees them.
  [[nodiscard]] Image image() const;
  /// Leaves what a machine might find when it starts again. No file may be open.
  void cutPower(Loss loss, Dice& dice);

  /// Arranges for `trouble` to begin with the access that has this index in accesses().
  void breakAt(std::size_t point, Trouble trouble) { plan_ = {point, trouble}; }
  void mend() { plan_.reset(); }

  /// Both start afresh with each load(). A commit is the removal of a journal.
  [[nodiscard]] const std::vector<Access>& accesses() const { return accesses_; }
  [[nodiscard]] const std::vector<Image>& imagesAtCommits() const { return commits_; }

  // For the VFS. Those that return a SQLite result have done nothing if it is an error.

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }
  std::shared_ptr<File> open(const std::string& name);
  int write(File& file, std::size_t offset, std::string_view bytes, bool grows);
  int truncate(File& file, std::size_t size);
  int sync(File& file);
  int remove(const std::string& name);
  int syncDirectory();

 private:
  using Names = std::map<std::string, std::shared_ptr<File>>;

  struct Plan {
    std::size_t point;
    Trouble trouble;
  };

  /// Counts the access, and says whether it meets an I/O error.
  bool fails(Access access);

  std::filesystem::path directory_;
  Names names_;
  Names syncedNames_;
  std::optional<Plan> plan_;
  std::vector<Access> accesses_;
  std::vector<Image> commits_;
};

}  // namespace idemcat::test
