#include "warehouse/files.hpp"

#include <fmt/core.h>

#include "idemcat/error.hpp"
#include "warehouse/local/local_files.hpp"
#include "warehouse/location.hpp"
#include "warehouse/s3/s3_files.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::warehouse {

std::unique_ptr<Files> filesAt(std::string_view location, const Properties& catalog,
                               Duration patience) {
  if (isOnS3(location)) {
    try {
      return s3::openFiles(catalog, patience);
    } catch (Error& error) {
      error.addContext(fmt::format("cannot reach {}", location));
      throw;
    }
  }
  const std::optional<Warehouse> warehouse = Warehouse::of(catalog);
  return openLocalFiles(warehouse ? comparableLocation(warehouse->location()) : "");
}

}  // namespace idemcat::warehouse
