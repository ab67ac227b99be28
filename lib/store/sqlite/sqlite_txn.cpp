#include "store/sqlite/sqlite_txn.hpp"

#include <algorithm>
#include <utility>

#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>

#include "base/fail.hpp"
#include "base/overloaded.hpp"
#include "store/missing.hpp"
#include "store/sqlite/errors.hpp"
#include "store/sqlite/format.hpp"
#include "store/sqlite/integrity.hpp"
#include "store/sqlite/reads.hpp"
#include "store/sqlite/writes.hpp"

namespace idemcat::store::sqlite {
namespace {

// The busy handler is skipped when a reader turns writer, so a writer locks as it begins.
constexpr std::string_view kBeginWriting = "BEGIN IMMEDIATE";

}  // namespace

SqliteTxn::SqliteTxn(DatabaseFile& file, Mode mode, Deadline deadline)
    : file_(file), mode_(mode), patience_(deadline - std::chrono::steady_clock::now()) {}

SqliteTxn::~SqliteTxn() {
  if (connection_ && !failed_ && !bulkLoad_ &&
      (!connection_->inTransaction() || connection_->database().tryExec("ROLLBACK") == SQLITE_OK)) {
    file_.release(std::move(connection_));
  }
}

template <typename Work>
auto SqliteTxn::translating(Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& failure) {
    failOn(failure);
  }
}

/// For work that only reads the store, so that whatever it fails to write is the private copy.
template <typename Work>
auto SqliteTxn::copying(Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& failure) {
    if (isFailureToWrite(failure)) {
      throwTemporaryFolderUnusable(failure, connection(), file_.path());
    }
    throw;
  }
}

template <typename Work>
auto SqliteTxn::reading(Work work) {
  return translating([&] {
    if (mode_ == Mode::snapshot) {
      Connection& copy = privateCopy();
      return copying([&] { return work(copy); });
    }
    if (locked_ || mode_ == Mode::locking) {
      return work(writeLocked());
    }
    if (mode_ == Mode::read && connection_) {
      connection_->setPatience(patience_);
      seen_.reset();
    }
    begin("BEGIN");
    auto result = work(connection());
    connection().run("COMMIT");
    return result;
  });
}

Connection& SqliteTxn::connection() {
  if (!connection_) {
    connection_ = file_.connect(false, patience_);
  }
  return *connection_;
}

void SqliteTxn::requireSameFile() {
  if (!isAtPath(connection(), file_.path())) {
    failAsReplaced();
  }
  if (seen_) {
    const FileState now(connection());
    if (locked_ ? !now.isUntouchedSince(*seen_) : !now.follows(*seen_)) {
      failAsReplaced();
    }
  }
}

void SqliteTxn::failAsReplaced() {
  failed_ = true;
  throw ConnectionLost(fmt::format(
      "{} was replaced, moved or removed while in use; nothing changed: try again", file_.path()));
}

void SqliteTxn::failOn(const SQLite::Exception& failure) {
  failed_ = true;
  if (connection_ && !isAtPath(*connection_, file_.path())) {
    failAsReplaced();
  }
  if (bulkLoad_ || sortsOnDisk_) {
    throwIfNoRoomToSort(failure, *connection_, file_.path());
  }
  throwTranslated(failure, file_.path());
}

Format SqliteTxn::open(std::string_view statement) {
  // Before any read: SQLite would take the new file's journal for one that the old file had left.
  if (connection_ && !isAtPath(*connection_, file_.path())) {
    if (seen_) {
      failAsReplaced();
    }
    connection_.reset();
  }
  // SQLite trusts its cache while the header is the same, as it can be in a file copied over ours.
  sqlite3_db_release_memory(connection().database().getHandle());
  connection().useSmallCache(mode_ == Mode::read && statement != kBeginWriting);
  connection().run(statement);
  const Format format = readFormat(connection(), file_.path());
  readAs(connection(), format);
  // Again, since the wait for the lock may have been long.
  requireSameFile();
  seen_.emplace(connection());
  return format;
}

void SqliteTxn::begin(std::string_view statement) {
  const Format found = open(statement);
  if (found == 0) {
    failOnMissingCatalog(file_.path());
  }
  format_ = std::min(format_, found);
}

Connection& SqliteTxn::writeLocked() {
  if (!locked_) {
    begin(kBeginWriting);
    locked_ = true;
  }
  return connection();
}

// Also if the store has been upgraded since: what this transaction read may have lacked something.
Connection& SqliteTxn::writable() {
  Connection& locked = writeLocked();
  if (format_ < kCurrentFormat) {
    throw OutdatedFormat(file_.path());
  }
  return locked;
}

