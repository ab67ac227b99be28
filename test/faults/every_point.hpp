#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "faults/faulty_disk.hpp"

namespace idemcat::test {

/// A piece of work on a SQLite store, to be broken at each of its accesses to the disk.
struct Job {
  /// The files that it starts from.
  FaultyDisk::Image image;
  /// Must write the same rows whenever it runs to its end, but for the UUIDs of new tables.
  std::function<void(const std::string& location, const CatalogOptions& options)> run;
  /// How many transactions of it change the store.
  std::size_t commits = 1;
  /// How it fails once it has been done; nothing if it succeeds again.
  std::optional<ErrorCode> repeatFails{};
};

/// The name of the store within a Job's image.
inline constexpr const char* kStoreFile = "idemcat.db";

/// Runs `job` once for each of its accesses and each kind of trouble, with and without a power cut
/// before its retry. Each time the store must be sound and hold only whole transactions, as many as
/// the job's answer promised, and the retry must leave the rows of one undisturbed run on the disk.
void breakAtEveryPoint(const Job& job, const CatalogOptions& options);

}  // namespace idemcat::test
