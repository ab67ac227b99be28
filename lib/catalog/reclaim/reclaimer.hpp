#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "catalog/reclaim/stray_places.hpp"
#include "warehouse/files.hpp"

namespace idemcat::catalog {

/// Deletes the files of dropped tables and views, for one purge.
class Reclaimer {
 public:
  Reclaimer(Engine& engine, bool dryRun) : engine_(engine), dryRun_(dryRun) {}

  /// Notes an entity that the purge is about to remove, and whose location so spares no file.
  void expectGone(EntityId entity) { leaving_.insert(entity); }
  /// For one of those, which must be past restoring. Cut short, it may be called again. Throws
  /// `storage`.
  ReclaimedFiles reclaim(EntityId entity);

 private:
  /// The table or view at hand.
  struct Owner {
    Whereabouts whereabouts;
    Properties catalog;
    std::optional<warehouse::Warehouse> warehouse;
    ReclaimedFiles result{};
  };

  /// Notes the reason, and says so, if there is one.
  bool spares(Owner& owner, const std::string& location, bool isFile);
  void emptyFolder(Owner& owner, const std::string& folder);
  /// Those of its `files` that are in this folder, which other tables may use too.
  void removeFrom(Owner& owner, const std::string& folder, const std::vector<std::string>& files);
  void remove(Owner& owner, warehouse::Files& storage,
              std::vector<warehouse::ListedFile> files) const;

  Engine& engine_;
  bool dryRun_;
  std::unordered_set<EntityId> leaving_;
  /// Read when they are first needed.
  std::optional<StrayPlaces> strays_;
};

}  // namespace idemcat::catalog
