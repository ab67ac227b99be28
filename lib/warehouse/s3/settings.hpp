#pragma once

// How to reach S3: by a catalog's properties, under Iceberg's names, or else by the environment.

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "idemcat/properties.hpp"

namespace idemcat::warehouse::s3 {

struct Credentials {
  std::string accessKeyId;
  std::string secretAccessKey;
  std::string sessionToken{};

  /// idemcat's own. Throws `storage`, quoting none of them, unless they are set.
  static Credentials fromEnvironment();
};

/// The role whose credentials clients may be lent.
struct Role {
  std::string arn;
  std::string externalId;
  std::chrono::seconds lifetime;
  std::string stsEndpoint;

  /// Nothing unless the catalog names one. Throws as Settings::of() does.
  static std::optional<Role> of(const Properties& catalog);
};

struct Settings {
  std::string region;
  /// Empty for AWS itself.
  std::string endpoint;
  bool isPathStyle = false;

  /// Throws `storage` for a property or a variable that makes no sense.
  static Settings of(const Properties& catalog);

  /// Without a trailing slash.
  [[nodiscard]] std::string urlOf(const std::string& bucket) const;
};

/// Whether Settings or Role reads this property of a catalog.
bool isSetting(std::string_view key);
/// What to tell whoever gives a catalog this property, if it will not do what they hope.
std::optional<std::string> objectionTo(std::string_view key, std::string_view value);

/// The catalog's own word on the region, the endpoint and the style, as clients spell them.
Properties statedForClients(const Properties& catalog);
/// The same, completed from this process's environment.
Properties assumedForClients(const Properties& catalog);

}  // namespace idemcat::warehouse::s3
