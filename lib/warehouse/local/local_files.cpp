#include "warehouse/local/local_files.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/fail.hpp"
#include "warehouse/local/descriptor.hpp"
#include "warehouse/location.hpp"
#include "warehouse/side_by_side.hpp"

namespace idemcat::warehouse {
namespace {

namespace fs = std::filesystem;

constexpr int kOpenDirectory = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
/// A sync of the whole file system also waits for other programs' data, so it pays only for many.
constexpr std::size_t kFilesWorthOneSync = 128;
constexpr std::size_t kSyncsAtOnce = 8;

/// Which of the directories on the way to a folder get synced.
enum class Sync {
  none,
  /// The parents of those that had to be made.
  made,
  /// Also the others: their maker may have died before it could.
  all,
};

bool meansAbsent(const std::error_code& error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

/// Calls `work`, and turns what the system refuses into `storage`.
template <typename Work>
auto onDisk(std::string_view verb, const std::string& location, Work work,
            std::string_view advice = "; check the catalog's warehouse") {
  const fs::path path = comparableLocation(location);
  try {
    return work(path);
  } catch (const std::system_error& error) {
    fail(ErrorCode::storage, "cannot {} {}: {}{}", verb, path.string(), error.code().message(),
         advice);
  }
}

/// Makes what is missing of `path`, durably.
void provideDirectory(const fs::path& path) {
  if (!fs::exists(path)) {
    provideDirectory(path.parent_path());
    fs::create_directory(path);
    Descriptor(open(path.parent_path().c_str(), kOpenDirectory)).sync();
  }
}

void writeAll(const Descriptor& file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = ::write(file.number(), contents.data(), contents.size());
    requireSuccess(written >= 0 || errno == EINTR);
    contents.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
}

/// Leaves no file when it fails.
void createIn(const Descriptor& folder, const fs::path& name, std::string_view contents,
              bool sync) {
  const Descriptor file(
      openat(folder.number(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  try {
    writeAll(file, contents);
    if (sync) {
      file.sync();
      folder.sync();
    }
  } catch (const std::system_error&) {
    unlinkat(folder.number(), name.c_str(), 0);
    throw;
  }
}

/// The file systems that many files are being written to, each of which is then synced once.
class FileSystems {
 public:
  /// Comes before the write, since syncfs reports only the errors after its descriptor was opened.
  void add(const Descriptor& folder) {
    const dev_t device = folder.status().st_dev;
    if (const std::lock_guard guard(mutex_); !byDevice_.contains(device)) {
      byDevice_.try_emplace(device, openat(folder.number(), ".", kOpenDirectory));
    }
  }

  void sync() const {
    for (const auto& [device, folder] : byDevice_) {
      requireSuccess(syncfs(folder.number()) == 0);
    }
  }

 private:
  std::mutex mutex_;
  std::map<dev_t, Descriptor> byDevice_;
};

class LocalFiles final : public Files {
 public:
  explicit LocalFiles(std::string warehouse) : warehouse_(std::move(warehouse)) {}

  void create(std::span<const NewFile> files) override {
    files.size() < kFilesWorthOneSync ? createAndSyncEach(files) : createAndSyncOnce(files);
  }

  std::optional<std::string> read(const std::string& location, std::size_t limit) override {
    return onDisk(
        "read", location,
        [&](const fs::path& path) -> std::optional<std::string> {
          // Without O_NONBLOCK, opening a named pipe would wait for a writer.
          const int number = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
          if (number < 0 && meansAbsent({errno, std::generic_category()})) {
            return std::nullopt;
          }
          const Descriptor file(number);
          const struct stat status = file.status();
          if (!S_ISREG(status.st_mode) || std::cmp_greater(status.st_size, limit)) {
            fail(ErrorCode::invalid, "{} is not a file of at most {} MiB", path.string(),
                 limit >> 20U);
          }
          std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
          const ssize_t size = ::read(file.number(), bytes.data(), bytes.size());
          requireSuccess(size >= 0);
          bytes.resize(static_cast<std::size_t>(size));
          return bytes;
        },
        "");
  }

  void list(const std::string& folder, const std::function<void(ListedFile)>& visit) override {
    onDisk("list", folder, [&](const fs::path& top) {
      walk(top, [&](const fs::path& path, const struct stat& status) {
        if (!S_ISDIR(status.st_mode)) {
          visit({below(folder, path.lexically_relative(top).native()),
                 static_cast<std::uint64_t>(status.st_size),
                 fromEpochMs(status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000),
                 S_ISLNK(status.st_mode)});
        }
      });
    });
  }

  void remove(std::span<const std::string> locations) override {
    for (const std::string& location : locations) {
      onDisk("delete", location, [&](const fs::path& path) { unlink(path, 0); });
    }
  }

  void provideFolder(const std::string& folder) override {
    onDisk("make", folder, [&](const fs::path& path) { provide(path, Sync::all); });
  }

  void removeEmptyFolders(const std::string& folder) override {
    onDisk("delete", folder, [&](const fs::path& top) {
      walk(top, [&](const fs::path& path, const struct stat& status) {
        if (S_ISDIR(status.st_mode)) {
          unlink(path, AT_REMOVEDIR);
        }
      });
    });
  }

 private:
  using Visit = std::function<void(const fs::path&, const struct stat&)>;

  void createAndSyncEach(std::span<const NewFile> files) const {
    sideBySide(files.size(), kSyncsAtOnce, [&](std::size_t index) {
      const NewFile& file = files[index];
      onDisk("write", file.location, [&](const fs::path& path) {
        createIn(provide(path.parent_path(), file.hasDurableFolder ? Sync::made : Sync::all),
                 path.filename(), file.contents, true);
      });
    });
  }

  void createAndSyncOnce(std::span<const NewFile> files) const {
    FileSystems touched;
    const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), 8);
    sideBySide(files.size(), threads, [&](std::size_t index) {
      onDisk("write", files[index].location, [&](const fs::path& path) {
        const Descriptor folder = provide(path.parent_path(), Sync::none);
        touched.add(folder);
        createIn(folder, path.filename(), files[index].contents, false);
      });
    });
    onDisk("sync", files.front().location, [&](const fs::path&) { touched.sync(); });
  }

  [[nodiscard]] bool isBelowWarehouse(const fs::path& path) const {
    return !warehouse_.empty() && path.native().size() > warehouse_.size() &&
           isWithin(path.native(), warehouse_);
  }

  // These two go down from the warehouse one name at a time, so that they meet every link.

  [[nodiscard]] Descriptor openFolder(const fs::path& path) const {
    return Descriptor(isBelowWarehouse(path)
                          ? openat(openFolder(path.parent_path()).number(), path.filename().c_str(),
                                   kOpenDirectory | O_NOFOLLOW)
                          : open(path.c_str(), kOpenDirectory));
  }

  Descriptor provide(const fs::path& path, Sync sync) const {
    if (!isBelowWarehouse(path)) {
      provideDirectory(path);
      return openFolder(path);
    }
    const Descriptor parent = provide(path.parent_path(), sync);
    const fs::path name = path.filename();
    const bool isMade = mkdirat(parent.number(), name.c_str(), 0777) == 0;
    requireSuccess(isMade || errno == EEXIST);
    if (sync == Sync::all || (sync == Sync::made && isMade)) {
      parent.sync();
    }
    return Descriptor(openat(parent.number(), name.c_str(), kOpenDirectory | O_NOFOLLOW));
  }

  void unlink(const fs::path& path, int flags) const {
    try {
      requireSuccess(
          unlinkat(openFolder(path.parent_path()).number(), path.filename().c_str(), flags) == 0);
    } catch (const std::system_error& error) {
      if (!meansAbsent(error.code()) && error.code() != std::errc::directory_not_empty) {
        throw;
      }
    }
  }

  /// Visits `top` and all below it, a folder after what it holds. What vanishes is passed over.
  void walk(const fs::path& top, const Visit& visit) const {
    std::vector<fs::path> entries;
    struct stat status {};
    try {
      status = openFolder(top).status();
      entries.assign(fs::directory_iterator(top), {});
    } catch (const std::system_error& error) {
      if (meansAbsent(error.code())) {
        return;
      }
      throw;
    }
    for (const fs::path& path : entries) {
      if (struct stat entry{}; lstat(path.c_str(), &entry) == 0) {
        S_ISDIR(entry.st_mode) ? walk(path, visit) : visit(path, entry);
      }
    }
    visit(top, status);
  }

  std::string warehouse_;
};

}  // namespace

std::unique_ptr<Files> openLocalFiles(std::string warehouse) {
  return std::make_unique<LocalFiles>(std::move(warehouse));
}

}  // namespace idemcat::warehouse
