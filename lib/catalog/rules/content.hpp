#pragma once

// What the rules that change an entity's properties or definition have in common.

#include <optional>
#include <vector>

#include "catalog/write/workspace.hpp"

namespace idemcat::catalog {

/// Sets a property of an entity of this kind, in the form in which it is stored.
std::optional<Difference> setProperty(Kind kind, Properties& properties, const SetProperty& change);

/// Checks what the model cannot of a table or a view that is new, and adds what describes it.
void admitTable(const model::Table& table, std::vector<Difference>& differences);
void admitView(const model::View& view, std::vector<Difference>& differences);

/// Ends an alter or a commit. Even one that changes nothing gives a table the metadata file that it
/// lacks, or one that engines can read. A file is among the differences only where there is no
/// other.
void finishEdit(Workspace& workspace, Node& node, std::vector<Difference>& differences,
                bool hasUpdates = false);

/// For a catalog that has been given a property about S3 which will not work.
void warnOfStorageSettings(Node& node, const std::vector<Difference>& differences);

}  // namespace idemcat::catalog
