#include "warehouse/location.hpp"

#include <algorithm>
#include <cctype>
#include <system_error>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::warehouse {
namespace {

std::string_view afterScheme(std::string_view url) {
  return url.substr(url.find("://") + std::string_view("://").size());
}

void requireUsableObject(std::string_view location, std::string_view what) {
  const auto [bucket, key] = objectAt(location);
  const auto refuse = [&](std::string_view why) {
    fail(ErrorCode::invalid, "{}, {}, {}", what, abbreviate(location, 200), why);
  };
  if (bucket.find_first_of("@:") != std::string::npos) {
    fail(ErrorCode::invalid,
         "{} has credentials or a port where its bucket belongs; write it as s3://bucket/prefix",
         what);
  }
  // The bucket becomes part of a host name.
  if (bucket.find_first_not_of('.') == std::string::npos ||
      !std::ranges::all_of(bucket, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
      })) {
    refuse("names no bucket; write it as s3://bucket/prefix");
  }
  if (key.find_first_of("*$") != std::string::npos) {
    refuse("holds a * or a $, which an access policy would misread; choose a prefix without one");
  }
  const std::string parts = "/" + key.substr(0, key.find_last_not_of('/') + 1) + "/";
  for (const std::string_view odd : {"//", "/./", "/../"}) {
    if (parts != "//" && parts.find(odd) != std::string::npos) {
      refuse("has a part that is empty, . or .., which clients of S3 disagree on; leave it out");
    }
  }
}

}  // namespace

bool isOnS3(std::string_view location) {
  return location.starts_with("s3://") || location.starts_with("s3a://") ||
         location.starts_with("s3n://");
}

ObjectName objectAt(std::string_view location) {
  const std::string_view name = afterScheme(location);
  const std::string_view bucket = name.substr(0, name.find('/'));
  return {std::string(bucket), std::string(name.substr(std::min(bucket.size() + 1, name.size())))};
}

std::filesystem::path localPath(std::string_view location, std::string_view what) {
  if (location.empty() || location.find('\0') != std::string_view::npos) {
    fail(ErrorCode::invalid, "{} must be a path, a file:// URL or an s3:// URL", what);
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
  if (const std::string start = lowerCase(location.substr(0, 4));
      start.starts_with("s3:") || start == "s3a:" || start == "s3//") {
    fail(ErrorCode::invalid, "{} looks like a mistyped URL; write it as s3://bucket/prefix", what);
  }
  if (const std::size_t end = location.find("://"); end < location.find('/')) {
    fail(ErrorCode::invalid,
         "{} is a {}:// URL, and the only object storage supported is S3; use a directory, a "
         "file:// URL or an s3:// URL",
         what, abbreviate(location.substr(0, end)));
  }
  return location;
}

void requireUsable(std::string_view location, std::string_view what) {
  if (isOnS3(location)) {
    requireUsableObject(location, what);
  } else {
    localPath(location, what);
  }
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

bool isAbsoluteAndUsable(std::string_view location) {
  try {
    requireUsable(location, "");
    return isOnS3(location) || localPath(location, "").is_absolute();
  } catch (const Error&) {
    return false;
  }
}

std::string comparableLocation(std::string_view location) {
  for (const std::string_view prefix : {"file://localhost/", "file:///", "file:/"}) {
    if (location.starts_with(prefix)) {
      location.remove_prefix(prefix.size() - 1);
      break;
    }
  }
  std::string comparable(location);
  if (isOnS3(location)) {
    comparable = fmt::format("s3://{}", afterScheme(location));
  } else if (location.starts_with('/') && (location.find("/.") != std::string_view::npos ||
                                           location.find("//") != std::string_view::npos)) {
    comparable = std::filesystem::path(location).lexically_normal();
  }
  comparable.erase(comparable.find_last_not_of('/') + 1);
  return comparable;
}

std::string withoutLinks(const std::string& comparable) {
  if (!comparable.starts_with('/') || comparable.find('\0') != std::string::npos) {
    return comparable;
  }
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(comparable, error);
  return error ? comparable : comparableLocation(target.native());
}

std::vector<std::string> spellingsOf(const std::string& comparable) {
  std::string real = withoutLinks(comparable);
  return real != comparable ? std::vector{comparable, std::move(real)} : std::vector{comparable};
}

bool isWithin(std::string_view place, std::string_view folder) {
  return place.starts_with(folder) &&
         (place.size() == folder.size() || place[folder.size()] == '/');
}

std::string below(std::string_view folder, std::string_view name) {
  return fmt::format("{}/{}", folder.substr(0, folder.find_last_not_of('/') + 1), name);
}

std::string_view folderOf(std::string_view file) {
  return file.substr(0, file.rfind('/'));
}

bool isPathProperty(std::string_view key) {
  return key.starts_with("write.") && key.ends_with(".path");
}

}  // namespace idemcat::warehouse
