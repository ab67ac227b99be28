#pragma once

// Where the files of a table or a view go.

#include <optional>
#include <string>

#include "catalog/write/workspace.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::catalog {

/// The properties of the catalog above `table`; none if they cannot be read.
const Properties& catalogPropertiesOf(Workspace& workspace, const Node& table);
std::optional<warehouse::Warehouse> warehouseOf(Workspace& workspace, const Node& table);

/// Whether `node` is a table or a view in a catalog with a warehouse, and has no metadata file yet.
bool lacksMetadataFile(Workspace& workspace, Node& node);

/// The folder named by its UUID in its schema's `location`. Nothing unless the catalog has a
/// warehouse, and the schema a location that may be used.
std::optional<std::string> locationFromSchema(Workspace& workspace, Node& table);

struct Folders {
  /// Its own, or the one that it is to get.
  std::string location;
  std::string metadata;
};

/// It warns of a place that was asked for and cannot be used.
Folders foldersOf(Workspace& workspace, Node& table, const warehouse::Warehouse& warehouse);

}  // namespace idemcat::catalog
