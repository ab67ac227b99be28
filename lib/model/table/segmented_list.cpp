#include "model/table/segmented_list.hpp"

#include <algorithm>
#include <utility>

#include <zlib.h>

#include "base/fail.hpp"

namespace idemcat::model {
namespace {

/// An append rewrites the last segment, and a load reads a row for each.
constexpr std::size_t kSegmentBytes = std::size_t{32} << 10U;

template <typename Visit>
void forEachLine(const Segment& segment, Visit visit) {
  for (std::string_view rest = *segment.lines; !rest.empty();) {
    const std::size_t end = rest.find('\n');
    visit(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
}

std::string_view jsonIn(std::string_view line) {
  return line.starts_with('{') ? line : line.substr(line.find('\t') + 1);
}

}  // namespace

void SegmentedList::restore(std::span<const Segment> segments) {
  exists_ = true;
  for (const Segment& segment : segments) {
    if (segment.list != name_) {
      continue;
    }
    if (!segment.lines->ends_with('\n')) {
      fail(ErrorCode::invalid, "segment {} of its {} is cut short", segment.number, name_);
    }
    segments_.push_back(segment);
  }
  std::ranges::sort(segments_, {}, &Segment::number);
}

void SegmentedList::addSegment(std::string lines) {
  segments_.push_back({.list = name_,
                       .number = empty() ? 0 : segments_.back().number + 1,
                       .lines = std::make_shared<const std::string>(std::move(lines))});
}

void SegmentedList::assign(std::span<const std::string> lines) {
  exists_ = true;
  segments_.clear();
  std::string text;
  for (const std::string& line : lines) {
    text.append(line).push_back('\n');
    if (text.size() >= kSegmentBytes || &line == &lines.back()) {
      addSegment(std::exchange(text, {}));
    }
  }
}

void SegmentedList::append(std::string_view line) {
  exists_ = true;
  if (empty() || segments_.back().lines->size() >= kSegmentBytes) {
    addSegment("");
  }
  std::shared_ptr<const std::string>& last = segments_.back().lines;
  last = std::make_shared<const std::string>(fmt::format("{}{}\n", *last, line));
}

void SegmentedList::eraseIf(const std::function<bool(std::string_view)>& goes) {
  exists_ = true;
  std::string kept;
  for (Segment& segment : segments_) {
    kept.clear();
    forEachLine(segment, [&](std::string_view line) {
      if (!goes(line)) {
        kept.append(line).push_back('\n');
      }
    });
    if (kept.size() < segment.lines->size()) {
      segment.lines = std::make_shared<const std::string>(kept);
    }
  }
  std::erase_if(segments_, [](const Segment& segment) { return segment.lines->empty(); });
}

void SegmentedList::eraseFirst(std::size_t count) {
  if (count > 0) {
    eraseIf([count, seen = std::size_t{0}](std::string_view) mutable { return seen++ < count; });
  }
}

std::size_t SegmentedList::size() const {
  std::size_t count = 0;
  for (const Segment& segment : segments_) {
    count += countLines(segment);
  }
  return count;
}

std::size_t SegmentedList::bytes() const {
  std::size_t count = 0;
  for (const Segment& segment : segments_) {
    count += segment.lines->size();
  }
  return count;
}

std::vector<std::string_view> SegmentedList::lines() const {
  std::vector<std::string_view> all;
  for (const Segment& segment : segments_) {
    forEachLine(segment, [&](std::string_view line) { all.push_back(line); });
  }
  return all;
}

std::string_view SegmentedList::back() const {
  std::string_view text = *segments_.back().lines;
  text.remove_suffix(1);
  return text.substr(text.rfind('\n') + 1);
}

void SegmentedList::writeTo(std::string& out) const {
  char before = '[';
  for (const Segment& segment : segments_) {
    forEachLine(segment, [&](std::string_view line) {
      out.push_back(std::exchange(before, ','));
      out.append(jsonIn(line));
    });
  }
  out.append(empty() ? "[]" : "]");
}

Json SegmentedList::itemOf(std::string_view line) {
  return parseJson(jsonIn(line));
}

std::uint32_t checksumOf(std::span<const Segment> segments, bool essential) {
  uLong crc = 0;
  for (const Segment& segment : segments) {
    if (const std::string& text = *segment.lines; segment.isEssential == essential) {
      crc = crc32_z(crc, reinterpret_cast<const Bytef*>(text.data()), text.size());
    }
  }
  return static_cast<std::uint32_t>(crc);
}

std::size_t countLines(const Segment& segment) {
  std::size_t count = 0;
  forEachLine(segment, [&](std::string_view) { ++count; });
  return count;
}

std::string dumpWith(Json object, std::span<const SegmentedList* const> lists) {
  std::size_t bytes = 0;
  for (const SegmentedList* list : lists) {
    object[list->name()] = Json::array();
    bytes += list->bytes();
  }
  if (bytes == 0) {
    return object.dump();
  }
  constexpr std::size_t kRoomForTheRest = std::size_t{16} << 10U;
  std::string text;
  text.reserve(bytes + kRoomForTheRest);
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    text.push_back(text.empty() ? '{' : ',');
    appendJsonString(text, key, "a field's name");
    text.push_back(':');
    if (const auto list = std::ranges::find(lists, key, &SegmentedList::name);
        list != lists.end()) {
      (*list)->writeTo(text);
    } else {
      text.append(value.dump());
    }
  }
  text.push_back('}');
  return text;
}

}  // namespace idemcat::model
