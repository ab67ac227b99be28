#include "faults/faulty_vfs.hpp"

#include <cerrno>
#include <utility>

#include <sqlite3.h>

#include "faults/faulty_disk.hpp"

namespace idemcat::test {
namespace {

/// A file that the real VFS opened, and whose methods were then replaced.
struct WatchedFile {
  std::shared_ptr<FaultyDisk::File> file;
  const sqlite3_io_methods* real = nullptr;
  sqlite3_io_methods methods{};
  /// The real VFS syncs the directory along with the first sync of a journal that it made.
  bool syncsDirectory = false;
};

struct {
  FaultyDisk* disk = nullptr;
  sqlite3_vfs* real = nullptr;
  sqlite3_vfs vfs{};
  std::map<sqlite3_file*, WatchedFile> files;
  FsyncWatch::Listener onFsync;
} wrapper;

bool isWatched(const char* path) {
  return path != nullptr && std::filesystem::path(path).parent_path() == wrapper.disk->directory();
}

int writeWatched(sqlite3_file* handle, const void* data, int size, sqlite3_int64 offset) {
  const WatchedFile& watched = wrapper.files.at(handle);
  sqlite3_int64 end = 0;
  watched.real->xFileSize(handle, &end);
  const std::string_view bytes(static_cast<const char*>(data), static_cast<std::size_t>(size));
  const int result = wrapper.disk->write(*watched.file, static_cast<std::size_t>(offset), bytes,
                                         offset + size > end);
  return result != SQLITE_OK ? result : watched.real->xWrite(handle, data, size, offset);
}

int truncateWatched(sqlite3_file* handle, sqlite3_int64 size) {
  const WatchedFile& watched = wrapper.files.at(handle);
  const int result = wrapper.disk->truncate(*watched.file, static_cast<std::size_t>(size));
  return result != SQLITE_OK ? result : watched.real->xTruncate(handle, size);
}

int syncWatched(sqlite3_file* handle, int /*flags*/) {
  WatchedFile& watched = wrapper.files.at(handle);
  const int result = wrapper.disk->sync(*watched.file);
  return result == SQLITE_OK && std::exchange(watched.syncsDirectory, false)
             ? wrapper.disk->syncDirectory()
             : result;
}

int closeWatched(sqlite3_file* handle) {
  return wrapper.files.extract(handle).mapped().real->xClose(handle);
}

int openThroughDisk(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* handle, int flags,
                    int* grantedFlags) {
  const int result = wrapper.real->xOpen(wrapper.real, path, handle, flags, grantedFlags);
  if (result == SQLITE_OK && isWatched(path)) {
    WatchedFile& watched =
        wrapper.files[handle] = {.file = wrapper.disk->open(std::filesystem::path(path).filename()),
                                 .real = handle->pMethods,
                                 .methods = *handle->pMethods,
                                 .syncsDirectory = (flags & SQLITE_OPEN_MAIN_JOURNAL) != 0 &&
                                                   (flags & SQLITE_OPEN_CREATE) != 0};
    watched.methods.xWrite = writeWatched;
    watched.methods.xTruncate = truncateWatched;
    watched.methods.xSync = syncWatched;
    watched.methods.xClose = closeWatched;
    handle->pMethods = &watched.methods;
  }
  return result;
}

int removeThroughDisk(sqlite3_vfs* /*vfs*/, const char* path, int syncDirectory) {
  if (!isWatched(path) || !std::filesystem::exists(path)) {
    return wrapper.real->xDelete(wrapper.real, path, syncDirectory);
  }
  int result = wrapper.disk->remove(std::filesystem::path(path).filename());
  if (result == SQLITE_OK) {
    result = wrapper.real->xDelete(wrapper.real, path, 0);
  }
  return result == SQLITE_OK && syncDirectory != 0 ? wrapper.disk->syncDirectory() : result;
}

}  // namespace

void attachToSqlite(FaultyDisk& disk) {
  wrapper.disk = &disk;
  wrapper.real = sqlite3_vfs_find(nullptr);
  wrapper.vfs = *wrapper.real;
  wrapper.vfs.zName = "faulty";
  wrapper.vfs.xOpen = openThroughDisk;
  wrapper.vfs.xDelete = removeThroughDisk;
  sqlite3_vfs_register(&wrapper.vfs, 1);
}

void detachFromSqlite() {
  sqlite3_vfs_unregister(&wrapper.vfs);
  sqlite3_vfs_register(wrapper.real, 1);
  wrapper.disk = nullptr;
}

FsyncWatch::FsyncWatch(Listener listen) {
  wrapper.onFsync = std::move(listen);
}

FsyncWatch::~FsyncWatch() {
  wrapper.onFsync = nullptr;
}

// The names that the linker's --wrap=fsync gives to fsync() and to its replacement.
extern "C" int __real_fsync(int descriptor);

extern "C" int __wrap_fsync(int descriptor) {
  const std::filesystem::path link = "/proc/self/fd/" + std::to_string(descriptor);
  if (wrapper.onFsync) {
    wrapper.onFsync(std::filesystem::read_symlink(link));
  }
  if (wrapper.disk == nullptr || !std::filesystem::equivalent(link, wrapper.disk->directory())) {
    return __real_fsync(descriptor);
  }
  if (wrapper.disk->syncDirectory() == SQLITE_OK) {
    return 0;
  }
  errno = EIO;
  return -1;
}

}  // namespace idemcat::test
