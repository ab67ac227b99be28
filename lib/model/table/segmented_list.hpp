#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/json/json.hpp"
#include "model/table/segment.hpp"

namespace idemcat::model {

/// One of the lists that grow with every commit, kept as text so that a commit parses none of the
/// old items and rewrites only the segments that it changes.
///
/// A line is an item's JSON, which may follow a heading and a tab.
class SegmentedList {
 public:
  /// A list this short stays in its table's row.
  static constexpr std::size_t kLongestInRow = 16;

  explicit SegmentedList(const char* name) : name_(name) {}

  /// Takes those of `segments` that are of this list. Throws `invalid` if one is cut short.
  void restore(std::span<const Segment> segments);
  /// Makes `lines` the whole list.
  void assign(std::span<const std::string> lines);
  void append(std::string_view line);
  /// `goes` is asked about each line once, in order.
  void eraseIf(const std::function<bool(std::string_view)>& goes);
  void eraseFirst(std::size_t count);

  [[nodiscard]] const char* name() const { return name_; }
  /// Whether the metadata has had this field, even with no item.
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] bool empty() const { return segments_.empty(); }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t bytes() const;
  /// They last until the next change.
  [[nodiscard]] std::vector<std::string_view> lines() const;
  [[nodiscard]] std::string_view back() const;
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  /// Appends the items as a JSON array.
  void writeTo(std::string& out) const;

  /// Throws `invalid`.
  static Json itemOf(std::string_view line);

 private:
  void addSegment(std::string lines);

  const char* name_;
  std::vector<Segment> segments_;
  bool exists_ = false;
};

std::size_t countLines(const Segment& segment);
/// The CRC-32 of the text of the essential ones, or of the others. It stands in for parsing them.
std::uint32_t checksumOf(std::span<const Segment> segments, bool essential);

/// The text of `object` with each of `lists` as a member, spelt as dump() would spell it.
std::string dumpWith(Json object, std::span<const SegmentedList* const> lists);

}  // namespace idemcat::model
