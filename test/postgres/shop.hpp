#pragma once

// The small catalog that these tests start from, and ways to work on it.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "idemcat/catalog.hpp"
#include "support/process.hpp"
#include "support/test_store.hpp"

namespace idemcat::test {

inline const std::string kOrders = "shop.sales.orders";

/// With its parents.
Request tableCreation(const std::string& name);
Request propertyChange(const std::string& name, const std::string& key);

/// Makes a catalog that holds kOrders, at version 1.
void stockShop(const std::string& location);

/// A new database on the shared server, with that catalog in it.
struct Shop : TestStore {
  Shop() : TestStore(Backend::postgres) { stockShop(location()); }

  /// Gives later connections to this database a setting, such as "work_mem = '1MB'".
  void setDefault(const std::string& setting) const;
};

std::int64_t versionAt(const std::string& location, const std::string& name = kOrders);
/// The messages of what `check` finds.
std::vector<std::string> faultsAt(const std::string& location);

/// Runs the idemcat command.
Finished runTool(const std::string& location, std::vector<std::string> arguments);

/// Calls `work` with 0 to `count` - 1, each on a thread, and rethrows an exception of theirs.
void onThreads(int count, const std::function<void(int)>& work);

}  // namespace idemcat::test
