#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "model/table/segmented_list.hpp"

namespace idemcat::model {

using SnapshotId = std::int64_t;

/// All that a write needs to know of an older snapshot. It heads the snapshot's line.
struct SnapshotOutline {
  SnapshotId id = 0;
  std::optional<SnapshotId> parentId{};
  std::optional<std::int64_t> schemaId{};
};

/// A table's snapshots, oldest first. What reads their text throws `invalid` if that is damaged.
class SnapshotList {
 public:
  void restore(std::span<const Segment> segments);
  /// From a JSON array, each of whose items has an id.
  void assign(const Json& snapshots);
  void append(const Json& snapshot);
  void eraseIf(const std::function<bool(SnapshotId)>& goes);

  [[nodiscard]] bool empty() const { return outlines_.empty(); }
  [[nodiscard]] bool contains(SnapshotId id) const;
  [[nodiscard]] const std::vector<SnapshotOutline>& outlines() const { return outlines_; }
  /// Parses that one alone.
  [[nodiscard]] std::optional<Json> find(SnapshotId id) const;
  /// Parses them all, as a JSON array.
  [[nodiscard]] Json parse() const;

  [[nodiscard]] const SegmentedList& text() const { return text_; }
  /// Those of text(), of which the ones that hold any of `atRefs` are essential.
  [[nodiscard]] std::vector<Segment> segments(const std::set<SnapshotId>& atRefs) const;

 private:
  SegmentedList text_{"snapshots"};
  std::vector<SnapshotOutline> outlines_;
};

}  // namespace idemcat::model
