#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "idemcat/properties.hpp"
#include "idemcat/time.hpp"

namespace idemcat {

/// Which snapshots a table's metadata lists: all, or those that a branch or a tag is at. Its logs
/// are whole either way, since an engine finds the snapshot for a time there.
enum class SnapshotScope { all, refs };

/// One state of a table's rows, as an engine committed it.
struct Snapshot {
  std::int64_t id = 0;
  /// It may have expired since.
  std::optional<std::int64_t> parentId{};
  /// 0 for one that a v1 table got.
  std::int64_t sequenceNumber = 0;
  /// By the engine's clock.
  Timestamp time{};
  /// `append`, `replace`, `overwrite` or `delete`; empty if the engine did not say.
  std::string operation{};
  /// The rest of what the engine said of it, such as `total-records`.
  Properties summary{};
  std::optional<int> schemaId{};
  std::string manifestList{};
  /// Whether the branch `main` is at it.
  bool isCurrent = false;
  std::vector<std::string> branches{};
  std::vector<std::string> tags{};
};

}  // namespace idemcat
