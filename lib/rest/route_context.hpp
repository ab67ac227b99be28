#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/catalog.hpp"
#include "rest/auth/guarded_catalog.hpp"
#include "rest/http/message.hpp"
#include "rest/location_guard.hpp"
#include "rest/protocol_names.hpp"

namespace idemcat::rest {

/// A request that has found its route, and all that a route works with.
struct RouteContext {
  /// Throws `invalid` or `notFound` to keep a write from happening. It cannot stop a replay, since
  /// what it looks at may have changed after the request first ran.
  using Check = std::function<void()>;

  const GuardedCatalog& store;
  /// What the path names: a catalog, a schema, a table or a view.
  Name name;
  Fields query;
  const Fields& headers;
  std::string_view bodyText;
  /// The request's key and its lifetime.
  WriteOptions writeOptions;
  bool replayed = false;
  /// Those of its write. They go to the log alone, since they may name what the caller cannot read.
  std::vector<std::string> warnings{};
  /// What body() gives a view of.
  Json parsedBody{};

  [[nodiscard]] LocationGuard locationGuard() const { return {store, name.catalog()}; }
  /// Parses the body. Fields that no route asks for are ignored, as newer clients need.
  JsonObject body();
  /// Throws `invalid` if a commit has an `identifier` that is not the path's.
  void requireSameIdentifier(const JsonObject& body) const;

  /// The live entity that the path names. Throws `notFound` unless it is of this kind.
  Entity require(Kind kind, const ShowOptions& options = {}) const;
  /// Likewise, and whole: throws `damaged` rather than leave out what cannot be read.
  [[nodiscard]] Entity load(Kind kind, SnapshotScope snapshots = SnapshotScope::all) const;

  /// A page of the children of `parent` that are of `kind`, as a reply that holds what `describe`
  /// makes of them in `field`. Without a `pageToken` in the query, the page is all of them.
  [[nodiscard]] HttpResponse page(const Name& parent, Kind kind, std::string_view field,
                                  Json (*describe)(const Name&)) const;

  WriteResult write(const Request& request, const Check& check = {});
  /// For a route whose request has changed since release 1, where a key that it recorded stands for
  /// `asReleased`.
  WriteResult write(const Request& request, const Request& asReleased, const Check& check);
  /// All the steps or none, under one key. Gives the result of the last.
  WriteResult apply(std::span<const Step> steps, const Check& check);
};

/// The request to register `file`, which is read unless `key` has registered it already.
Register registrationOf(const RouteContext& context, const std::optional<Key>& key,
                        const Name& name, std::string_view file);

/// The live entity of this name, if it is of this kind.
std::optional<Entity> findOfKind(const GuardedCatalog& store, const Name& name, Kind kind);

HttpResponse jsonResponse(const Json& body);

}  // namespace idemcat::rest
