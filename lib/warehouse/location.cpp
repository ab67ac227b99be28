#include "warehouse/location.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::warehouse {

std::filesystem::path localPath(std::string_view location, std::string_view what) {
  if (location.empty() || location.find('\0') != std::string_view::npos) {
    fail(ErrorCode::invalid, "{} must be a path or a file:// URL", what);
  }
  for (const std::string_view prefix : {"file:///", "file://localhost/"}) {
    if (location.starts_with(prefix)) {
      return location.substr(prefix.size() - 1);
    }
  }
  if (location.starts_with("file:/") && !location.starts_with("file://")) {
    return location.substr(std::string_view("file:").size());
  }
  if (location.starts_with("file:")) {
    fail(ErrorCode::invalid, "{}, {}, names no absolute path; write it as file:///path", what,
         abbreviate(location));
  }
  if (const std::size_t end = location.find("://"); end < location.find('/')) {
    fail(ErrorCode::invalid,
         "{} is a {}:// URL, and object storage is not supported; use a directory or a file:// URL",
         what, abbreviate(location.substr(0, end)));
  }
  return location;
}

void requireUsable(std::string_view location, std::string_view what) {
  localPath(location, what);
  if (location.find_first_of("?#") != std::string_view::npos || printable(location) != location) {
    fail(ErrorCode::invalid,
         "{}, {}, holds a ?, a # or a control character, which engines misread; choose a path "
         "without one",
         what, printable(abbreviate(location, 200)));
  }
}

std::string fileUrl(const std::filesystem::path& absolute) {
  return "file://" + absolute.string();
}

}  // namespace idemcat::warehouse
