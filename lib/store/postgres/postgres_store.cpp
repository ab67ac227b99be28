#include "store/postgres/postgres_store.hpp"

#include "store/postgres/pool.hpp"
#include "store/postgres/transaction.hpp"

namespace idemcat::store {
namespace {

class PostgresStore final : public Store {
 public:
  explicit PostgresStore(const std::string& url) : pool_(url) {}

  std::unique_ptr<Txn> begin(Mode mode, Deadline deadline) override {
    return std::make_unique<postgres::Transaction>(pool_, mode, deadline);
  }

  std::unique_ptr<Txn> create(Deadline deadline) override {
    auto txn = std::make_unique<postgres::Transaction>(pool_, Mode::locking, deadline);
    if (!txn->create()) {
      return nullptr;
    }
    return txn;
  }

  [[nodiscard]] std::string describe() const override { return pool_.describe(); }

 private:
  postgres::Pool pool_;
};

}  // namespace

std::unique_ptr<Store> openPostgres(const std::string& url) {
  return std::make_unique<PostgresStore>(url);
}

}  // namespace idemcat::store
