#include "catalog/reclaim/old_metadata.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
#include "catalog/reclaim/guards.hpp"
#include "catalog/write/placement.hpp"
#include "model/table/logs.hpp"
#include "warehouse/location.hpp"
#include "warehouse/metadata_file.hpp"

namespace idemcat::catalog {
namespace {

/// The write has succeeded, and its caller is waiting.
constexpr Duration kPatienceAfterCommit = std::chrono::seconds{2};

/// A registered file's log may name anything at all.
bool isOwnMetadata(const std::string& file, const Whereabouts& table,
                   const warehouse::Warehouse& warehouse) {
  const std::string place = warehouse::comparableLocation(file);
  const auto isIn = [&](std::string_view folder) {
    return warehouse::isWithin(place, warehouse::comparableLocation(folder));
  };
  return warehouse::isMetadataFile(place) &&
         (isIn(table.location) || isIn(warehouse.tableLocation(table.uuid)) ||
          isIn(warehouse::folderOf(table.metadataFile)));
}

}  // namespace

OldMetadata::OldMetadata(Workspace& workspace) : workspace_(workspace) {
  for (Node& node : workspace_.nodes()) {
    if (node.isEdited() && node.row.kind == toString(Kind::table) &&
        !workspace_.table(node).forgottenFiles().empty() &&
        isSwitchedOn(workspace_.properties(node), "write.metadata.delete-after-commit.enabled",
                     false)) {
      add(node);
    }
  }
}

void OldMetadata::add(Node& table) {
  const Whereabouts own = workspace_.whereabouts(table);
  const std::optional<warehouse::Warehouse> warehouse = warehouseOf(workspace_, table);
  const std::vector<std::string> logged = model::earlierFilesOf(workspace_.table(table).contents());
  const auto whySpared = [&](const std::string& file) -> std::optional<std::string> {
    if (auto reason = whyTableKeepsFiles(workspace_.properties(table))) {
      return reason;
    }
    if (auto reason = whyOutOfReach(file, warehouse)) {
      return reason;
    }
    if (!isOwnMetadata(file, own, *warehouse)) {
      return "it is not among the table's own metadata files";
    }
    return whyShared(workspace_.txn(), warehouse::comparableLocation(file), own.uuid,
                     [&](EntityId id) { return id == table.row.id; });
  };
  Due due{&table};
  std::map<std::string, std::vector<std::string>> sparedBecause;
  for (const std::string& file : workspace_.table(table).forgottenFiles()) {
    if (std::ranges::count(logged, file) == 0) {
      const std::optional<std::string> reason = whySpared(file);
      (reason ? sparedBecause[*reason] : due.files).push_back(file);
    }
  }
  for (const auto& [reason, files] : sparedBecause) {
    table.warn(fmt::format("{}: spared {}, such as {}: {}", label(table.ref()),
                           counted(files.size(), "old metadata file"),
                           abbreviate(files.front(), 200), reason));
  }
  if (!due.files.empty()) {
    due_.push_back(std::move(due));
  }
}

void OldMetadata::remove() const {
  for (const auto& [table, files] : due_) {
    try {
      warehouse::filesAt(files.front(), catalogPropertiesOf(workspace_, *table),
                         std::min(workspace_.options().timeout, kPatienceAfterCommit))
          ->remove(files);
    } catch (const Error& error) {
      table->warn(fmt::format("{}: the write succeeded, but an old metadata file stays: {}",
                              label(table->ref()), error.message()));
    }
  }
}

}  // namespace idemcat::catalog
