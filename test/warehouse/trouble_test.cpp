// S3 is down, slow or refusing.

#include <set>

#include <fmt/core.h>

#include "warehouse/lake.hpp"
#include "warehouse/s3_proxy.hpp"

namespace idemcat::test {
namespace {

/// It has the table `orders`, and reaches S3 through a proxy.
struct TroubledLake : Lake {
  TroubledLake() { set("s3.endpoint=" + proxy.url()); }

  [[nodiscard]] static Words altering(const std::string& timeout) {
    return {"alter", "shop.sales.orders", "--set", "a=b", "--timeout", timeout};
  }

  void checkWriteFails(const std::string& cause, const std::string& timeout = "500ms") const {
    const Finished finished = tool.run(altering(timeout));
    CHECK(finished.status == kStorageExit);
    CHECK_THAT(finished.err, Catch::Contains(cause) && !Catch::Contains(bucket.keys().secret));
    CHECK(show("orders") == before);
  }

  S3Proxy proxy{bucket.endpoint()};
  Json before = create("orders");
};

TEST_CASE_METHOD(TroubledLake, "a write outlasts passing trouble, and leaves one file", "[s3]") {
  proxy.plan({Fate::throttled, Fate::stalled, Fate::replyDropped});
  tool.ok(altering("7s"));
  CHECK(proxy.requests() == 5);  // The fourth finds a file there, and the fifth that it is ours.
  CHECK(bucket.files() == std::set<std::string>{before.at("metadata_location"), fileOf("orders")});
  tool.ok({"check", "--files"});
}

TEST_CASE_METHOD(TroubledLake, "lasting trouble is named, and changes nothing", "[s3]") {
  proxy.plan({}, Fate::throttled);
  checkWriteFails("503 SlowDown");
  proxy.plan({}, Fate::stalled);
  checkWriteFails("timed out");
  proxy.plan({});
  {
    const ScopedVariables wrong(Variables{{"AWS_SECRET_ACCESS_KEY", bucket.keys().secret + "x"}});
    checkWriteFails("403 SignatureDoesNotMatch", "30s");
    CHECK(proxy.requests() == 1);
  }
  {
    const ScopedVariables none(Variables{{"AWS_SECRET_ACCESS_KEY", ""}});
    checkWriteFails("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
  }
  CHECK(bucket.files().size() == 1);

  // This may leave a file, but nothing points to it.
  proxy.plan({}, Fate::replyDropped);
  checkWriteFails("no answer came");

  const ReservedPort closed;
  set(fmt::format("s3.endpoint=http://127.0.0.1:{}", closed.number()));
  checkWriteFails("Failed to connect");
  tool.fails({"check", "--files", "--timeout", "500ms"}, kStorageExit, "Failed to connect");
}

TEST_CASE_METHOD(Lake, "a missing bucket is named", "[s3]") {
  set("warehouse=s3://no-such-bucket/lake");
  tool.fails({"create-table", "shop.sales.t", "--column", "id long"}, kStorageExit, "NoSuchBucket");
  CHECK(tool.json({"list", "shop.sales"}).empty());
}

TEST_CASE_METHOD(TroubledLake, "a plan that S3 refuses midway takes its files back", "[s3]") {
  proxy.plan({Fate::served, Fate::denied});
  const std::string plan = R"([{"op": "create-table", "name": "shop.sales.a", "columns": "id int"},
                               {"op": "create-table", "name": "shop.sales.b", "columns": "id int"}])";
  CHECK_THAT(tool.run({"apply", "-"}, plan).err,
             Catch::Contains("403 AccessDenied") && !Catch::Contains("HTTP/1.1"));
  CHECK(tool.json({"list", "shop.sales"}).size() == 1);
  CHECK(bucket.files().size() == 1);
}

TEST_CASE_METHOD(TroubledLake, "the catalog goes on while a write waits for S3", "[s3]") {
  const TestServer server = serve();
  proxy.plan({}, Fate::stalled);
  const Process fromShell(tool.command(altering("10m")));
  const HttpClient overRest(server.port());
  overRest.write(HttpCall{"POST", kLakeTables + "/orders", R"({"requirements": [],
      "updates": [{"action": "set-properties", "updates": {"c": "d"}}]})"}
                     .toString());
  proxy.awaitRequests(2);

  CHECK(show("orders") == before);
  CHECK(tool.json({"list", "shop.sales"}).size() == 1);
  CHECK(HttpClient(server.port()).send({"GET", kLakeTables + "/orders"}).status == 200);
  tool.ok({"create-schema", "shop.hr"});
}

}  // namespace
}  // namespace idemcat::test
