#pragma once

// The parts of a WriteResult that describe its entity as it now stands.

#include "catalog/node.hpp"

namespace idemcat::catalog {

/// From the parts that the attempt has decoded, where it has. `withMetadata` needs the whole row.
Entity currentEntity(const Node& node, bool withMetadata);

/// Adds a warning to a replay whose `target` is no longer where `request` left it.
void warnOfLaterFate(WriteResult& result, const Request& request, const std::string& metalake,
                     const Node& target);

}  // namespace idemcat::catalog
