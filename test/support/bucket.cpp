#include "support/bucket.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include <fmt/core.h>

#include "idemcat/uuid.hpp"

namespace idemcat::test {
namespace {

std::string settingOfMinio(const char* variable) {
  if (const char* value = std::getenv(variable)) {
    return value;
  }
  fmt::print(stderr, "{} is not set, so S3 cannot be tested; see scripts/with-minio\n", variable);
  const char* inCi = std::getenv("CI");
  std::exit(inCi != nullptr && std::string_view(inCi) == "true" ? 1 : 77);
}

}  // namespace

ScopedVariables::ScopedVariables(const Variables& variables) {
  for (const auto& [name, value] : variables) {
    const char* old = std::getenv(name.c_str());
    before_[name] = old != nullptr ? std::optional<std::string>(old) : std::nullopt;
    setenv(name.c_str(), value.c_str(), 1);
  }
}

ScopedVariables::~ScopedVariables() {
  for (const auto& [name, value] : before_) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
}

Bucket::Bucket()
    : endpoint_(settingOfMinio("IDEMCAT_TEST_S3")),
      keys_{"idemcat", settingOfMinio("IDEMCAT_TEST_S3_SECRET")},
      name_(Uuid::random().toString()),
      variables_({{"AWS_ENDPOINT_URL", endpoint_},
                  {"AWS_REGION", "us-east-1"},
                  {"AWS_EC2_METADATA_DISABLED", "true"},
                  {"AWS_ACCESS_KEY_ID", keys_.id},
                  {"AWS_SECRET_ACCESS_KEY", keys_.secret}}) {
  ok("PUT", *this / "");
}

std::string Bucket::operator/(const std::string& key) const {
  return fmt::format("s3://{}/{}", name_, key);
}

HttpReply Bucket::send(const S3Keys& keys, const std::string& method, const std::string& location,
                       const std::string& body) const {
  Command curl{{"curl", "--disable", "--silent", "--write-out", "%{stderr}%{http_code}",
                "--aws-sigv4", "aws:amz:us-east-1:s3", "--user", keys.id + ":" + keys.secret,
                "--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD", "--request", method,
                endpoint_ + location.substr(std::string_view("s3:/").size())},
               body};
  if (!keys.token.empty()) {
    curl.argv.insert(curl.argv.end(), {"--header", "x-amz-security-token: " + keys.token});
  }
  if (method == "PUT") {
    curl.argv.insert(curl.argv.end(), {"--data-binary", "@-"});
  }
  const Finished finished = run(curl);
  return {.status = std::stoi(finished.err), .body = finished.out};
}

std::string Bucket::ok(const std::string& method, const std::string& location,
                       const std::string& body) const {
  const HttpReply reply = send(keys_, method, location, body);
  if (reply.status / 100 != 2) {
    throw std::runtime_error(
        fmt::format("{} {} gave {} {}", method, location, reply.status, reply.body));
  }
  return reply.body;
}

std::set<std::string> Bucket::files() const {
  constexpr std::string_view kStart = "<Key>";
  const std::string page = ok("GET", *this / "?list-type=2");
  std::set<std::string> locations;
  for (std::size_t at = page.find(kStart); at != std::string::npos; at = page.find(kStart, at)) {
    at += kStart.size();
    locations.insert(*this / page.substr(at, page.find('<', at) - at));
  }
  return locations;
}

}  // namespace idemcat::test
