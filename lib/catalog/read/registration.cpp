// Reading the file that `register` adopts.

#include <filesystem>
#include <system_error>
#include <utility>

#include "base/fail.hpp"
#include "catalog/engine.hpp"
#include "warehouse/location.hpp"
#include "warehouse/metadata_file.hpp"

namespace idemcat {
namespace catalog {
namespace {

constexpr std::string_view kRegisteredFile = "the metadata file";

Register readRegistration(Name name, const std::string& file, const Properties& catalog,
                          Duration patience) {
  std::optional<std::string> metadata =
      warehouse::readMetadataFile(*warehouse::filesAt(file, catalog, patience), file);
  if (!metadata) {
    fail(ErrorCode::invalid, "cannot read {}: No such file or directory",
         warehouse::comparableLocation(file));
  }
  return {std::move(name), file, std::move(*metadata)};
}

Register readFromS3(Name name, std::string_view file, const Properties& catalog,
                    Duration patience) {
  warehouse::requireUsable(file, kRegisteredFile);
  return readRegistration(std::move(name), std::string(file), catalog, patience);
}

}  // namespace
}  // namespace catalog

Register Register::fromFile(Name name, std::string_view metadataFile) {
  if (warehouse::isOnS3(metadataFile)) {
    return catalog::readFromS3(std::move(name), metadataFile, {}, CatalogOptions().timeout);
  }
  const std::filesystem::path path = warehouse::localPath(metadataFile, catalog::kRegisteredFile);
  try {
    return catalog::readRegistration(
        std::move(name), warehouse::fileUrl(std::filesystem::absolute(path).lexically_normal()), {},
        {});
  } catch (const std::system_error& error) {
    fail(ErrorCode::invalid, "cannot read {}: {}", path.string(), error.code().message());
  } catch (const Error& error) {
    // A local file that cannot be read is the caller's mistake, and no trouble with the storage.
    throw Error(ErrorCode::invalid, error.message());
  }
}

Register Catalog::registrationOf(const Name& name, std::string_view metadataFile) const {
  if (!warehouse::isOnS3(metadataFile) || name.isMetalake()) {
    return Register::fromFile(name, metadataFile);
  }
  const Entity catalog = show(name.catalog(), {.checkWindow = false});
  return catalog::readFromS3(name, metadataFile, catalog.properties, engine_->options().timeout);
}

}  // namespace idemcat
