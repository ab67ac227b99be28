#include "catalog/maintain/check_files.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "catalog/cursor.hpp"
#include "catalog/kinds.hpp"
#include "catalog/locations.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/read/row_to_entity.hpp"
#include "model/table/metadata_file.hpp"
#include "model/table/reserved_properties.hpp"
#include "model/view/view.hpp"
#include "warehouse/location.hpp"
#include "warehouse/metadata_file.hpp"
#include "warehouse/side_by_side.hpp"
#include "warehouse/warehouse.hpp"

namespace idemcat::catalog {
namespace {

constexpr std::size_t kFilesReadAtOnce = 16;

/// What `register` would make of a document.
std::string asAdopted(const std::string& json, Kind kind, const Uuid& uuid) {
  if (kind == Kind::view) {
    Properties properties;
    const model::View view = model::View::adopt({.metadata = json}, properties);
    return view.metadata(properties);
  }
  model::MetadataFile file = model::MetadataFile::read(json, uuid);
  std::vector<std::string> ignored;
  model::dropReservedProperties(file.properties, ignored);
  return file.table.toDocument(file.properties);
}

/// The current file of one table or view.
struct ExpectedFile {
  EntityId id{};
  Kind kind = Kind::table;
  Whereabouts table;
  std::string document;
  std::shared_ptr<const Properties> catalog;
  std::optional<Fault> fault{};

  /// Another catalog's file spells the same metadata in its own way.
  [[nodiscard]] bool isSaidBy(const std::string& json) const {
    return json == document || model::parseJson(json) == model::parseJson(document) ||
           asAdopted(json, kind, table.uuid) == asAdopted(document, kind, table.uuid);
  }

  void compare(warehouse::Files& storage) {
    const std::string& file = table.metadataFile;
    std::string how = "differs from the store";
    try {
      const auto json = warehouse::readMetadataFile(
          storage, file, std::max(warehouse::kMaxMetadataFileBytes, 2 * document.size()));
      if (!json) {
        fault = {.kind = "missing_file",
                 .message = fmt::format("its metadata file {} is missing", file),
                 .repairable = true};
      }
      if (!json || isSaidBy(*json)) {
        return;
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid) {
        throw;
      }
      how = fmt::format("is unreadable ({})", error.message());
    }
    fault = {.kind = "changed_file",
             .message = fmt::format("its metadata file {} {}; no file is ever overwritten, so move "
                                    "it away and then run `idemcat check --files --repair`",
                                    file, how)};
  }
};

class FileChecker {
 public:
  FileChecker(Engine& engine, store::Txn& snapshot, const CheckOptions& options,
              CheckReport& report, const Listener<Fault>& tell)
      : engine_(engine), snapshot_(snapshot), options_(options), report_(report), tell_(tell) {}

  void checkNamedFiles() {
    for (Cursor rows(snapshot_, store::EntityScan{}); const auto row = rows.next();) {
      if (row->kind == toString(Kind::catalog) && !row->deletedAt) {
        addWarehouse(entityOf(*row, {}).properties);
      } else if (hasDefinition(*row)) {
        addTable(*row);
      }
      if (expected_.size() == kFilesReadAtOnce || rows.peek() == nullptr) {
        compareExpected();
      }
    }
  }

  void findUnusedFiles(Timestamp start) {
    std::ranges::sort(named_);
    for (const auto& [place, folder] : folders_) {
      const std::vector<std::string> above = holdersOf(warehouse::folderOf(place));
      if (std::ranges::any_of(above, [&](const auto& other) { return folders_.contains(other); })) {
        continue;
      }
      try {
        findUnusedIn(folder, start);
      } catch (const Error& error) {
        report_.warnings.push_back("a warehouse was not searched for unused files: " +
                                   error.message());
      }
    }
  }

 private:
  struct Folder {
    std::string location;
    std::shared_ptr<const Properties> catalog;
  };

  /// Millions of names take little room so. Two that collide only hide an unused file.
  static std::size_t digestOf(const std::string& file) {
    return std::hash<std::string>()(warehouse::withoutLinks(warehouse::comparableLocation(file)));
  }

  [[nodiscard]] std::unique_ptr<warehouse::Files> storageAt(const std::string& location,
                                                            const Properties& catalog) const {
    return warehouse::filesAt(location, catalog, engine_.options().timeout);
  }

  [[nodiscard]] bool isNamed(const std::string& location) const {
    return std::ranges::binary_search(named_, digestOf(location));
  }

