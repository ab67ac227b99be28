#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

#include <fmt/core.h>

#include "catalog/fixture.hpp"

namespace idemcat::test {

namespace fs = std::filesystem;

inline std::string withoutScheme(const std::string& location) {
  return location.substr(location.starts_with("file://") ? std::string_view("file://").size() : 0);
}

inline std::size_t filesBelow(const std::string& folder) {
  std::error_code missing;
  return std::count_if(fs::recursive_directory_iterator(folder, missing), {},
                       [](const fs::directory_entry& entry) { return entry.is_regular_file(); });
}

inline Request moving(std::string_view name, const std::string& location) {
  return {Commit{Name::parse(name), "[]",
                 fmt::format(R"([{{"action":"set-location","location":"{}"}}])", location)}};
}

/// A Fixture whose catalog has a local warehouse. Its table has no file yet.
struct Housed : Fixture {
  Housed() { catalog.write(setting("c", "warehouse", root)); }

  [[nodiscard]] std::size_t files() const { return filesBelow(root); }
  [[nodiscard]] std::string folderOf(std::string_view name) const {
    return withoutScheme(show(name).table->location);
  }
  [[nodiscard]] std::string metadataPath(std::string_view name) const {
    return withoutScheme(show(name).table->metadataLocation);
  }
  /// Another catalog on the store, set as `serve` sets it.
  Catalog confined() {
    CatalogOptions how = options();
    how.confineToWarehouse = true;
    return Catalog(store.location(), how);
  }

  std::string root = store.dir() / "lake";
  std::string outside = store.dir() / "outside";
};

}  // namespace idemcat::test
