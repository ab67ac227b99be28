#include "store/sqlite/errors.hpp"

#include <sqlite3.h>

#include "base/fail.hpp"

namespace idemcat::store::sqlite {
namespace {

int primaryCode(const SQLite::Exception& failure) {
  return failure.getErrorCode() & 0xff;
}

}  // namespace

void throwTranslated(const SQLite::Exception& failure, const std::string& file) {
  if (failure.getExtendedErrorCode() == SQLITE_CONSTRAINT_UNIQUE) {
    throw OptimisticLockConflict("another writer took the name");
  }
  switch (primaryCode(failure)) {
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      throw Error(ErrorCode::busy,
                  fmt::format("{} stayed locked by another process; nothing changed: try again, "
                              "or allow a longer --timeout",
                              file),
                  std::chrono::seconds{1});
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

void throwNotADatabase(const std::string& file) {
  fail(ErrorCode::storage, "{} is not a SQLite database, so not an idemcat store; check the path",
       file);
}

}  // namespace idemcat::store::sqlite
