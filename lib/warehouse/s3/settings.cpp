#include "warehouse/s3/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <initializer_list>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::warehouse::s3 {
namespace {

constexpr const char* kEndpoint = "s3.endpoint";
constexpr const char* kPathStyle = "s3.path-style-access";
/// Java's name, and PyIceberg's.
constexpr const char* kRegion = "client.region";
constexpr const char* kS3Region = "s3.region";
constexpr const char* kRoleArn = "client.assume-role.arn";
constexpr const char* kExternalId = "client.assume-role.external-id";
constexpr const char* kLifetime = "client.assume-role.timeout-sec";
constexpr const char* kStsEndpoint = "sts.endpoint";

bool isEndpoint(std::string_view url) {
  const std::size_t host = url.starts_with("https://") ? 8 : url.starts_with("http://") ? 7 : 0;
  return host > 0 && url.size() > host && url[host] != '/' &&
         url.find_first_of("@?# ") == std::string_view::npos && printable(url) == url;
}

bool isRegion(std::string_view name) {
  return !name.empty() && lowerCase(name).find_first_not_of(
                              "abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
}

bool isFlag(std::string_view word) {
  return lowerCase(word) == "true" || lowerCase(word) == "false";
}

bool isArn(std::string_view arn) {
  return arn.starts_with("arn:");
}

std::chrono::seconds secondsIn(std::string_view digits) {
  int seconds = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), seconds).ptr;
  return std::chrono::seconds{end == digits.end() ? seconds : 0};
}

bool isLifetime(std::string_view digits) {
  return secondsIn(digits) >= std::chrono::minutes{15} &&
         secondsIn(digits) <= std::chrono::hours{12};
}

struct Form {
  std::string_view key;
  bool (*fits)(std::string_view);
  std::string_view expected;
};

constexpr std::string_view kAnEndpoint = "a URL such as https://s3.example.com, with no user in it";
constexpr std::string_view kARegion = "a region such as eu-west-1";
constexpr auto kForms = std::to_array<Form>({
    {kEndpoint, isEndpoint, kAnEndpoint},
    {kStsEndpoint, isEndpoint, kAnEndpoint},
    {kRegion, isRegion, kARegion},
    {kS3Region, isRegion, kARegion},
    {kPathStyle, isFlag, "true or false"},
    {kRoleArn, isArn, "a role's ARN, such as arn:aws:iam::123456789012:role/lake"},
    {kExternalId, [](std::string_view) { return true; }, ""},
    {kLifetime, isLifetime, "from 900 to 43200"},
});

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The property or, failing that, the first of `variables` that is set; empty if none is.
std::string valueOf(const Properties& catalog, std::string_view key,
                    std::initializer_list<const char*> variables = {}) {
  // No value is quoted, since a URL may hold a password.
  const Form& form = *std::ranges::find(kForms, key, &Form::key);
  if (const auto property = catalog.find(key); property != catalog.end()) {
    if (!form.fits(property->second)) {
      fail(ErrorCode::storage, "the catalog's {} must be {}", key, form.expected);
    }
    return property->second;
  }
  for (const char* name : variables) {
    if (std::string value = variable(name); !value.empty()) {
      if (!form.fits(value)) {
        fail(ErrorCode::storage, "{} must be {}", name, form.expected);
      }
      return value;
    }
  }
  return "";
}

std::string withoutFinalSlashes(std::string url) {
  return url.erase(url.find_last_not_of('/') + 1);
}

std::string regionOf(const Properties& catalog, std::initializer_list<const char*> variables) {
  return valueOf(catalog, catalog.contains(kS3Region) ? kS3Region : kRegion, variables);
}

std::string assumedRegionOf(const Properties& catalog) {
  return regionOf(catalog, {"AWS_REGION", "AWS_DEFAULT_REGION"});
}

std::string awsEndpointOf(std::string_view host, const std::string& region) {
  return fmt::format("https://{}.{}.amazonaws.com{}", host, region,
                     region.starts_with("cn-") ? ".cn" : "");
}

