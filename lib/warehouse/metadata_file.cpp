#include "warehouse/metadata_file.hpp"

#include <utility>

#include "base/fail.hpp"
#include "idemcat/uuid.hpp"
#include "warehouse/gzip.hpp"
#include "warehouse/location.hpp"

namespace idemcat::warehouse {
namespace {

/// Iceberg's Go library can write such files, which its Java library cannot read.
constexpr std::string_view kZstandardMagic = "\x28\xb5\x2f\xfd";

bool isNamedAsGzip(std::string_view location) {
  return location.ends_with(".gz.metadata.json") || location.ends_with(".metadata.json.gz");
}

}  // namespace

std::string newMetadataFileIn(std::string_view folder, int number) {
  return below(folder, fmt::format("{:05}-{}.metadata.json", number, Uuid::random().toString()));
}

bool isMetadataFile(std::string_view location) {
  return location.ends_with(".metadata.json") || isNamedAsGzip(location);
}

std::optional<std::string> readMetadataFile(Files& files, const std::string& location,
                                            std::size_t limit) {
  std::optional<std::string> bytes = files.read(location, limit);
  if (bytes && bytes->starts_with(kZstandardMagic)) {
    fail(ErrorCode::invalid,
         "{} is compressed with Zstandard, but only gzip is read; register a copy from `zstd -d`",
         comparableLocation(location));
  }
  if (!bytes || !isGzip(*bytes)) {
    return bytes;
  }
  try {
    return gunzip(*bytes, limit);
  } catch (Error& error) {
    error.addContext(comparableLocation(location));
    throw;
  }
}

std::string encodedFor(std::string_view location, std::string json) {
  return isNamedAsGzip(location) ? gzip(json) : std::move(json);
}

}  // namespace idemcat::warehouse
