#pragma once

// Rows as callers see them. What cannot be read of a row is reported in Entity::damage.

#include <optional>

#include "idemcat/reports.hpp"
#include "model/table/table.hpp"
#include "store/rows.hpp"

namespace idemcat::catalog {

/// An entity without its properties and table.
Entity bareEntity(const store::EntityRow& row, const EntityRef& ref);
/// With `metadata` it fills TableInfo::metadata, and needs the large columns.
Entity entityOf(const store::EntityRow& row, const EntityRef& ref,
                std::optional<SnapshotScope> metadata = std::nullopt);

/// The table or view in a row that has its large columns.
model::StoredTable storedIn(const store::EntityRow& row);

}  // namespace idemcat::catalog
