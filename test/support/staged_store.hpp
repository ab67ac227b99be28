#pragma once

#include <functional>
#include <memory>
#include <string>

#include "idemcat/catalog.hpp"
#include "store/store.hpp"

namespace idemcat::test {

/// Where a test may step into the transactions of a real store. Any may be left empty.
struct Stage {
  std::function<void(store::Mode)> onBegin{};
  std::function<void(const store::ReadSet&)> beforeRead{};
  /// The write lock is not yet taken here, unless the mode is `locking`.
  std::function<void()> afterRead{};
  /// Called in place of passing each operation on to `txn`.
  std::function<void(store::Txn& txn, store::Operation)> queue{};
  /// Called in place of committing `txn`.
  std::function<void(store::Txn& txn)> commit{};
};

/// A catalog over the real store at `location`. `stage` must outlive it, and may change meanwhile.
Catalog stagedCatalog(const std::string& location, const Stage& stage, CatalogOptions options = {});

}  // namespace idemcat::test
