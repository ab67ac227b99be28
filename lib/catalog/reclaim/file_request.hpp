#pragma once

// A drop's request for its files. It stands beside the window in the row's internal properties, so
// that it outlasts the journal, and names the drop's version, so that any later one ends it.

#include <string>
#include <string_view>

#include "idemcat/reports.hpp"
#include "store/rows.hpp"

namespace idemcat::catalog {

/// Throws `damaged` if the internal properties of `entity` cannot be read.
std::string withFilesAskedFor(std::string_view internalProperties, Version drop,
                              const EntityRef& entity);
/// Of a row that has its window.
bool areFilesAskedFor(const store::EntityRow& row);

}  // namespace idemcat::catalog
