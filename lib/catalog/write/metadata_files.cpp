#include "catalog/write/metadata_files.hpp"

#include <algorithm>
#include <utility>

#include "warehouse/files.hpp"
#include "warehouse/location.hpp"
#include "warehouse/metadata_file.hpp"

namespace idemcat::catalog {
namespace {

/// The storage may be what failed, and the caller has waited for it once.
constexpr Duration kPatienceToTakeBack = std::chrono::milliseconds{500};

}  // namespace

MetadataFiles::~MetadataFiles() {
  std::vector<File*> unused;
  for (File& file : files_) {
    if (file.state == State::mayExist || file.state == State::written) {
      unused.push_back(&file);
    }
  }
  for (const std::vector<File*>& group : byStorage(unused)) {
    try {
      const auto storage =
          warehouse::filesAt(group.front()->location, *group.front()->catalog, kPatienceToTakeBack);
      std::vector<std::string> locations(group.size());
      std::ranges::transform(group, locations.begin(), &File::location);
      storage->remove(locations);
      for (const File* file : group) {
        if (!file->newFolder.empty()) {
          storage->removeEmptyFolders(file->newFolder);
        }
      }
    } catch (const Error&) {
      // A file that nothing points to does no harm.
    }
  }
}

void MetadataFiles::beginAttempt(Timestamp now) {
  firstTried_ = firstTried_.value_or(now);
  ofAttempt_.clear();
}

Uuid MetadataFiles::uuidFor(std::size_t step) {
  uuids_.resize(std::max(uuids_.size(), step + 1));
  std::optional<Uuid>& uuid = uuids_[step];
  return uuid ? *uuid : uuid.emplace(Uuid::random());
}

MetadataFiles::File* MetadataFiles::earlierFileOf(const Whereabouts& table,
                                                  const std::string& folder) {
  const auto newest = newest_.find(table.uuid);
  File* file = newest != newest_.end() ? newest->second : nullptr;
  const bool fits = file != nullptr && file->predecessor == table.metadataFile &&
                    file->location.starts_with(warehouse::below(folder, ""));
  return fits ? file : nullptr;
}

std::shared_ptr<const Properties> MetadataFiles::shared(const Properties& catalog) {
  return !files_.empty() && *files_.back().catalog == catalog
             ? files_.back().catalog
             : std::make_shared<const Properties>(catalog);
}

template <typename TableOrView>
void MetadataFiles::publish(Workspace& workspace, Node& node, TableOrView& table, bool dryRun) {
  Properties& properties = workspace.properties(node);
  const auto seal = [&](Timestamp time, const std::string& location, const std::string& file) {
    withLabelOf(node, [&] { table.seal(properties, time, location, file); });
  };
  const std::optional<warehouse::Warehouse> warehouse = warehouseOf(workspace, node);
  if (!warehouse) {
    seal(workspace.now(), "", "");
    return;
  }
  const Whereabouts before = workspace.whereabouts(node);
  const Folders folders = foldersOf(workspace, node, *warehouse);
  if (dryRun) {
    seal(workspace.now(), folders.location, before.metadataFile);
    return;
  }

  const Properties& catalog = catalogPropertiesOf(workspace, node);
  File* earlier = earlierFileOf(before, folders.metadata);
  const Timestamp time = earlier != nullptr ? earlier->sealedAt : workspace.now();
  std::string location = warehouse::newMetadataFileIn(folders.metadata, table.nextMetadataNumber());
  seal(time, folders.location, location);
  std::string contents = table.metadata(properties);
  if (earlier != nullptr && earlier->contents == contents && *earlier->catalog == catalog) {
    table.moveTo(earlier->location);
    ofAttempt_.push_back(earlier);
    return;
  }
  const bool isAllNew =
      !node.asRead && node.origin() == Node::Origin::idemcat && before.location.empty();
  File& file =
      files_.emplace_back(File{shared(catalog), std::move(location), std::move(contents),
                               before.metadataFile, time, isAllNew ? folders.location : ""});
  ofAttempt_.push_back(newest_[before.uuid] = &file);
}

void MetadataFiles::publish(Workspace& workspace, Node& node, bool dryRun) {
  if (node.isEdited()) {
    node.kind() == Kind::view ? publish(workspace, node, workspace.view(node), dryRun)
                              : publish(workspace, node, workspace.table(node), dryRun);
  }
}

std::vector<std::vector<MetadataFiles::File*>> MetadataFiles::byStorage(
    const std::vector<File*>& files) {
  std::vector<std::vector<File*>> groups;
  for (File* file : files) {
    const auto group = std::ranges::find_if(groups, [&](const std::vector<File*>& others) {
      const File& other = *others.front();
      return *other.catalog == *file->catalog &&
             warehouse::isOnS3(other.location) == warehouse::isOnS3(file->location);
    });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(file);
  }
  return groups;
}

bool MetadataFiles::hasUnwritten() const {
  return std::ranges::count(ofAttempt_, State::planned, &File::state) > 0;
}

void MetadataFiles::write() {
  std::vector<File*> planned = ofAttempt_;
  std::erase_if(planned, [](const File* file) { return file->state != State::planned; });
  for (const std::vector<File*>& group : byStorage(planned)) {
    // A lone file that the storage fails on is left, since it is not worth another wait.
    const bool takesBack = group.size() > 1;
    const auto storage =
        warehouse::filesAt(group.front()->location, *group.front()->catalog,
                           takesBack ? patience_ - kPatienceToTakeBack : patience_);
    std::vector<warehouse::NewFile> files;
    files.reserve(group.size());
    for (File* file : group) {
      files.push_back(
          {file->location, file->contents,
           warehouse::folderOf(file->location) == warehouse::folderOf(file->predecessor)});
      file->state = takesBack ? State::mayExist : State::planned;
    }
    storage->create(files);
    for (File* file : group) {
      file->state = State::written;
    }
  }
}

void MetadataFiles::keep() {
  for (File* file : ofAttempt_) {
    file->state = State::kept;
  }
}

}  // namespace idemcat::catalog
