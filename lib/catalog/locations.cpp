#include "catalog/locations.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "catalog/cursor.hpp"
#include "catalog/read/row_to_entity.hpp"
#include "model/table/logs.hpp"
#include "model/table/stored.hpp"
#include "model/table/table.hpp"
#include "model/view/view.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {
namespace {

constexpr std::string_view kUuidScheme = "uuid:";

}  // namespace

std::optional<Whereabouts> Whereabouts::in(const store::EntityRow& row) {
  try {
    if (row.kind == toString(Kind::table)) {
      return of(model::Table::summarize(row.definition));
    }
    if (row.kind == toString(Kind::view)) {
      return of(model::View::summarize(row.definition));
    }
  } catch (const Error&) {
    // It is `check` that reports a damaged definition.
  }
  return std::nullopt;
}

std::string locationOf(const Uuid& table) {
  return std::string(kUuidScheme) + table.toString();
}

std::optional<Uuid> uuidIn(std::string_view location) {
  return location.starts_with(kUuidScheme) ? Uuid::tryParse(location.substr(kUuidScheme.size()))
                                           : std::nullopt;
}

std::vector<std::string> locationsOf(const Whereabouts& table) {
  std::vector<std::string> locations{locationOf(table.uuid)};
  std::string location = warehouse::comparableLocation(table.location);
  // With a NUL it names no file, and PostgreSQL could not hold it.
  if (!location.empty() && location.find('\0') == std::string::npos &&
      location != locations.front()) {
    locations.push_back(std::move(location));
  }
  return locations;
}

std::vector<std::string> locationsOf(const store::EntityRow& row) {
  const std::optional<Whereabouts> table = Whereabouts::in(row);
  return table ? locationsOf(*table) : std::vector<std::string>();
}

std::vector<std::string> metadataFilesOf(const store::EntityRow& row) {
  std::vector<std::string> files;
  std::string current;
  if (row.kind == toString(Kind::view)) {
    current = model::View::summarize(row.definition).metadataLocation;
  } else {
    model::readingStored([&] {
      const auto table = model::TableMetadata::fromStored(storedIn(row), SnapshotScope::refs);
      files = model::earlierFilesOf(table);
      current = table.metadataLocation;
    });
  }
  if (!current.empty()) {
    files.push_back(std::move(current));
  }
  return files;
}

std::vector<std::string> holdersOf(std::string_view location) {
  std::vector<std::string> holders;
  // No file has a longer path, and a list of all its beginnings would be of quadratic size.
  for (std::size_t start = 0; start < std::min<std::size_t>(location.size(), PATH_MAX);) {
    const std::size_t end = std::min(location.find('/', start), location.size());
    if (end > start) {
      holders.emplace_back(location.substr(0, end));
    }
    if (const std::optional<Uuid> table = Uuid::tryParse(location.substr(start, end - start))) {
      holders.push_back(locationOf(*table));
    }
    start = end + 1;
  }
  return holders;
}

store::LocationScan scanAround(const std::string& place) {
  return {.equalTo = holdersOf(place), .startingWith = {place + '/'}, .withDropped = true};
}

void indexLocations(store::Txn& source, store::Txn& index) {
  Cursor rows(source, store::EntityScan{.detail = store::Detail::summary});
  while (const auto row = rows.next()) {
    for (std::string& location : locationsOf(*row)) {
      index.queue(store::AddLocation{{std::move(location), row->id}});
    }
  }
}

}  // namespace idemcat::catalog
