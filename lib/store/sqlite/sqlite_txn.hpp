#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "store/sqlite/bulk_load.hpp"
#include "store/sqlite/database_file.hpp"
#include "store/sqlite/file_state.hpp"
#include "store/store.hpp"

namespace idemcat::store::sqlite {

/// With a rollback journal an open reader blocks every writer. So, short of the write lock, each
/// call is a SQLite transaction of its own, and a snapshot is a private copy of the file.
///
/// It works on the file that is at the path when it starts. If that is replaced before the commit,
/// it throws ConnectionLost, so that its caller starts again on the new one.
class SqliteTxn final : public Txn {
 public:
  SqliteTxn(DatabaseFile& file, Mode mode, Deadline deadline);
  ~SqliteTxn() override;

  /// Takes the write lock and makes the tables, unless they are there.
  bool createTables();
  /// Takes the write lock, brings the tables to the current format, and gives their former one.
  Format upgradeTables();

  Snapshot read(const ReadSet& set) override;
  AnyPage scanAny(const AnyScan& query) override;
  [[nodiscard]] Format format() const override { return format_; }
  SetNextIds nextIds() override;
  Integrity checkIntegrity() override;
  std::vector<EntityId> allocateEntityIds(std::size_t count) override;
  std::vector<RequestId> allocateRequestIds(std::size_t count) override;
  void queue(Operation operation) override;
  void flush() override {}
  void commit() override;

 private:
  template <typename Work>
  auto translating(Work work);
  template <typename Work>
  auto copying(Work work);
  template <typename Work>
  auto reading(Work work);
  template <typename Id>
  std::vector<Id> allocate(Id SetNextIds::*counter, std::size_t count);

  Connection& connection();
  /// Opens a SQLite transaction, and gives the format of the database.
  Format open(std::string_view statement);
  /// Likewise on a database that holds a store.
  void begin(std::string_view statement);
  Connection& writeLocked();
  Connection& writable();
  Connection& privateCopy();
  void requireSameFile();
  [[noreturn]] void failAsReplaced();
  [[noreturn]] void failOn(const SQLite::Exception& failure);
  void commitWrites();

  DatabaseFile& file_;
  Mode mode_;
  Connection::Patience patience_;
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<Connection> copy_;
  std::optional<BulkLoad> bulkLoad_;
  /// As of the last SQLite transaction's start, if later work rests on what that one read.
  std::optional<FileState> seen_;
  Format format_ = kCurrentFormat;
  bool locked_ = false;
  bool confirming_ = false;
  bool sortsOnDisk_ = false;
  /// A connection that has failed is closed rather than used again.
  bool failed_ = false;
};

}  // namespace idemcat::store::sqlite
