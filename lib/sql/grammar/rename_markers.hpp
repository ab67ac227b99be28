#pragma once

#include <optional>

#include "sql/grammar/context.hpp"
#include "sql/scan/lexer.hpp"

namespace idemcat::sql {

/// The rename that a marker asks for, without its origin; nothing if the statement declares nothing
/// on the marker's line, or no name follows `from`.
std::optional<RenameMarker> renameFor(const MarkerComment& marker, const Context& context);

}  // namespace idemcat::sql
