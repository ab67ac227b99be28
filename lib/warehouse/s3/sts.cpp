#include "warehouse/s3/sts.hpp"

#include <algorithm>
#include <cctype>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/json/json.hpp"
#include "warehouse/location.hpp"
#include "warehouse/s3/client.hpp"

namespace idemcat::warehouse::s3 {
namespace {

using model::Json;

/// The slash before each star keeps out a neighbour whose name begins the same.
Json sessionPolicyFor(const Grant& grant, const Role& role) {
  const auto [bucket, prefix] = objectAt(below(grant.folder, "*"));
  const std::string_view partition = split(role.arn, ':').at(1);
  const std::string bucketArn =
      fmt::format("arn:{}:s3:::{}", partition.starts_with("aws") ? partition : "aws", bucket);
  const auto allow = [](Json actions, const std::string& resource) {
    return Json{{"Effect", "Allow"}, {"Action", std::move(actions)}, {"Resource", {resource}}};
  };
  Json onObjects = Json::array({"s3:GetObject"});
  if (grant.mayWrite) {
    onObjects.insert(onObjects.end(), {"s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload",
                                       "s3:ListMultipartUploadParts"});
  }
  Json listing = allow(Json::array({"s3:ListBucket"}), bucketArn);
  listing["Condition"]["StringLike"]["s3:prefix"] = Json::array({prefix});
  return {{"Version", "2012-10-17"},
          {"Statement",
           {allow(std::move(onObjects), bucketArn + "/" + prefix), std::move(listing),
            allow(Json::array({"s3:GetBucketLocation"}), bucketArn)}}};
}

/// STS takes at most 64 letters, digits and a few marks.
std::string sessionNameFor(const Grant& grant) {
  constexpr std::size_t kLongest = 64;
  std::string name = ("idemcat-" + grant.holder).substr(0, kLongest);
  std::ranges::replace_if(
      name,
      [](unsigned char c) { return c > '~' || (std::isalnum(c) == 0 && c != '.' && c != '@'); },
      '-');
  return name;
}

}  // namespace

Lease assumeRole(const Settings& settings, const Role& role, const Grant& grant,
                 Duration patience) {
  requireUsable(grant.folder, "the table's location");
  const std::string form = fmt::format(
      "Action=AssumeRole&Version=2011-06-15&RoleArn={}&RoleSessionName={}&DurationSeconds={}"
      "&Policy={}{}",
      escaped(role.arn), escaped(sessionNameFor(grant)), role.lifetime.count(),
      escaped(sessionPolicyFor(grant, role).dump()),
      role.externalId.empty() ? "" : "&ExternalId=" + escaped(role.externalId));
  const Reply reply = Client("sts", settings, patience)
                          .send({"POST",
                                 role.stsEndpoint + "/",
                                 {"Content-Type: application/x-www-form-urlencoded"},
                                 form});
  if (!reply.isSuccess()) {
    fail(ErrorCode::storage, "cannot assume the role {} at {}: {}", role.arn, role.stsEndpoint,
         reply.trouble);
  }
  pugi::xml_document document;
  const pugi::xml_node lent =
      rootOf(reply, "AssumeRoleResponse", document).child("AssumeRoleResult").child("Credentials");
  if (lent.child("SecretAccessKey").empty() || lent.child("Expiration").empty()) {
    fail(ErrorCode::storage, "the answer of {} holds no credentials", role.stsEndpoint);
  }
  return {{lent.child_value("AccessKeyId"), lent.child_value("SecretAccessKey"),
           lent.child_value("SessionToken")},
          parseTimestamp(lent.child_value("Expiration"))};
}

}  // namespace idemcat::warehouse::s3
