#include "catalog/write/placement.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "catalog/kinds.hpp"
#include "model/properties.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {
namespace {

using warehouse::Warehouse;

constexpr const char* kMetadataFolder = "metadata";

/// Null if it has no such property. A damaged row must not stop the tables below it.
const std::string* propertyOf(Workspace& workspace, Node& node, std::string_view key) {
  try {
    const Properties& properties = workspace.properties(node);
    const auto found = properties.find(key);
    return found != properties.end() ? &found->second : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

/// How to spell `folder` so as to write there; nothing if that is not allowed.
std::optional<std::string> writableAs(const std::string& folder, const Warehouse& warehouse,
                                      const CatalogOptions& options) {
  if (const std::optional<std::string> inside = warehouse.resolve(folder)) {
    const bool hasLink =
        warehouse::comparableLocation(*inside) != warehouse::comparableLocation(folder);
    return hasLink ? *inside : folder;
  }
  // What only seems to be inside leaves the warehouse through a symbolic link.
  const bool isOutside = warehouse::isAbsoluteAndUsable(folder) && !warehouse.seemsToHold(folder);
  return isOutside && !options.confineToWarehouse ? std::optional(folder) : std::nullopt;
}

std::string folderWantedBy(const Properties& properties, const std::string& location) {
  const auto path = properties.find(kMetadataPathProperty);
  return path != properties.end() ? path->second : warehouse::below(location, kMetadataFolder);
}

/// Release 1 kept every file in the warehouse, and the place that a table has wanted all along may
/// not be ours to write.
bool staysInWarehouse(const Node& table, const std::string& wanted, const std::string& home,
                      const Warehouse& warehouse) {
  if (!table.asRead || warehouse::folderOf(table.asRead->whereabouts->metadataFile) != home) {
    return false;
  }
  return wanted == folderWantedBy(model::decodeProperties(table.row.properties),
                                  table.asRead->whereabouts->location) &&
         !warehouse.resolve(wanted);
}

}  // namespace

const Properties& catalogPropertiesOf(Workspace& workspace, const Node& table) {
  static const Properties kNone;
  Node* catalog = table.parent;
  while (catalog != nullptr && catalog->row.kind != toString(Kind::catalog)) {
    catalog = catalog->parent;
  }
  try {
    return catalog != nullptr ? workspace.properties(*catalog) : kNone;
  } catch (const Error&) {
    return kNone;  // Its tables get their files once it is mended.
  }
}

std::optional<Warehouse> warehouseOf(Workspace& workspace, const Node& table) {
  return Warehouse::of(catalogPropertiesOf(workspace, table));
}

bool lacksMetadataFile(Workspace& workspace, Node& node) {
  return hasDefinition(node.row) && warehouseOf(workspace, node) &&
         workspace.whereabouts(node).metadataFile.empty();
}

std::optional<std::string> locationFromSchema(Workspace& workspace, Node& table) {
  const std::string* chosen =
      table.parent != nullptr ? propertyOf(workspace, *table.parent, "location") : nullptr;
  const auto warehouse = chosen != nullptr ? warehouseOf(workspace, table) : std::nullopt;
  if (!warehouse) {
    return std::nullopt;
  }
  const std::string folder = chosen->starts_with('/') ? warehouse::fileUrl(*chosen) : *chosen;
  return writableAs(warehouse::below(folder, workspace.whereabouts(table).uuid.toString()),
                    *warehouse, workspace.options());
}

Folders foldersOf(Workspace& workspace, Node& table, const Warehouse& warehouse) {
  const auto warnOf = [&](std::string_view what, const std::string& place) {
    table.warn(
        fmt::format("{}: {}, {}, is no place where files may be written, so the warehouse is used",
                    label(table.ref()), what, abbreviate(place, 200)));
  };
  const Whereabouts now = workspace.whereabouts(table);
  const std::string ownFolder = warehouse.tableLocation(now.uuid);
  Folders folders{now.location, warehouse::below(ownFolder, kMetadataFolder)};
  if (now.location.empty()) {
    const std::optional<std::string> inSchema = locationFromSchema(workspace, table);
    if (const std::string* chosen = propertyOf(workspace, *table.parent, "location");
        chosen != nullptr && !inSchema) {
      warnOf("its schema's location", *chosen);
    }
    folders.location = inSchema.value_or(ownFolder);
  }

  const std::string wanted = folderWantedBy(workspace.properties(table), folders.location);
  if (wanted == folders.metadata || staysInWarehouse(table, wanted, folders.metadata, warehouse)) {
    return folders;
  }
  if (const auto folder = writableAs(wanted, warehouse, workspace.options())) {
    folders.metadata = *folder;
  } else {
    warnOf("the folder for its metadata", wanted);
  }
  return folders;
}

}  // namespace idemcat::catalog