  void findUnusedIn(const Folder& folder, Timestamp start) {
    const auto storage = storageAt(folder.location, *folder.catalog);
    storage->list(folder.location, [&](const warehouse::ListedFile& file) {
      if (warehouse::isMetadataFile(file.location) && !file.isLink && file.modified <= start &&
          !isNamed(file.location) && !isNamed(std::string(warehouse::folderOf(file.location)))) {
        tellOfUnused({file.location, file.bytes});
      }
    });
  }

  void addWarehouse(Properties catalog) {
    if (const auto warehouse = warehouse::Warehouse::of(catalog)) {
      folders_.try_emplace(
          warehouse::comparableLocation(warehouse->location()),
          Folder{warehouse->location(), std::make_shared<const Properties>(std::move(catalog))});
    }
  }

  void addTable(const store::EntityRow& row) {
    const std::optional<Whereabouts> table = Whereabouts::in(row);
    if (!table || table->metadataFile.empty()) {
      return;
    }
    // Damage has had its `bad_row`.
    try {
      std::ranges::transform(metadataFilesOf(row), std::back_inserter(named_), digestOf);
    } catch (const Error&) {
      named_.push_back(digestOf(std::string(warehouse::folderOf(table->metadataFile))));
      return;
    }
    const Kind kind = *kindFromString(row.kind);
    const Entity entity = entityOf(row, {.kind = kind}, SnapshotScope::all);
    if (entity.damage.empty() && !row.deletedAt) {
      expected_.push_back({row.id, kind, *table,
                           entity.table ? entity.table->metadata : entity.view->metadata,
                           catalogAbove(row)});
    }
  }

  std::shared_ptr<const Properties> catalogAbove(const store::EntityRow& row) {
    std::shared_ptr<const Properties>& catalog = catalogsBySchema_[row.parent];
    if (!catalog) {
      catalog = std::make_shared<const Properties>(
          catalogPropertiesOf(readWithAncestors(snapshot_, row.parent), row));
    }
    return catalog;
  }

  void compareExpected() {
    const bool waitsForS3 = std::ranges::any_of(expected_, [](const ExpectedFile& file) {
      return warehouse::isOnS3(file.table.metadataFile);
    });
    warehouse::sideBySide(expected_.size(), waitsForS3 ? kFilesReadAtOnce : 1,
                          [&](std::size_t index) {
                            ExpectedFile& file = expected_[index];
                            file.compare(*storageAt(file.table.metadataFile, *file.catalog));
                          });
    report_.files += expected_.size();
    for (ExpectedFile& file : std::exchange(expected_, {})) {
      if (file.fault) {
        settle(file);
      }
    }
  }

  void settle(ExpectedFile& file) {
    const std::string& location = file.table.metadataFile;
    // Since the snapshot, a commit or a purge may have deleted it with every right.
    const EntityTree today = readWithAncestors(engine_, file.id);
    const store::EntityRow* row = today.find(file.id);
    if (row == nullptr || row->deletedAt ||
        Whereabouts::in(*row).value_or(file.table).metadataFile != location) {
      return;
    }
    file.fault->entity = today.refOf(*row);
    if (options_.repair && file.fault->repairable) {
      if (!options_.dryRun) {
        const std::string bytes = warehouse::encodedFor(location, std::move(file.document));
        storageAt(location, *file.catalog)->create(std::array{warehouse::NewFile{location, bytes}});
      }
      file.fault->repair = {{.subject = "metadata file", .name = location, .to = ""}};
    }
    tell_(*file.fault);
  }

  void tellOfUnused(const UnusedFile& file) {
    ++report_.unusedFiles;
    report_.unusedBytes += file.bytes;
    if (options_.onUnusedFile) {
      options_.onUnusedFile(file);
    }
  }

  Engine& engine_;
  store::Txn& snapshot_;
  const CheckOptions& options_;
  CheckReport& report_;
  const Listener<Fault>& tell_;
  /// The warehouses, by their comparable locations.
  std::map<std::string, Folder> folders_;
  std::map<EntityId, std::shared_ptr<const Properties>> catalogsBySchema_;
  std::vector<ExpectedFile> expected_;
  /// The files in use and, where a table's log is unreadable, the folder in which they would be.
  std::vector<std::size_t> named_;
};

}  // namespace

void checkFiles(Engine& engine, store::Txn& snapshot, Timestamp start, const CheckOptions& options,
                CheckReport& report, const Listener<Fault>& tell) {
  FileChecker checker(engine, snapshot, options, report, tell);
  checker.checkNamedFiles();
  checker.findUnusedFiles(start);
}

}  // namespace idemcat::catalog
