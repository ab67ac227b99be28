// Nothing here sends a request.

#include "warehouse/s3/settings.hpp"

#include "support/bucket.hpp"
#include "support/errors.hpp"
#include "support/tool.hpp"

namespace idemcat::test {
namespace {

namespace s3 = warehouse::s3;

TEST_CASE("a bucket's URL follows the endpoint, the region and the bucket's name") {
  const auto urlOf = [](const Properties& catalog, const std::string& bucket = "b") {
    return s3::Settings::of(catalog).urlOf(bucket);
  };
  CHECK(urlOf({}) == "https://b.s3.us-east-1.amazonaws.com");
  CHECK(urlOf({{"s3.region", "eu-west-1"}}) == "https://b.s3.eu-west-1.amazonaws.com");
  CHECK(urlOf({{"client.region", "cn-north-1"}}) == "https://b.s3.cn-north-1.amazonaws.com.cn");
  CHECK(urlOf({}, "a.b") == "https://s3.us-east-1.amazonaws.com/a.b");
  CHECK(urlOf({}, "Old") == "https://s3.us-east-1.amazonaws.com/Old");
  CHECK(urlOf({{"s3.path-style-access", "TRUE"}}) == "https://s3.us-east-1.amazonaws.com/b");
  CHECK(urlOf({{"s3.endpoint", "http://s3.test:9000/"}}) == "http://s3.test:9000/b");
  CHECK(urlOf({{"s3.endpoint", "https://s3.test"}, {"s3.path-style-access", "false"}}) ==
        "https://b.s3.test");
}

TEST_CASE("a catalog's properties beat the environment, and only they are stated to clients") {
  const ScopedVariables variables(
      {{"AWS_ENDPOINT_URL", "http://theirs.test"}, {"AWS_REGION", "eu-west-1"}});
  CHECK(s3::statedForClients({}).empty());
  CHECK(s3::assumedForClients({}) == Properties{{"client.region", "eu-west-1"},
                                                {"s3.region", "eu-west-1"},
                                                {"s3.endpoint", "http://theirs.test"},
                                                {"s3.path-style-access", "true"}});
  const Properties catalog{{"s3.endpoint", "http://own.test"}, {"client.region", "us-west-2"}};
  CHECK(s3::Settings::of(catalog).endpoint == "http://own.test");
  CHECK(s3::Settings::of(catalog).region == "us-west-2");
  CHECK(s3::statedForClients(catalog) == s3::assumedForClients(catalog));
}

TEST_CASE("STS is found beside S3, unless the catalog says where it is") {
  Properties catalog{{"client.assume-role.arn", "arn:aws:iam::1:role/r"}};
  const auto role = [&] { return s3::Role::of(catalog).value(); };
  CHECK_FALSE(s3::Role::of({}));
  CHECK(role().stsEndpoint == "https://sts.us-east-1.amazonaws.com");
  CHECK(role().lifetime.count() == 3600);
  catalog["s3.endpoint"] = "http://s3.test";
  CHECK(role().stsEndpoint == "http://s3.test");
  catalog["sts.endpoint"] = "http://sts.test/";
  CHECK(role().stsEndpoint == "http://sts.test");
}

TEST_CASE("a setting that makes no sense is named, and its value is not quoted") {
  for (const auto& [key, value] : Properties{{"s3.endpoint", "https://me:hush@s3.test"},
                                             {"sts.endpoint", "hush.test"},
                                             {"s3.region", "hush.test/"},
                                             {"s3.path-style-access", "hush"},
                                             {"client.assume-role.arn", "hush"},
                                             {"client.assume-role.timeout-sec", "899"}}) {
    Properties catalog{{key, value}};
    catalog.emplace("client.assume-role.arn", "arn:aws:iam::1:role/r");
    const Error error = errorOf([&] { s3::Role::of(catalog); });
    CHECK_THAT(error.what(), Catch::Contains(key) && !Catch::Contains("hush"));
  }
  CHECK_FAILS(s3::Credentials::fromEnvironment(), storage, "AWS_ACCESS_KEY_ID");
  const ScopedVariables variables({{"AWS_ACCESS_KEY_ID", "a"}, {"AWS_SECRET_ACCESS_KEY", "b\n"}});
  CHECK_FAILS(s3::Credentials::fromEnvironment(), storage, "line break");
}

TEST_CASE("a command that uses no S3 loads no libcurl") {
  const Tool tool;
  tool.ok({"create-catalog", "shop", "--set", "warehouse=lake"});
  Command create = tool.command({"create-table", "shop.s.t", "--parents", "--column", "id long"});
  create.environment["LD_DEBUG"] = "files";
  const Finished finished = run(create);
  CHECK(finished.status == 0);
  CHECK_THAT(finished.err, Catch::Contains("libc.so") && !Catch::Contains("libcurl"));
}

}  // namespace
}  // namespace idemcat::test
