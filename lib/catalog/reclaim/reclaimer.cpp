#include "catalog/reclaim/reclaimer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "model/properties.hpp"
#include "warehouse/location.hpp"
#include "warehouse/metadata_file.hpp"

namespace idemcat::catalog {
namespace {

using warehouse::comparableLocation;

constexpr std::size_t kFilesPerRound = 1000;
/// How much later than its drop a table's own last file may seem to be.
constexpr Duration kSkewOfS3 = std::chrono::seconds{5};
constexpr Duration kSkewOfDisk = std::chrono::milliseconds{100};

bool isInAny(std::string_view location, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return warehouse::isWithin(comparableLocation(location), comparableLocation(folder));
  });
}

}  // namespace

bool Reclaimer::Owner::mayLoseFiles() {
  if (!isPastRestoring) {
    isPastRestoring = putPastRestoring();
  }
  return *isPastRestoring;
}

std::optional<ReclaimedFiles> Reclaimer::reclaim(EntityId entity,
                                                 const std::function<bool()>& putPastRestoring) {
  const EntityTree tree = readWithAncestors(engine_, entity, store::Detail::essential);
  const store::EntityRow* row = tree.find(entity);
  if (row == nullptr || !row->deletedAt) {
    return std::nullopt;
  }
  const Properties catalog = catalogPropertiesOf(tree, *row);
  const Duration age = engine_.now() - *row->deletedAt;
  Owner owner{entity,
              Whereabouts::in(*row).value_or(Whereabouts()),
              catalog,
              warehouse::Warehouse::of(catalog),
              systemNow() - age,
              putPastRestoring};
  const std::string& location = owner.whereabouts.location;
  Properties properties;
  std::vector<std::string> metadataFiles;
  try {
    properties = model::decodeProperties(row->properties);
    metadataFiles = metadataFilesOf(*row);
  } catch (const Error& damage) {
    return ReclaimedFiles{.spared = {{location, damage.message()}}};
  }
  if (std::optional<std::string> reason = whyTableKeepsFiles(properties)) {
    return ReclaimedFiles{.spared = {{location, std::move(*reason)}}};
  }
  if (!location.empty()) {
    removeAll(owner, std::move(properties), metadataFiles);
  }
  if (!owner.mayLoseFiles()) {
    return std::nullopt;
  }
  leaving_.insert(entity);
  return std::move(owner.result);
}

void Reclaimer::removeAll(Owner& owner, Properties properties,
                          const std::vector<std::string>& metadataFiles) {
  const std::string& location = owner.whereabouts.location;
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
  const auto metadataPath = properties.extract(kMetadataPathProperty);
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
}

bool Reclaimer::spares(Owner& owner, const std::string& location) {
  const IsLeaving isLeaving = [&](EntityId id) { return id == owner.id || leaving_.contains(id); };
  const std::string place = comparableLocation(location);
  std::optional<std::string> reason = whyOutOfReach(location, owner.warehouse);
  if (!reason) {
    reason = whyShared(engine_, place, owner.whereabouts.uuid, isLeaving);
  }
  // A file of its own may lie in a `write.metadata.path` that others have too.
  if (!reason && !warehouse::isMetadataFile(place)) {
    reason = inUse_.whyShared(place, isLeaving);
  }
  if (reason) {
    owner.result.spared.push_back({location, *reason});
  }
  return reason.has_value();
}

void Reclaimer::emptyFolder(Owner& owner, const std::string& folder) {
  if (spares(owner, folder)) {
    return;
  }
  const auto storage = warehouse::filesAt(folder, owner.catalog, engine_.options().timeout);
  std::vector<warehouse::ListedFile> round;
  bool isTaken = false;
  // It asks again once it has the names, since a new table may have chosen this place meanwhile.
  const auto finishRound = [&] {
    isTaken = isTaken || (!round.empty() && spares(owner, folder));
    if (!isTaken) {
      remove(owner, *storage, round);
    }
    round.clear();
  };
  // A new table's files come before its row, so only their age tells of it.
  const Timestamp latest = owner.droppedAt + (warehouse::isOnS3(folder) ? kSkewOfS3 : kSkewOfDisk);
  std::size_t later = 0;
  storage->list(folder, [&](warehouse::ListedFile file) {
    if (file.modified > latest && !file.isLink) {
      ++later;
      return;
    }
    round.push_back(std::move(file));
    if (round.size() == kFilesPerRound) {
      finishRound();
    }
  });
  finishRound();
  if (later > 0) {
    owner.result.spared.push_back(
        {folder, counted(later, "file there is", "files there are") + " newer than the drop"});
  }
  if (!isTaken && !dryRun_ && owner.mayLoseFiles()) {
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
        !spares(owner, file.location)) {
      own.push_back(std::move(file));
    }
  });
  remove(owner, *storage, std::move(own));
}

void Reclaimer::remove(Owner& owner, warehouse::Files& storage,
                       std::vector<warehouse::ListedFile> files) const {
  if (files.empty() || !owner.mayLoseFiles()) {
    return;
  }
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
