#pragma once

// The names and the encodings of Iceberg's metadata files.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "warehouse/files.hpp"

namespace idemcat::warehouse {

/// The most that is read of another catalog's file, compressed or not.
inline constexpr std::size_t kMaxMetadataFileBytes = std::size_t{64} << 20U;

/// A location in `folder` that no other call gives.
std::string newMetadataFileIn(std::string_view folder, int number);
bool isMetadataFile(std::string_view location);

/// The JSON in a file, plain or gzip; nothing if there is no such file. Throws `invalid` for one
/// that is longer than `limit` or cannot be uncompressed.
std::optional<std::string> readMetadataFile(Files& files, const std::string& location,
                                            std::size_t limit = kMaxMetadataFileBytes);
/// `json` as a file of this name must hold it, since engines tell gzip by the name.
std::string encodedFor(std::string_view location, std::string json);

}  // namespace idemcat::warehouse
