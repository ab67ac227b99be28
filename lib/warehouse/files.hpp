#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "idemcat/properties.hpp"
#include "idemcat/time.hpp"

namespace idemcat::warehouse {

struct NewFile {
  std::string location;
  std::string_view contents;
  /// Whether a durable file has been in its folder, so that the folders above need no sync.
  bool hasDurableFolder = false;
};

struct ListedFile {
  /// It starts as the folder that was listed does.
  std::string location;
  std::uint64_t bytes = 0;
  Timestamp modified;
  bool isLink = false;
};

/// The files of one kind of storage. It follows no symbolic link below the catalog's warehouse,
/// but to read. Safe to share between threads. Every call may throw `storage`.
class Files {
 public:
  virtual ~Files() = default;

  /// Makes them side by side, and all are durable once it returns. It replaces no file. If it
  /// throws, some may have been made.
  virtual void create(std::span<const NewFile> files) = 0;
  /// Nothing if there is no such file. Throws `invalid` for one of more than `limit` bytes.
  virtual std::optional<std::string> read(const std::string& location, std::size_t limit) = 0;
  /// Visits all that is below `folder`, at any depth and in no order. `visit` may remove what it
  /// has seen.
  virtual void list(const std::string& folder, const std::function<void(ListedFile)>& visit) = 0;
  /// Passes over those that are gone already.
  virtual void remove(std::span<const std::string> locations) = 0;

  // Object storage has no folders, and so nothing to do for these.
  virtual void provideFolder(const std::string& /*folder*/) {}
  /// Those at and below `folder` that hold no file.
  virtual void removeEmptyFolders(const std::string& /*folder*/) {}
};

/// The storage that `location` is in, as the properties of a catalog describe it. No request to a
/// server takes longer than `patience`, its retries included.
std::unique_ptr<Files> filesAt(std::string_view location, const Properties& catalog,
                               Duration patience);

}  // namespace idemcat::warehouse
