#pragma once

// What a table or a view has to itself, as the store indexes it.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/store.hpp"

namespace idemcat::catalog {

inline constexpr const char* kMetadataPathProperty = "write.metadata.path";

/// What a table or a view says of where it is. Either location may be empty.
struct Whereabouts {
  Uuid uuid;
  std::string location;
  std::string metadataFile;

  template <typename Metadata>
  static Whereabouts of(const Metadata& metadata) {
    return {metadata.uuid, metadata.location, metadata.metadataLocation};
  }
  /// Nothing for a damaged definition, and for an entity of another kind.
  static std::optional<Whereabouts> in(const store::EntityRow& row);
};

/// A UUID, in a form that no place has.
std::string locationOf(const Uuid& table);
/// Its inverse; nothing for a place.
std::optional<Uuid> uuidIn(std::string_view location);

/// That of its UUID and, if it has one, its comparableLocation().
std::vector<std::string> locationsOf(const Whereabouts& table);

/// The same, from its row. One whose definition is damaged has none, nor has another kind.
std::vector<std::string> locationsOf(const store::EntityRow& row);

/// The files that a table or a view names: those in its log, then its current one. The row has its
/// essential segments. Throws `damaged`.
std::vector<std::string> metadataFilesOf(const store::EntityRow& row);

/// What locationsOf() has for any table that holds this comparableLocation(): the place itself,
/// those above it, and the UUID that names a folder of it, as a warehouse's folders are named.
std::vector<std::string> holdersOf(std::string_view location);

/// Finds the tables and views, dropped ones too, that hold this comparable location or lie below
/// it.
store::LocationScan scanAround(const std::string& place);

/// For format 1, which had no such index: adds to `index` the locations of every table in `source`,
/// which may be the same transaction.
void indexLocations(store::Txn& source, store::Txn& index);

}  // namespace idemcat::catalog
