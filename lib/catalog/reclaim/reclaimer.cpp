#include "catalog/reclaim/reclaimer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "model/properties.hpp"
#include "warehouse/location.hpp"
#include "warehouse/metadata_file.hpp"

namespace idemcat::catalog {
namespace {

using warehouse::comparableLocation;

constexpr std::size_t kFilesPerRound = 1000;

bool isInAny(std::string_view location, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return warehouse::isWithin(comparableLocation(location), comparableLocation(folder));
  });
}

}  // namespace

ReclaimedFiles Reclaimer::reclaim(EntityId entity) {
  const EntityTree tree = readWithAncestors(engine_, entity, store::Detail::whole);
  const store::EntityRow* row = tree.find(entity);
  if (row == nullptr) {
    return {};  // Another purge was quicker.
  }
  Owner owner{Whereabouts::in(*row).value_or(Whereabouts()), catalogPropertiesOf(tree, *row)};
  owner.warehouse = warehouse::Warehouse::of(owner.catalog);
  const std::string& location = owner.whereabouts.location;
  Properties properties;
  std::vector<std::string> metadataFiles;
  try {
    properties = model::decodeProperties(row->properties);
    metadataFiles = metadataFilesOf(*row);
  } catch (const Error& damage) {
    return {.spared = {{location, damage.message()}}};
  }
  if (location.empty()) {
    return {};
  }
  if (std::optional<std::string> reason = whyTableKeepsFiles(properties)) {
    return {.spared = {{location, std::move(*reason)}}};
  }

  // Its metadata is in the folder of its UUID where its location could not take it.
  std::vector<std::string> folders{location};
  if (owner.warehouse) {
    if (std::string home = owner.warehouse->tableLocation(owner.whereabouts.uuid);
        !isInAny(home, folders) && !isInAny(location, {home})) {
      folders.push_back(std::move(home));
    }
  }
  for (const std::string& folder : folders) {
    emptyFolder(owner, folder);
  }
  std::map<std::string, std::vector<std::string>> elsewhere;
  for (const std::string& file : metadataFiles) {
    if (!isInAny(file, folders)) {
      elsewhere[std::string(warehouse::folderOf(file))].push_back(file);
    }
  }
  const auto metadataPath = properties.extract("write.metadata.path");
  for (const auto& [folder, files] : elsewhere) {
    // A registered file's log may name anything at all.
    if (metadataPath && comparableLocation(metadataPath.mapped()) == comparableLocation(folder)) {
      removeFrom(owner, folder, files);
    } else {
      owner.result.spared.push_back({folder, "it is outside the table's location"});
    }
  }
  for (const auto& [key, path] : properties) {
    if (warehouse::isPathProperty(key) && !isInAny(path, folders)) {
      owner.result.spared.push_back({path, "other tables may share its " + key});
    }
  }
  return std::move(owner.result);
}

bool Reclaimer::spares(Owner& owner, const std::string& location, bool isFile) {
  const IsLeaving isLeaving = [&](EntityId id) { return leaving_.contains(id); };
  const std::string place = comparableLocation(location);
  std::optional<std::string> reason = whyOutOfReach(location, owner.warehouse);
  if (!reason) {
    reason = whyShared(engine_, place, owner.whereabouts.uuid, isLeaving);
  }
  if (!reason && !isFile) {
    reason = (strays_ ? *strays_ : strays_.emplace(engine_)).whyShared(place, isLeaving);
  }
  if (reason) {
    owner.result.spared.push_back({location, *reason});
  }
  return reason.has_value();
}

void Reclaimer::emptyFolder(Owner& owner, const std::string& folder) {
  if (spares(owner, folder, false)) {
    return;
  }
  const auto storage = warehouse::filesAt(folder, owner.catalog, engine_.options().timeout);
  std::vector<warehouse::ListedFile> round;
  bool isTaken = false;
  // It asks again once it has the names, since a new table may have chosen this place meanwhile.
  const auto finishRound = [&] {
    isTaken = isTaken || (!round.empty() && spares(owner, folder, false));
    if (!isTaken) {
      remove(owner, *storage, round);
    }
    round.clear();
  };
  storage->list(folder, [&](warehouse::ListedFile file) {
    round.push_back(std::move(file));
    if (round.size() == kFilesPerRound) {
      finishRound();
    }
  });
  finishRound();
  if (!isTaken && !dryRun_) {
    storage->removeEmptyFolders(folder);
  }
}

void Reclaimer::removeFrom(Owner& owner, const std::string& folder,
                           const std::vector<std::string>& files) {
  if (std::optional<std::string> reason = whyOutOfReach(folder, owner.warehouse)) {
    owner.result.spared.push_back({folder, std::move(*reason)});
    return;
  }
  const auto storage = warehouse::filesAt(folder, owner.catalog, engine_.options().timeout);
  std::vector<warehouse::ListedFile> own;
  storage->list(folder, [&](warehouse::ListedFile file) {
    if (warehouse::isMetadataFile(file.location) && std::ranges::count(files, file.location) > 0 &&
        !spares(owner, file.location, true)) {
      own.push_back(std::move(file));
    }
  });
  remove(owner, *storage, std::move(own));
}

void Reclaimer::remove(Owner& owner, warehouse::Files& storage,
                       std::vector<warehouse::ListedFile> files) const {
  std::vector<std::string> locations;
  for (warehouse::ListedFile& file : files) {
    if (file.isLink) {
      owner.result.spared.push_back({std::move(file.location), "it is a symbolic link"});
    } else {
      locations.push_back(std::move(file.location));
      owner.result.bytes += file.bytes;
    }
  }
  if (!dryRun_) {
    storage.remove(locations);
  }
  owner.result.deleted += locations.size();
}

}  // namespace idemcat::catalog
