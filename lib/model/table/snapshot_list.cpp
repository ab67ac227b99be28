#include "model/table/snapshot_list.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::model {
namespace {

SnapshotOutline outlineOf(const Json& snapshot) {
  const auto numberAt = [&](const char* key) {
    const auto field = snapshot.find(key);
    return field != snapshot.end() && field->is_number_integer()
               ? std::optional(field->get<std::int64_t>())
               : std::nullopt;
  };
  return {numberAt("snapshot-id").value_or(-1), numberAt("parent-snapshot-id"),
          numberAt("schema-id")};
}

/// `ID,PARENT,SCHEMA`, a tab, and the JSON. An id that the snapshot lacks is left empty.
std::string lineFor(const Json& snapshot) {
  const auto spelt = [](std::optional<std::int64_t> id) { return id ? std::to_string(*id) : ""; };
  const SnapshotOutline outline = outlineOf(snapshot);
  return fmt::format("{},{},{}\t{}", outline.id, spelt(outline.parentId), spelt(outline.schemaId),
                     snapshot.dump());
}

SnapshotOutline headingOf(std::string_view line) {
  const char* at = line.begin();
  const auto numberBefore = [&](char separator) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(at, line.end(), number);
    if (end == line.end() || *end != separator) {
      fail(ErrorCode::invalid, "a stored snapshot has no ids before it: {}", abbreviate(line));
    }
    at = end + 1;
    return error == std::errc{} ? std::optional(number) : std::nullopt;
  };
  return {numberBefore(',').value_or(-1), numberBefore(','), numberBefore('\t')};
}

}  // namespace

void SnapshotList::restore(std::span<const Segment> segments) {
  text_.restore(segments);
  for (const std::string_view line : text_.lines()) {
    outlines_.push_back(headingOf(line));
  }
}

void SnapshotList::assign(const Json& snapshots) {
  std::vector<std::string> lines;
  outlines_.clear();
  for (const Json& snapshot : snapshots) {
    lines.push_back(lineFor(snapshot));
    outlines_.push_back(outlineOf(snapshot));
  }
  text_.assign(lines);
}

void SnapshotList::append(const Json& snapshot) {
  text_.append(lineFor(snapshot));
  outlines_.push_back(outlineOf(snapshot));
}

void SnapshotList::eraseIf(const std::function<bool(SnapshotId)>& goes) {
  text_.eraseIf([&](std::string_view line) { return goes(headingOf(line).id); });
  std::erase_if(outlines_, [&](const SnapshotOutline& snapshot) { return goes(snapshot.id); });
}

bool SnapshotList::contains(SnapshotId id) const {
  return std::ranges::find(outlines_, id, &SnapshotOutline::id) != outlines_.end();
}

std::optional<Json> SnapshotList::find(SnapshotId id) const {
  const auto found = std::ranges::find(outlines_, id, &SnapshotOutline::id);
  if (found == outlines_.end()) {
    return std::nullopt;
  }
  return SegmentedList::itemOf(text_.lines()[found - outlines_.begin()]);
}

Json SnapshotList::parse() const {
  Json snapshots = Json::array();
  for (const std::string_view line : text_.lines()) {
    snapshots.push_back(SegmentedList::itemOf(line));
  }
  return snapshots;
}

std::vector<Segment> SnapshotList::segments(const std::set<SnapshotId>& atRefs) const {
  std::vector<Segment> segments = text_.segments();
  for (auto first = outlines_.begin(); Segment & segment : segments) {
    const auto last = first + static_cast<std::ptrdiff_t>(countLines(segment));
    segment.isEssential = std::any_of(
        first, last, [&](const SnapshotOutline& snapshot) { return atRefs.contains(snapshot.id); });
    first = last;
  }
  return segments;
}

}  // namespace idemcat::model
