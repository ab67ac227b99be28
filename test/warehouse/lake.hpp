#pragma once

#include <string>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "support/bucket.hpp"
#include "support/tool.hpp"

namespace idemcat::test {

using Json = nlohmann::json;

inline constexpr int kStorageExit = 1;
inline constexpr int kDamagedExit = 7;
inline const std::string kLakeTables = "/v1/shop/namespaces/sales/tables";

/// A store with the schema shop.sales, whose catalog has its warehouse in a new bucket.
struct Lake {
  Lake() {
    tool.ok({"create-catalog", "shop", "--set", "warehouse=" + warehouse});
    tool.ok({"create-schema", "shop.sales"});
  }

  /// Gives what `show` prints of the new table.
  Json create(const std::string& name, Words more = {}) const {
    more.insert(more.begin(), {"create-table", "shop.sales." + name, "--column", "id long"});
    tool.ok(more);
    return show(name);
  }
  [[nodiscard]] Json show(const std::string& name) const {
    return tool.json({"show", "shop.sales." + name});
  }
  [[nodiscard]] std::string fileOf(const std::string& name) const {
    return show(name).at("metadata_location");
  }
  void set(const std::string& property) const { tool.ok({"alter", "shop", "--set", property}); }
  [[nodiscard]] TestServer serve(const Words& options = {}) const {
    return {tool.store().location(), tool.store().dir().path(), options};
  }

  Bucket bucket;
  std::string warehouse = bucket / "lake";
  Tool tool;
};

}  // namespace idemcat::test
