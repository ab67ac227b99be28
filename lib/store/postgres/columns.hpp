#pragma once

// What to select so that a row has the columns of the current format.

#include <string>
#include <string_view>

#include <fmt/core.h>

#include "store/queries.hpp"

namespace idemcat::store::postgres {

/// How many of an entity's large columns a function is to read.
inline int largeColumns(Detail detail) {
  return detail >= Detail::whole ? 2 : static_cast<int>(detail == Detail::window);
}

/// Those of `entity`, which is a row of `entities`, and its segments.
inline std::string entityColumns(std::string_view entity, Detail detail, Format format) {
  if (format == 1 || detail < Detail::whole) {
    return fmt::format("({}).*, NULL", entity);
  }
  return fmt::format(
      "({0}).*, CASE WHEN ({0}).extension IS NOT NULL THEN idemcat.segments_of(({0}).id, {1}) END",
      entity, detail == Detail::essential);
}

/// `stored` selects those that the table `requests` has.
inline std::string requestColumns(const std::string& stored, Format format) {
  return format == 1 ? stored + ", NULL, 0, '', '', NULL" : stored;
}

/// Of the request that a function gives beside a key or a version.
inline std::string madeByColumns(Format format) {
  return requestColumns(format == 1 ? "(origin).*" : "(made_by).*", format);
}

}  // namespace idemcat::store::postgres