Properties spelt(const std::string& region, const std::string& endpoint,
                 const std::string& pathStyle) {
  Properties properties{
      {kRegion, region}, {kS3Region, region}, {kEndpoint, endpoint}, {kPathStyle, pathStyle}};
  std::erase_if(properties, [](const auto& property) { return property.second.empty(); });
  return properties;
}

}  // namespace

Credentials Credentials::fromEnvironment() {
  Credentials own{variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"),
                  variable("AWS_SESSION_TOKEN")};
  if (own.accessKeyId.empty() || own.secretAccessKey.empty()) {
    fail(ErrorCode::storage,
         "S3 needs credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  }
  for (const std::string* part : {&own.accessKeyId, &own.secretAccessKey, &own.sessionToken}) {
    if (printable(*part) != *part) {
      fail(ErrorCode::storage,
           "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY or AWS_SESSION_TOKEN holds a line break or "
           "another control character; set it without one");
    }
  }
  return own;
}

Settings Settings::of(const Properties& catalog) {
  Settings settings{assumedRegionOf(catalog),
                    withoutFinalSlashes(
                        valueOf(catalog, kEndpoint, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}))};
  if (settings.region.empty()) {
    settings.region = "us-east-1";
  }
  // Few servers but AWS's have a host name for each bucket.
  const std::string pathStyle = valueOf(catalog, kPathStyle);
  settings.isPathStyle =
      pathStyle.empty() ? !settings.endpoint.empty() : lowerCase(pathStyle) == "true";
  return settings;
}

std::optional<Role> Role::of(const Properties& catalog) {
  if (!catalog.contains(kRoleArn)) {
    return std::nullopt;
  }
  const Settings settings = Settings::of(catalog);
  const std::string lifetime = valueOf(catalog, kLifetime);
  std::string endpoint = valueOf(catalog, kStsEndpoint, {"AWS_ENDPOINT_URL_STS"});
  if (endpoint.empty()) {
    // Other servers than AWS's answer for STS at their one address.
    const bool isAws =
        settings.endpoint.empty() || settings.endpoint.find(".amazonaws.com") != std::string::npos;
    endpoint = isAws ? awsEndpointOf("sts", settings.region) : settings.endpoint;
  }
  return Role{valueOf(catalog, kRoleArn), valueOf(catalog, kExternalId),
              lifetime.empty() ? std::chrono::hours{1} : secondsIn(lifetime),
              withoutFinalSlashes(std::move(endpoint))};
}

std::string Settings::urlOf(const std::string& bucket) const {
  std::string url = endpoint.empty() ? awsEndpointOf("s3", region) : endpoint;
  // No certificate covers a host with a dot in its bucket, and old names are no host names at all.
  if (isPathStyle || bucket.find_first_of("._") != std::string::npos ||
      lowerCase(bucket) != bucket) {
    return url + "/" + bucket;
  }
  return url.insert(url.find("//") + 2, bucket + ".");
}

bool isSetting(std::string_view key) {
  return std::ranges::count(kForms, key, &Form::key) > 0;
}

std::optional<std::string> objectionTo(std::string_view key, std::string_view value) {
  if (key == "s3.secret-access-key" || key == "s3.session-token") {
    return fmt::format(
        "{} is never used, and stays readable in the history; S3's credentials come from "
        "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
        key);
  }
  const auto* form = std::ranges::find(kForms, key, &Form::key);
  return form != kForms.end() && !form->fits(value)
             ? std::optional(fmt::format("{} cannot be used: it must be {}", key, form->expected))
             : std::nullopt;
}

Properties statedForClients(const Properties& catalog) {
  const std::string endpoint = valueOf(catalog, kEndpoint);
  const std::string pathStyle = lowerCase(valueOf(catalog, kPathStyle));
  return spelt(regionOf(catalog, {}), endpoint,
               pathStyle.empty() && !endpoint.empty() ? "true" : pathStyle);
}

Properties assumedForClients(const Properties& catalog) {
  const Settings settings = Settings::of(catalog);
  // On AWS a client can find the region out, which beats our guess.
  return spelt(settings.endpoint.empty() ? assumedRegionOf(catalog) : settings.region,
               settings.endpoint, settings.isPathStyle ? "true" : "");
}

}  // namespace idemcat::warehouse::s3
