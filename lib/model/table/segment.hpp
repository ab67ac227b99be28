#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace idemcat::model {

/// A run of items from one of a table's long lists, which has a row of its own in the store.
struct Segment {
  /// The list's name in Iceberg's metadata.
  std::string list;
  /// Its place in the list. There may be gaps.
  std::int64_t number = 0;
  /// Whether a reader needs it even to load only the snapshots that refs are at.
  bool isEssential = true;
  /// A line for each item. Copies of a segment share it, so a new pointer means a new text.
  std::shared_ptr<const std::string> lines;
};

}  // namespace idemcat::model
