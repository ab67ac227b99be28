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
  const store::LocationScan scan = catalog::scanAround(warehouse::comparableLocation(location));
  catalog::Cursor rows(*engine_, scan);
  while (const auto row = rows.next()) {
    const catalog::EntityTree tree = catalog::readWithAncestors(*engine_, row->entity);
    const store::EntityRow* table = tree.find(row->entity);
    if (table != nullptr &&
        !visit({tree.refOf(*table), std::ranges::count(scan.equalTo, row->location) > 0})) {
      return;
    }
  }
}

}  // namespace idemcat
