#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "catalog/reclaim/places_in_use.hpp"
#include "warehouse/files.hpp"

namespace idemcat::catalog {

/// Deletes the files of dropped tables and views, for one purge. Of several that share a folder and
/// all ask for their files, the last takes it.
class Reclaimer {
 public:
  /// Before the purge has removed any entity.
  Reclaimer(Engine& engine, bool dryRun) : engine_(engine), dryRun_(dryRun), inUse_(engine) {}

  /// It calls `putPastRestoring` once, before the first file goes but after the storage has
  /// answered, and gives nothing if that says no. Cut short, it may be called again. Throws
  /// `storage`.
  std::optional<ReclaimedFiles> reclaim(EntityId entity,
                                        const std::function<bool()>& putPastRestoring);

 private:
  /// The table or view at hand.
  struct Owner {
    EntityId id;
    Whereabouts whereabouts;
    Properties catalog;
    std::optional<warehouse::Warehouse> warehouse;
    /// By this machine's clock, which is the nearest to those that date files.
    Timestamp droppedAt;
    const std::function<bool()>& putPastRestoring;
    std::optional<bool> isPastRestoring{};
    ReclaimedFiles result{};

    bool mayLoseFiles();
  };

  void removeAll(Owner& owner, Properties properties,
                 const std::vector<std::string>& metadataFiles);
  /// Notes the reason, and says so, if there is one.
  bool spares(Owner& owner, const std::string& location);
  void emptyFolder(Owner& owner, const std::string& folder);
  /// Those of its `files` that are in this folder, which other tables may use too.
  void removeFrom(Owner& owner, const std::string& folder, const std::vector<std::string>& files);
  void remove(Owner& owner, warehouse::Files& storage,
              std::vector<warehouse::ListedFile> files) const;

  Engine& engine_;
  bool dryRun_;
  PlacesInUse inUse_;
  /// Those that are past restoring, and want none of their files.
  std::unordered_set<EntityId> leaving_;
};

}  // namespace idemcat::catalog
