#include "store/sqlite/errors.hpp"

#include <cstdlib>
#include <filesystem>
#include <memory>

#include <sqlite3.h>

#include "base/fail.hpp"

namespace idemcat::store::sqlite {
namespace {

int primaryCode(const SQLite::Exception& failure) {
  return failure.getErrorCode() & 0xff;
}

/// Empty if none of the folders that SQLite tries is writable.
std::string temporaryFolder(Connection& connection) {
  char* name = nullptr;
  sqlite3_file_control(connection.database().getHandle(), "main", SQLITE_FCNTL_TEMPFILENAME,
                       static_cast<void*>(&name));
  const std::unique_ptr<char, void (*)(void*)> owner(name, sqlite3_free);
  return std::filesystem::path(name != nullptr ? name : "").parent_path();
}

}  // namespace

void throwTranslated(const SQLite::Exception& failure, const std::string& file) {
  if (failure.getExtendedErrorCode() == SQLITE_CONSTRAINT_UNIQUE) {
    throw OptimisticLockConflict("another writer took the name");
  }
  switch (primaryCode(failure)) {
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      throw Error(
          ErrorCode::busy,
          fmt::format("{} stayed locked by another process; nothing changed: try again", file),
          std::chrono::seconds{1})
          .adviseInstead("allow a longer {}", Means::option("timeout"));
    case SQLITE_NOTADB:
      throwNotADatabase(file);
    case SQLITE_CORRUPT:
    case SQLITE_CONSTRAINT:
    case SQLITE_ERROR:  // Our statements are sound, so a table or a column is gone.
      fail(ErrorCode::damaged, "{} is damaged ({}); restore a copy", file, failure.what());
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
      fail(ErrorCode::storage,
           "cannot use {} ({}); check that the file and its directory exist and that you may "
           "write to both",
           file, failure.what());
    case SQLITE_FULL:
      fail(ErrorCode::storage, "the disk is full while working on {}; free some space", file);
    default:
      fail(ErrorCode::storage, "cannot use {}: {}", file, failure.what());
  }
}

bool leavesCommitInDoubt(const SQLite::Exception& failure) {
  // These come before the commit point. An I/O error may come after it, from the last sync.
  const int code = primaryCode(failure);
  return code != SQLITE_BUSY && code != SQLITE_FULL && code != SQLITE_READONLY;
}

bool isFailureToWrite(const SQLite::Exception& failure) {
  // A backup gives its extended code in place of the primary one.
  const auto is = [&](int code) {
    return failure.getErrorCode() == code || failure.getExtendedErrorCode() == code;
  };
  return primaryCode(failure) == SQLITE_FULL || primaryCode(failure) == SQLITE_CANTOPEN ||
         is(SQLITE_IOERR_WRITE) || is(SQLITE_IOERR_TRUNCATE) || is(SQLITE_IOERR_GETTEMPPATH);
}

void throwTemporaryFolderUnusable(const SQLite::Exception& failure, Connection& source,
                                  const std::string& file) {
  const std::string folder = temporaryFolder(source);
  if (folder.empty()) {
    fail(ErrorCode::storage,
         "no temporary folder is writable, and a snapshot of {} needs one; name one in TMPDIR",
         file);
  }
  fail(ErrorCode::storage,
       "the temporary folder {} cannot hold a snapshot of the store ({}); free some space there, "
       "or name another folder in {}",
       folder, primaryCode(failure) == SQLITE_FULL ? "it is full" : failure.what(),
       std::getenv("SQLITE_TMPDIR") != nullptr ? "SQLITE_TMPDIR" : "TMPDIR");
}

void throwIfNoRoomToSort(const SQLite::Exception& failure, Connection& connection,
                         const std::string& file) {
  if (failure.getExtendedErrorCode() == SQLITE_IOERR_GETTEMPPATH) {
    fail(ErrorCode::storage,
         "no temporary folder is writable, and the indexes of {} are sorted in one; name one in "
         "TMPDIR",
         file);
  }
  if (primaryCode(failure) == SQLITE_FULL) {
    fail(ErrorCode::storage,
         "the disk is full while working on {}; free some space there, and in the temporary "
         "folder {}",
         file, temporaryFolder(connection));
  }
}

void throwNotADatabase(const std::string& file) {
  fail(ErrorCode::storage, "{} is not a SQLite database, so not an idemcat store; check the path",
       file);
}

}  // namespace idemcat::store::sqlite
