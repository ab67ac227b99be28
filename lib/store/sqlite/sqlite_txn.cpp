#include "store/sqlite/sqlite_txn.hpp"

#include <SQLiteCpp/Backup.h>
#include <sqlite3.h>

#include "base/fail.hpp"
#include "base/overloaded.hpp"
#include "store/migrations.hpp"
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
  if (connection_ && !failed_ &&
      (!connection_->inTransaction() || connection_->database().tryExec("ROLLBACK") == SQLITE_OK)) {
    file_.release(std::move(connection_));
  }
}

template <typename Work>
auto SqliteTxn::translating(Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& failure) {
    failed_ = true;
    throwTranslated(failure, file_.path());
  }
}

template <typename Work>
auto SqliteTxn::reading(Work work) {
  return translating([&] {
    if (mode_ == Mode::snapshot) {
      return work(privateCopy());
    }
    if (locked_ || mode_ == Mode::locking) {
      return work(writeLocked());
    }
    if (mode_ == Mode::read && connection_) {
      connection_->setPatience(patience_);
    }
    begin("BEGIN");
    auto result = work(connection());
    connection().run("COMMIT");
    return result;
  });
}

template <typename Query>
auto SqliteTxn::selecting(const Query& query) {
  return reading([&](Connection& source) { return select(source, query); });
}

Connection& SqliteTxn::connection() {
  if (!connection_) {
    connection_ = file_.connect(false, patience_);
  }
  return *connection_;
}

void SqliteTxn::begin(std::string_view statement) {
  const auto migrations = sqliteMigrations();
  const auto format = [&] { return readFormat(connection(), file_.path(), migrations.size()); };
  connection().run(statement);
  const std::size_t found = format();
  if (found == 0) {
    throw StoreMissing(fmt::format(
        "{} holds no catalog; make one with a create command or apply --create", file_.path()));
  }
  if (found < migrations.size()) {
    connection().run("ROLLBACK");
    connection().run(kBeginWriting);
    // Read again: another process may have migrated it before we had the lock.
    migrate(connection(), format(), migrations);
    connection().run("COMMIT");
    begin(statement);
  }
}

Connection& SqliteTxn::writeLocked() {
  if (!locked_) {
    begin(kBeginWriting);
    locked_ = true;
  }
  return connection();
}

Connection& SqliteTxn::privateCopy() {
  if (!copy_) {
    // A database without a name is a temporary file, which SQLite unlinks at once.
    auto copy = std::make_unique<Connection>("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    begin("BEGIN");
    if (const int result = SQLite::Backup(copy->database(), connection().database()).executeStep();
        result != SQLITE_DONE) {
      throw SQLite::Exception(sqlite3_errstr(result), result);
    }
    connection().run("COMMIT");
    copy->run("BEGIN");
    copy_ = std::move(copy);
  }
  return *copy_;
}

bool SqliteTxn::createTables() {
  return translating([&] {
    connection_ = file_.connect(true, patience_);
    connection_->run(kBeginWriting);
    locked_ = true;
    if (readFormat(*connection_, file_.path(), sqliteMigrations().size()) != 0) {
      return false;
    }
    migrate(*connection_, 0, sqliteMigrations());
    return true;
  });
}

Snapshot SqliteTxn::read(const ReadSet& set) {
  return selecting(set);
}

Page<EntityRow> SqliteTxn::scan(const ChildScan& query) {
  return selecting(query);
}

Page<EntityRow> SqliteTxn::scan(const EntityScan& query) {
  return selecting(query);
}

Page<RequestRow> SqliteTxn::scan(const RequestScan& query) {
  return selecting(query);
}

Page<JournalRow> SqliteTxn::scan(const JournalScan& query) {
  return selecting(query);
}

Page<ClaimRow> SqliteTxn::scan(const ClaimScan& query) {
  return selecting(query);
}

SetNextIds SqliteTxn::nextIds() {
  return reading(selectNextIds);
}

Integrity SqliteTxn::checkIntegrity() {
  return reading([&](Connection& source) {
    Integrity integrity{.faults = integrityFaults(source)};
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
    SetNextIds next = selectNextIds(writeLocked());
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
                          [&](const auto& write) { execute(writeLocked(), write); }},
               operation);
  });
}

void SqliteTxn::commit() {
  if (locked_) {
    try {
      connection().run("COMMIT");
    } catch (const SQLite::Exception& failure) {
      failed_ = true;
      if (leavesCommitInDoubt(failure)) {
        fail(ErrorCode::outcomeUnknown, "the commit to {} failed: {}", file_.path(),
             failure.what());
      }
      throwTranslated(failure, file_.path());
    }
  }
  if (confirming_) {
    file_.syncLastCommit();
  }
}

}  // namespace idemcat::store::sqlite
