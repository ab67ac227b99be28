#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "idemcat/catalog.hpp"
#include "rest/auth/caller.hpp"
#include "rest/auth/credential_vendor.hpp"
#include "rest/chosen_places.hpp"
#include "rest/warehouses.hpp"

namespace idemcat::rest {

/// The store as one caller may use it. Routes have no other way to the store, so none can pass the
/// rights by. Each call is Catalog's, but throws a 403 for a name that the caller has no right to.
class GuardedCatalog {
 public:
  /// All four must outlive it.
  GuardedCatalog(Catalog& store, const Warehouses& warehouses, CredentialVendor& vendor,
                 const Caller& caller);

  /// A catalog or schema that may only be passed comes without its properties, but for a warehouse.
  [[nodiscard]] Entity show(const Name& name, const ShowOptions& options = {}) const;
  [[nodiscard]] std::optional<Entity> find(const Name& name, const ShowOptions& options = {}) const;
  /// Leaves out what show() would refuse.
  void list(const Name& name, const ListOptions& options, const Visitor<Entity>& visit) const;
  /// Gives nothing for a key whose entity may not be read.
  [[nodiscard]] std::optional<WindowReport> findKey(const Key& key) const;

  /// These also refuse a place among the files of others. Rights come before the key is looked at,
  /// so they hold for a replay too. The caller is the actor, whatever `options` says.
  WriteResult write(const Request& request, WriteOptions options) const;
  std::vector<WriteResult> apply(std::span<const Step> steps, WriteOptions options) const;
  /// What those two check first, for a route that has work to do before it can write.
  void requireRightsFor(const Request& request) const;
  /// Likewise before `file` is read in order to register it as `name`.
  void requireRightToRegister(const Name& name, std::string_view file) const;
  /// Reads the file, so the check above must come first.
  [[nodiscard]] Register registrationOf(const Name& name, std::string_view file) const;

  /// What the catalog of `name` says of how to reach S3, and none of its other properties.
  [[nodiscard]] Properties storageSettingsOf(const Name& name) const;
  /// For the location of a live table alone, and to write there only if the caller may write to the
  /// table. Nothing unless it is on S3, and the storageSettingsOf() it name a role.
  [[nodiscard]] std::optional<warehouse::s3::Lease> lendCredentials(
      const Entity& table, const Properties& catalog) const;

  // A reader too may cause these writes, which change nothing that anyone has defined.

  /// Warehouses::open().
  Entity openCatalog(const Name& catalog) const;
  /// Gives a table or view made before its catalog had a warehouse its first metadata file.
  [[nodiscard]] Entity provideMetadataFile(const Name& name, Kind kind = Kind::table) const;

 private:
  [[nodiscard]] std::optional<Entity> visiblePartOf(Entity entity) const;
  [[nodiscard]] Entity requireVisible(Entity entity) const;
  void requireRightToAncestors(const Name& name) const;
  void requireRightToPlaces(const Name& name, const std::function<ChosenPlaces()>& places) const;
  void withholdSuggestion(const Name& name) const;
  std::vector<WriteResult> runWrite(std::span<const Request* const> requests,
                                    const std::function<std::vector<WriteResult>()>& write) const;

  Catalog& store_;
  const Warehouses& warehouses_;
  CredentialVendor& vendor_;
  const Caller& caller_;
};

}  // namespace idemcat::rest
