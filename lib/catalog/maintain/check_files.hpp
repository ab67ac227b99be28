#pragma once

#include "catalog/engine.hpp"

namespace idemcat::catalog {

/// Compares the metadata files of the live tables and views in `snapshot` with their rows, and then
/// looks for those that no row names, among the files that are older than `start`. It counts files
/// in `report`, and leaves the counting of faults to `tell`. Throws `storage`.
void checkFiles(Engine& engine, store::Txn& snapshot, Timestamp start, const CheckOptions& options,
                CheckReport& report, const Listener<Fault>& tell);

}  // namespace idemcat::catalog
