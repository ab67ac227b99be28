#include "faults/faulty_disk.hpp"

#include <algorithm>
#include <utility>

#include <sqlite3.h>

#include "faults/faulty_vfs.hpp"
#include "support/files.hpp"

namespace idemcat::test {
namespace {

constexpr std::size_t kSectorBytes = 512;

/// What `file` holds once those of its unsynced sectors and truncations that `arrives` have.
template <typename Arrives>
std::string bytesOf(const FaultyDisk::File& file, Arrives arrives) {
  std::string bytes = file.synced;
  for (const FaultyDisk::File::Change& change : file.unsynced) {
    if (!change.bytes) {
      bytes.resize(arrives() ? change.offset : bytes.size());
      continue;
    }
    const std::size_t end = change.offset + change.bytes->size();
    for (std::size_t from = change.offset, to = 0; from < end; from = to) {
      to = std::min(end, (from / kSectorBytes + 1) * kSectorBytes);
      if (arrives()) {
        bytes.resize(std::max(bytes.size(), to), '?');
        bytes.replace(from, to - from, *change.bytes, from - change.offset, to - from);
      }
    }
  }
  return bytes;
}

std::string bytesOf(const FaultyDisk::File& file) {
  return bytesOf(file, [] { return true; });
}

}  // namespace

FaultyDisk::FaultyDisk(std::filesystem::path directory) : directory_(std::move(directory)) {
  attachToSqlite(*this);
}

FaultyDisk::~FaultyDisk() {
  detachFromSqlite();
}

void FaultyDisk::load(const Image& image) {
  for (const auto& entry : std::filesystem::directory_iterator(directory_)) {
    std::filesystem::remove(entry);
  }
  names_.clear();
  for (const auto& [name, bytes] : image) {
    writeFile(directory_ / name, bytes);
    open(name)->synced = bytes;
  }
  syncedNames_ = names_;
  accesses_.clear();
  commits_.clear();
}

FaultyDisk::Image FaultyDisk::image() const {
  Image image;
  for (const auto& [name, file] : names_) {
    image[name] = bytesOf(*file);
  }
  return image;
}

void FaultyDisk::cutPower(Loss loss, Dice& dice) {
  Names survivors = syncedNames_;
  if (loss == Loss::torn) {
    std::erase_if(survivors,
                  [&](const auto& old) { return !names_.contains(old.first) && dice.oneIn(2); });
    for (const auto& [name, file] : names_) {
      if (dice.oneIn(2)) {
        survivors[name] = file;
      }
    }
  }
  Image image;
  for (const auto& [name, file] : survivors) {
    image[name] =
        bytesOf(*file, [&] { return loss == Loss::torn ? dice.oneIn(2) : loss == Loss::names; });
  }
  load(image);
}

std::shared_ptr<FaultyDisk::File> FaultyDisk::open(const std::string& name) {
  return names_.try_emplace(name, std::make_shared<File>()).first->second;
}

int FaultyDisk::write(File& file, std::size_t offset, std::string_view bytes, bool grows) {
  if (fails(Access::write)) {
    return SQLITE_IOERR_WRITE;
  }
  if (grows && plan_ && plan_->trouble == Trouble::fullDisk && accesses_.size() > plan_->point) {
    return SQLITE_FULL;
  }
  file.unsynced.push_back({offset, std::string(bytes)});
  return SQLITE_OK;
}

int FaultyDisk::truncate(File& file, std::size_t size) {
  if (fails(Access::truncate)) {
    return SQLITE_IOERR_TRUNCATE;
  }
  file.unsynced.push_back({size});
  return SQLITE_OK;
}

int FaultyDisk::sync(File& file) {
  if (fails(Access::sync)) {
    return SQLITE_IOERR_FSYNC;
  }
  file = {.synced = bytesOf(file)};
  return SQLITE_OK;
}

int FaultyDisk::remove(const std::string& name) {
  if (fails(Access::remove)) {
    return SQLITE_IOERR_DELETE;
  }
  names_.erase(name);
  commits_.push_back(image());
  return SQLITE_OK;
}

int FaultyDisk::syncDirectory() {
  if (fails(Access::syncDirectory)) {
    return SQLITE_IOERR_DIR_FSYNC;
  }
  syncedNames_ = names_;
  return SQLITE_OK;
}

bool FaultyDisk::fails(Access access) {
  const std::size_t point = accesses_.size();
  accesses_.push_back(access);
  return plan_ && ((plan_->trouble == Trouble::ioError && point == plan_->point) ||
                   (plan_->trouble == Trouble::death && point >= plan_->point));
}

}  // namespace idemcat::test
