#include "store/sqlite/sqlite_store.hpp"

#include <system_error>
#include <utility>

#include <sqlite3.h>

#include "base/fail.hpp"
#include "store/sqlite/sqlite_txn.hpp"

namespace idemcat::store {
namespace {

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(std::string path) : file_(std::move(path)) {}

  std::unique_ptr<Txn> begin(Mode mode, Deadline deadline) override {
    return std::make_unique<sqlite::SqliteTxn>(file_, mode, deadline);
  }

  std::unique_ptr<Txn> create(Deadline deadline) override {
    auto txn = std::make_unique<sqlite::SqliteTxn>(file_, Mode::locking, deadline);
    return txn->createTables() ? std::move(txn) : nullptr;
  }

  Upgrade upgrade(Deadline deadline) override {
    auto txn = std::make_unique<sqlite::SqliteTxn>(file_, Mode::locking, deadline);
    const Format from = txn->upgradeTables();
    return {from, from < kCurrentFormat ? std::move(txn) : nullptr};
  }

  [[nodiscard]] std::string describe() const override { return file_.path(); }

 private:
  sqlite::DatabaseFile file_;
};

}  // namespace

std::unique_ptr<Store> openSqlite(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(file, error);
  if (error) {
    fail(ErrorCode::storage, "cannot find {}: {}", file.string(), error.message());
  }
  return std::make_unique<SqliteStore>(path);
}

std::unique_ptr<Store> openScratchStore() {
  return std::make_unique<SqliteStore>(std::string(sqlite::DatabaseFile::kInMemory));
}

void tuneSqliteForOwnProcess() {
  // The statistics take a lock around each allocation.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  // Or each connection starts by touching twenty pages of cache.
  sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
}

}  // namespace idemcat::store