Connection& SqliteTxn::privateCopy() {
  if (!copy_) {
    // A database without a name is a temporary file, which SQLite unlinks at once.
    auto copy = std::make_unique<Connection>("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    begin("BEGIN");
    copying([&] {
      SQLite::Backup backup(copy->database(), connection().database());
      if (const int result = backup.executeStep(); result != SQLITE_DONE) {
        throw SQLite::Exception(sqlite3_errstr(result), result);
      }
    });
    connection().run("COMMIT");
    readAs(*copy, format_);
    copy->run("BEGIN");
    copy_ = std::move(copy);
  }
  return *copy_;
}

bool SqliteTxn::createTables() {
  return translating([&] {
    connection_ = file_.connect(true, patience_);
    if (open(kBeginWriting) != 0) {
      return false;
    }
    locked_ = true;
    migrate(*connection_, 0);
    return true;
  });
}

Format SqliteTxn::upgradeTables() {
  return translating([&] {
    Connection& locked = writeLocked();
    if (format_ < kCurrentFormat) {
      // In memory, the sort for a new index would grow with the store.
      sortsOnDisk_ = true;
      locked.database().exec("PRAGMA temp_store = FILE");
      migrate(locked, format_);
      locked.database().exec("PRAGMA temp_store = MEMORY");
      sortsOnDisk_ = false;
    }
    return std::exchange(format_, kCurrentFormat);
  });
}

Snapshot SqliteTxn::read(const ReadSet& set) {
  return reading([&](Connection& source) { return select(source, set); });
}

AnyPage SqliteTxn::scanAny(const AnyScan& query) {
  return reading([&](Connection& source) {
    return std::visit([&](const auto& scan) { return AnyPage(select(source, scan)); }, query);
  });
}

SetNextIds SqliteTxn::nextIds() {
  return reading(selectNextIds);
}

Integrity SqliteTxn::checkIntegrity() {
  return reading([&](Connection& source) {
    Integrity integrity{.faults = integrityFaults(source, format_)};
    if (risksLosingCommits(connection())) {
      integrity.warnings.push_back(
          fmt::format("{} is in WAL mode, in which SQLite {} can lose a commit; switch back with "
                      "`PRAGMA journal_mode = DELETE`",
                      file_.path(), sqlite3_libversion()));
    }
    return integrity;
  });
}

template <typename Id>
std::vector<Id> SqliteTxn::allocate(Id SetNextIds::*counter, std::size_t count) {
  return translating([&] {
    SetNextIds next = selectNextIds(writable());
    std::vector<Id> ids(count);
    for (Id& id : ids) {
      id = next.*counter;
      next.*counter = Id{toInt(id) + 1};
    }
    execute(connection(), next);
    return ids;
  });
}

std::vector<EntityId> SqliteTxn::allocateEntityIds(std::size_t count) {
  return allocate(&SetNextIds::entity, count);
}

std::vector<RequestId> SqliteTxn::allocateRequestIds(std::size_t count) {
  return allocate(&SetNextIds::request, count);
}

void SqliteTxn::queue(Operation operation) {
  translating([&] {
    std::visit(Overloaded{[&](const ConfirmDurable&) { confirming_ = true; },
                          [&](const LockLocations&) { writable(); },
                          [&](const BeginBulkLoad&) { bulkLoad_.emplace(writable()); },
                          [&](const auto& write) { execute(writable(), write); }},
               operation);
  });
}

void SqliteTxn::commitWrites() {
  try {
    connection().run("COMMIT");
  } catch (const SQLite::Exception& failure) {
    if (!leavesCommitInDoubt(failure)) {
      failOn(failure);
    }
    failed_ = true;
    fail(ErrorCode::outcomeUnknown, "the commit to {} failed: {}", file_.path(), failure.what());
  }
  // The new file may be a copy from before the commit, or from after it.
  if (!isAtPath(connection(), file_.path())) {
    fail(ErrorCode::outcomeUnknown, "{} was replaced, moved or removed during the commit",
         file_.path());
  }
}

void SqliteTxn::commit() {
  if (bulkLoad_) {
    translating([&] { bulkLoad_->finish(); });
  }
  if (locked_ || (confirming_ && seen_)) {
    requireSameFile();
  }
  if (locked_) {
    commitWrites();
  }
  if (confirming_) {
    file_.syncLastCommit();
  }
}

}  // namespace idemcat::store::sqlite
