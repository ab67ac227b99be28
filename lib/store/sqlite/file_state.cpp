#include "store/sqlite/file_state.hpp"

#include <string_view>
#include <system_error>

#include <arpa/inet.h>
#include <sqlite3.h>

namespace idemcat::store::sqlite {
namespace {

/// With links resolved as they were at the time; empty for a database in memory.
std::string_view openedPath(sqlite3* database) {
  return sqlite3_db_filename(database, "main");
}

// Through SQLite's descriptor: closing one of our own would drop this process's locks.
std::uint32_t readChangeCounter(sqlite3* database) {
  constexpr sqlite3_int64 kOffsetInHeader = 24;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  std::uint32_t bigEndian = 0;
  file->pMethods->xRead(file, &bigEndian, sizeof bigEndian, kOffsetInHeader);
  return ntohl(bigEndian);
}

}  // namespace

bool isAtPath(Connection& connection, const std::string& path) {
  sqlite3* database = connection.database().getHandle();
  if (openedPath(database).empty()) {
    return true;
  }
  int moved = 0;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  std::error_code gone;
  return moved == 0 && (path == openedPath(database) ||
                        std::filesystem::equivalent(path, openedPath(database), gone));
}

FileState::FileState(Connection& connection) {
  sqlite3* database = connection.database().getHandle();
  if (openedPath(database).empty()) {
    return;
  }
  std::error_code gone;
  modified_ = std::filesystem::last_write_time(openedPath(database), gone);
  changeCounter_ = readChangeCounter(database);
  int unused = 0;
  sqlite3_db_status(database, SQLITE_DBSTATUS_CACHE_SPILL, &spills_, &unused, 0);
}

bool FileState::follows(const FileState& earlier) const {
  return changeCounter_ > earlier.changeCounter_ || isUntouchedSince(earlier);
}

bool FileState::isUntouchedSince(const FileState& locked) const {
  return changeCounter_ == locked.changeCounter_ &&
         (modified_ == locked.modified_ || spills_ != locked.spills_);
}

}  // namespace idemcat::store::sqlite
