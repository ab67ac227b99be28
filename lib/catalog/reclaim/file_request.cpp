#include "catalog/reclaim/file_request.hpp"

#include "catalog/keys/stored_window.hpp"
#include "model/properties.hpp"

namespace idemcat::catalog {
namespace {

constexpr const char* kFilesAskedForAt = "purge-files-at-version";

}  // namespace

std::string withFilesAskedFor(std::string_view internalProperties, Version drop,
                              const EntityRef& entity) {
  std::optional<Properties> properties = parseInternalProperties(internalProperties);
  if (!properties) {
    failOnDamagedWindow(entity, *readWindow(internalProperties).damage);
  }
  (*properties)[kFilesAskedForAt] = std::to_string(toInt(drop));
  return model::encodeProperties(*properties);
}

bool areFilesAskedFor(const store::EntityRow& row) {
  std::optional<Properties> properties = parseInternalProperties(*row.internalProperties);
  return row.deletedAt && properties &&
         (*properties)[kFilesAskedForAt] == std::to_string(toInt(row.version));
}

}  // namespace idemcat::catalog
