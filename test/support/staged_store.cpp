#include "support/staged_store.hpp"

#include <utility>

#include "catalog/engine.hpp"

namespace idemcat::test {
namespace {

class StagedTxn final : public store::Txn {
 public:
  StagedTxn(std::unique_ptr<store::Txn> real, const Stage& stage)
      : real_(std::move(real)), stage_(stage) {}

  store::Snapshot read(const store::ReadSet& set) override {
    if (stage_.beforeRead) {
      stage_.beforeRead(set);
    }
    store::Snapshot snapshot = real_->read(set);
    // A copy, so that the hook may replace itself.
    if (const auto afterRead = stage_.afterRead) {
      afterRead();
    }
    return snapshot;
  }
  void queue(store::Operation operation) override {
    if (const auto hook = stage_.queue) {
      hook(*real_, std::move(operation));
    } else {
      real_->queue(std::move(operation));
    }
  }
  void commit() override {
    if (const auto hook = stage_.commit) {
      hook(*real_);
    } else {
      real_->commit();
    }
  }

  store::AnyPage scanAny(const store::AnyScan& query) override { return real_->scanAny(query); }
  [[nodiscard]] store::Format format() const override { return real_->format(); }
  store::SetNextIds nextIds() override { return real_->nextIds(); }
  store::Integrity checkIntegrity() override { return real_->checkIntegrity(); }
  std::vector<EntityId> allocateEntityIds(std::size_t count) override {
    return real_->allocateEntityIds(count);
  }
  std::vector<store::RequestId> allocateRequestIds(std::size_t count) override {
    return real_->allocateRequestIds(count);
  }
  void flush() override { real_->flush(); }

 private:
  std::unique_ptr<store::Txn> real_;
  const Stage& stage_;
};

class StagedStore final : public store::Store {
 public:
  StagedStore(const std::string& location, const Stage& stage)
      : real_(store::openStore(location)), stage_(stage) {}

  std::unique_ptr<store::Txn> begin(store::Mode mode, store::Deadline deadline) override {
    if (stage_.onBegin) {
      stage_.onBegin(mode);
    }
    return std::make_unique<StagedTxn>(real_->begin(mode, deadline), stage_);
  }
  std::unique_ptr<store::Txn> create(store::Deadline deadline) override {
    return real_->create(deadline);
  }
  store::Upgrade upgrade(store::Deadline deadline) override { return real_->upgrade(deadline); }
  [[nodiscard]] std::string describe() const override { return real_->describe(); }

 private:
  std::unique_ptr<store::Store> real_;
  const Stage& stage_;
};

}  // namespace

Catalog stagedCatalog(const std::string& location, const Stage& stage, CatalogOptions options) {
  return Catalog(std::make_unique<catalog::Engine>(std::make_unique<StagedStore>(location, stage),
                                                   std::move(options)));
}

}  // namespace idemcat::test
