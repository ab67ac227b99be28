#pragma once

#include <filesystem>
#include <functional>

namespace idemcat::test {

class FaultyDisk;

/// Makes a wrapper of SQLite's VFS the default. It asks `disk` before each access to its directory,
/// and so does fsync(), which the store calls itself for a replay.
void attachToSqlite(FaultyDisk& disk);
void detachFromSqlite();

/// While it lives, `listen` hears of each file or directory that the library's own code syncs.
class FsyncWatch {
 public:
  using Listener = std::function<void(const std::filesystem::path&)>;

  explicit FsyncWatch(Listener listen);
  ~FsyncWatch();
  FsyncWatch(const FsyncWatch&) = delete;
  FsyncWatch& operator=(const FsyncWatch&) = delete;
};

}  // namespace idemcat::test
