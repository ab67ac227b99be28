#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/catalog.hpp"

namespace idemcat::rest {

/// Sees to it that there is a catalog to serve, and that each has a `warehouse` property. It keeps
/// nothing, so what other processes write counts at once; they may race with any call.
class Warehouses {
 public:
  using Tell = std::function<void(const std::string&)>;

  /// New warehouses go below `directory`. `tell` hears of every change made, from any thread.
  Warehouses(Catalog& store, std::filesystem::path directory, Tell tell);

  /// Makes the store and a catalog if there is none. Gives the catalogs, each with its warehouse.
  std::vector<Entity> prepare() const;
  /// The catalog of this name, with its warehouse. Throws `notFound`.
  Entity open(const Name& catalog) const;

 private:
  void createFirstCatalog() const;
  void assign(const Entity& catalog) const;

  Catalog& store_;
  std::filesystem::path directory_;
  Tell tell_;
};

std::vector<Entity> listCatalogs(const Catalog& store);
/// Of a catalog that Warehouses gave.
const std::string& warehouseOf(const Entity& catalog);

}  // namespace idemcat::rest
