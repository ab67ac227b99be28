#pragma once

// A location is a path, a file:// URL or an s3:// URL. Iceberg's readers take each literally, so
// nothing is percent-decoded.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace idemcat::warehouse {

/// Hadoop's `s3a://` and `s3n://` count too.
bool isOnS3(std::string_view location);

struct ObjectName {
  std::string bucket;
  /// Empty for the whole bucket.
  std::string key;
};
/// Of a location that isOnS3().
ObjectName objectAt(std::string_view location);

/// The path in a `file:` URL, or the text itself if it has no scheme. Throws `invalid`, calling it
/// `what`, otherwise.
std::filesystem::path localPath(std::string_view location, std::string_view what);
std::string fileUrl(const std::filesystem::path& absolute);

/// Throws `invalid`, calling it `what`, unless it is a location that engines read as we do.
void requireUsable(std::string_view location, std::string_view what);
/// Whether it passes requireUsable(), and means the same from any working directory.
bool isAbsoluteAndUsable(std::string_view location);

/// One spelling for one place: no trailing slash, `s3://` for S3, and a bare normal path.
std::string comparableLocation(std::string_view location);
/// Where the symbolic links in a comparableLocation() lead, as far as they lead anywhere.
std::string withoutLinks(const std::string& comparable);
/// A comparable location and, if it is another, the one withoutLinks().
std::vector<std::string> spellingsOf(const std::string& comparable);
/// Of two comparable locations, whether `place` is `folder` or below it.
bool isWithin(std::string_view place, std::string_view folder);

/// `name` in `folder`, which may end in a slash.
std::string below(std::string_view folder, std::string_view name);
std::string_view folderOf(std::string_view file);

/// Whether this property of a table names a folder for its files. Iceberg has `write.data.path`,
/// `write.metadata.path`, and older ones of the same form.
bool isPathProperty(std::string_view key);

}  // namespace idemcat::warehouse
