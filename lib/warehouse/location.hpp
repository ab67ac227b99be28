#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace idemcat::warehouse {

/// The path in a `file:` URL, or the text itself if it has no scheme. Iceberg's readers take the
/// path literally, so nothing is percent-decoded. Throws `invalid`, calling it `what`, otherwise.
std::filesystem::path localPath(std::string_view location, std::string_view what);

/// Throws like localPath(), and also for a path that engines would read as another.
void requireUsable(std::string_view location, std::string_view what);

std::string fileUrl(const std::filesystem::path& absolute);

}  // namespace idemcat::warehouse
