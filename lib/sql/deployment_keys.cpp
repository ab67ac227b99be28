// The properties that belong to one deployment, and so not in git.

#include "sql/deployment_keys.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"
#include "idemcat/sql.hpp"

namespace idemcat {
namespace sql {
namespace {

constexpr auto kDeploymentKeys = std::to_array<std::string_view>(
    {"schema.name-mapping.default", "write.data.path", "write.metadata.path",
     "write.object-storage.path", "write.folder-storage.path", "metadata_location",
     "previous_metadata_location", "external"});
/// Of catalogs and schemas only: on a table, these are the user's own words.
constexpr auto kContainerDeploymentKeys =
    std::to_array<std::string_view>({kWarehouseProperty, "location", "default-base-location"});
/// The settings of Iceberg's clients for object stores.
constexpr auto kDeploymentPrefixes =
    std::to_array<std::string_view>({"s3.", "gcs.", "adls.", "oss.", "client.", "sts."});
constexpr auto kCredentialEndings = std::to_array<std::string_view>(
    {"password", "secret", "token", "credential", "credentials", "access-key", "access-key-id",
     "secret-key", "private-key", "api-key", "jaas-config"});

bool isCredential(std::string_view key) {
  std::string words = '-' + lowerCase(key);
  std::ranges::replace_if(
      words, [](char c) { return c == '.' || c == '_'; }, '-');
  return std::ranges::any_of(kCredentialEndings, [&](std::string_view ending) {
    return words.ends_with(ending) && words[words.size() - ending.size() - 1] == '-';
  });
}

}  // namespace

bool mayHoldSecret(std::string_view key) {
  return isCredential(key) ||
         std::ranges::any_of(kDeploymentPrefixes,
                             [&](std::string_view prefix) { return key.starts_with(prefix); });
}

}  // namespace sql

bool belongsToDeployment(Kind kind, std::string_view key) {
  const auto isKey = [&](std::string_view each) { return key == each; };
  return std::ranges::any_of(sql::kDeploymentKeys, isKey) ||
         (kind != Kind::table && std::ranges::any_of(sql::kContainerDeploymentKeys, isKey)) ||
         sql::mayHoldSecret(key);
}

}  // namespace idemcat
