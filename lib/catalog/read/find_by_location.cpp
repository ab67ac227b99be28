#include <algorithm>
#include <string>
#include <vector>

#include "catalog/cursor.hpp"
#include "catalog/engine.hpp"
#include "catalog/locations.hpp"
#include "catalog/read/entity_tree.hpp"
#include "idemcat/catalog.hpp"
#include "warehouse/location.hpp"

namespace idemcat {

void Catalog::findByLocation(std::string_view location,
                             const Visitor<LocationHolder>& visit) const {
  const std::string place = warehouse::comparableLocation(location);
  const std::vector<std::string> holders = catalog::holdersOf(place);
  catalog::Cursor rows(
      *engine_,
      store::LocationScan{.equalTo = holders, .startingWith = {place + '/'}, .withDropped = true});
  while (const auto row = rows.next()) {
    const catalog::EntityTree tree = catalog::readWithAncestors(*engine_, row->entity);
    const store::EntityRow* table = tree.find(row->entity);
    if (table != nullptr &&
        !visit({tree.refOf(*table), std::ranges::count(holders, row->location) > 0})) {
      return;
    }
  }
}

}  // namespace idemcat
