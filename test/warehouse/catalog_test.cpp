// The real binary, with its warehouse on S3.

#include <chrono>
#include <csignal>
#include <set>

#include "warehouse/lake.hpp"
#include "warehouse/s3/sts.hpp"
#include "warehouse/s3_proxy.hpp"

namespace idemcat::test {
namespace {

using Locations = std::set<std::string>;

TEST_CASE_METHOD(Lake, "each commit puts a metadata file under its table on S3", "[s3]") {
  const std::string location = create("orders").at("location");
  CHECK_THAT(location, Catch::StartsWith(warehouse + "/"));
  Locations expected{fileOf("orders")};
  tool.ok({"alter", "shop.sales.orders", "--add-column", "note string"});
  const std::string altered = *expected.insert(fileOf("orders")).first;
  CHECK_THAT(altered, Catch::StartsWith(location + "/metadata/00001-"));
  CHECK_THAT(bucket.ok("GET", altered), Catch::Contains(R"("note")"));

  tool.ok({"alter", "shop.sales", "--set", "location=" + warehouse + "/sales"});
  const std::string plan = R"([{"op": "create-table", "name": "shop.sales.a", "columns": "id int"},
                               {"op": "create-table", "name": "shop.sales.b", "columns": "id int"}])";
  REQUIRE(tool.run({"apply", "-"}, plan).status == 0);
  for (const char* name : {"a", "b"}) {
    CHECK_THAT(*expected.insert(fileOf(name)).first, Catch::StartsWith(warehouse + "/sales/"));
  }
  CHECK(bucket.files() == expected);
  CHECK(tool.json({"check", "--files"}).at("files") == 3);
}

TEST_CASE_METHOD(Lake, "a file on S3 is registered", "[s3]") {
  const Json original = create("orders");
  const std::string file = original.at("metadata_location");
  const Tool other;
  other.ok({"create-catalog", "copy", "--set", "warehouse=" + warehouse});
  other.ok({"create-schema", "copy.s"});
  CHECK_THAT(other.run({"register", "copy.s.t", bucket / "none.metadata.json"}).err,
             Catch::Contains("none.metadata.json"));
  other.ok({"register", "copy.s.t", file});
  CHECK(other.json({"show", "copy.s.t"}).at("metadata_location") == file);
  other.ok({"alter", "copy.s.t", "--set", "a=b"});
  CHECK_THAT(other.json({"show", "copy.s.t"}).at("metadata_location"),
             Catch::StartsWith(original.at("location").get<std::string>() + "/metadata/00001-"));
}

TEST_CASE_METHOD(Lake, "old metadata is deleted from S3 after a commit that asks for it", "[s3]") {
  create("orders", {"--set", "write.metadata.delete-after-commit.enabled=true", "--set",
                    "write.metadata.previous-versions-max=1"});
  tool.ok({"alter", "shop.sales.orders", "--set", "a=1"});
  const std::string previous = fileOf("orders");
  tool.ok({"alter", "shop.sales.orders", "--set", "a=2"});
  CHECK(bucket.files() == Locations{previous, fileOf("orders")});
}

TEST_CASE_METHOD(Lake, "a purge that is killed and run again takes the files asked for", "[s3]") {
  const std::string location = create("doomed").at("location");
  const Locations staying{create("live").at("metadata_location"),
                          create("dropped").at("metadata_location"), location + "2/data/a"};
  for (const char* file : {"/data/a", "/data/day/b", "2/data/a"}) {
    bucket.ok("PUT", location + file, "rows");
  }
  tool.ok({"drop", "shop.sales.doomed", "--purge-files"});
  tool.ok({"drop", "shop.sales.dropped"});
  const Words purge{"purge", "--dropped", "0s", "--files", "--yes"};
  CHECK(tool.json({"purge", "--dropped", "0s", "--files", "--dry-run"}).at("deleted_files") == 3);
  CHECK(bucket.files().size() == 6);

  S3Proxy proxy(bucket.endpoint());
  proxy.plan({Fate::served, Fate::served}, Fate::stalled);  // The list, and one deletion.
  Command first = tool.command(purge);
  first.environment["AWS_ENDPOINT_URL"] = proxy.url();
  Process process(first);
  proxy.awaitRequests(3);
  process.signal(SIGKILL);
  REQUIRE(process.wait().status == 128 + SIGKILL);
  CHECK(bucket.files().size() == 5);

  CHECK(tool.json(purge).at("deleted_files") == 2);
  CHECK(bucket.files() == staying);
  tool.ok({"check", "--files"});
}

TEST_CASE_METHOD(Lake, "a check finds lost, changed and unused files on S3", "[s3]") {
  const std::string file = create("orders").at("metadata_location");
  const std::string contents = bucket.ok("GET", file);
  const std::string stray = warehouse + "/stray/00000-a.metadata.json";
  bucket.ok("PUT", stray, "{}");
  CHECK(tool.json({"check", "--files"}).at("unused_files").at(0).at("location") == stray);

  bucket.ok("PUT", file, "{}");
  CHECK_THAT(tool.ok({"check", "--files", "--repair"}, kDamagedExit), Catch::Contains(file));
  CHECK(bucket.ok("GET", file) == "{}");

  bucket.ok("DELETE", file);
  CHECK_THAT(tool.ok({"check", "--files"}, kDamagedExit), Catch::Contains("is missing"));
  tool.ok({"check", "--files", "--repair"});
  CHECK(Json::parse(bucket.ok("GET", file)) == Json::parse(contents));
}

TEST_CASE_METHOD(Lake, "idemcat's own credentials may be those of a session", "[s3]") {
  namespace s3 = idemcat::warehouse::s3;
  const s3::Credentials session =
      s3::assumeRole(s3::Settings::of({}),
                     *s3::Role::of({{"client.assume-role.arn", "arn:aws:iam::1:role/lake"}}),
                     {.folder = warehouse, .mayWrite = true, .holder = "tester"},
                     std::chrono::seconds{30})
          .credentials;
  const ScopedVariables keys({{"AWS_ACCESS_KEY_ID", session.accessKeyId},
                              {"AWS_SECRET_ACCESS_KEY", session.secretAccessKey}});
  tool.fails({"create-table", "shop.sales.orders", "--column", "id long"}, kStorageExit, "403");
  const ScopedVariables token(Variables{{"AWS_SESSION_TOKEN", session.sessionToken}});
  create("orders");
  CHECK(tool.json({"check", "--files"}).at("files") == 1);
}

}  // namespace
}  // namespace idemcat::test
