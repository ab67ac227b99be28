#pragma once

#include <vector>

#include "catalog/write/batch.hpp"

namespace idemcat::catalog {

/// For each step, whether it is to create a table that no later step can change or give a key to.
/// Nor can one change what is above it, which decides where its files go.
std::vector<bool> findFinishedTables(const CheckedSteps& plan);

}  // namespace idemcat::catalog
