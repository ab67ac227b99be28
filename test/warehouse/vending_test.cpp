// Credentials that `serve` borrows from MinIO's STS for its clients.

#include <filesystem>

#include <fmt/core.h>

#include "warehouse/lake.hpp"
#include "warehouse/s3_proxy.hpp"

namespace idemcat::test {
namespace {

const std::string kRoleSetting = "client.assume-role.arn=arn:aws:iam::123456789012:role/lake";

S3Keys keysIn(const Json& reply) {
  const Json& lent = reply.at("storage-credentials").at(0).at("config");
  return {lent.at("s3.access-key-id"), lent.at("s3.secret-access-key"),
          lent.at("s3.session-token")};
}

/// Its server has the principals `writer` and `reader` of shop.sales, and `stranger`. Each one's
/// secret is its name.
struct VendingLake : Lake {
  VendingLake() { set(kRoleSetting); }

  [[nodiscard]] std::string principalsFile() const {
    const auto principal = [](const std::string& name, const char* right, const char* scope) {
      return Json{{"name", name},
                  {"secret_sha256", run({{"sha256sum"}, name}).out.substr(0, 64)},
                  {right, {scope}}};
    };
    std::string path = tool.store().dir() / "principals.json";
    writeFile(path, Json{{"principals",
                          {principal("writer", "write", "shop.sales"),
                           principal("reader", "read", "shop.sales"),
                           principal("stranger", "write", "shop.hr")}}}
                        .dump());
    return path;
  }

  HttpReply send(const std::string& principal, HttpCall call) {
    call.headers["Authorization"] = "Bearer " + principal;
    call.headers.emplace("X-Iceberg-Access-Delegation", "remote-signing, vended-credentials");
    HttpReply reply = client.send(call);
    CHECK_THAT(reply.body, !Catch::Contains(bucket.keys().secret));
    return reply;
  }

  Json ok(const std::string& principal, const HttpCall& call) {
    const HttpReply reply = send(principal, call);
    INFO(reply.body << server.process().err());
    REQUIRE(reply.status == 200);
    return Json::parse(reply.body);
  }

  /// Creates a table at the place of its name in the warehouse.
  Json createOverRest(const std::string& name, bool isStaged = false) {
    const Json request{{"name", name},
                       {"location", fmt::format("{}/{}", warehouse, name)},
                       {"stage-create", isStaged},
                       {"schema", Json::parse(R"({"type": "struct", "fields": [
                           {"id": 1, "name": "id", "type": "long", "required": true}]})")}};
    return ok("writer", {"POST", kLakeTables, request.dump()});
  }

  /// Which of get, list, put and delete the credentials in a reply allow in a folder.
  [[nodiscard]] std::string rightsOf(const Json& reply, const std::string& name) const {
    const S3Keys keys = keysIn(reply);
    const std::string file = fmt::format("{}/{}/rows", warehouse, name);
    bucket.ok("PUT", file, "rows");
    std::string rights;
    const auto attempt = [&](const char* right, const char* method, const std::string& location) {
      const int status = bucket.send(keys, method, location).status;
      CHECK((status / 100 == 2 || status == 403));
      rights += status != 403 ? right : "";
    };
    attempt("get ", "GET", file);
    attempt("list ", "GET", bucket / fmt::format("?list-type=2&prefix=lake%2F{}%2F", name));
    attempt("put ", "PUT", file);
    attempt("delete", "DELETE", file);
    return rights;
  }

  TestServer server = serve({"--principals", principalsFile()});
  HttpClient client{server.port()};
};

constexpr const char* kAllRights = "get list put delete";

TEST_CASE_METHOD(VendingLake, "vended credentials open one table, by the caller's right", "[s3]") {
  const Json created = createOverRest("orders");
  createOverRest("orders2");
  const Json& lent = created.at("storage-credentials").at(0);
  CHECK(lent.at("prefix") == warehouse + "/orders");
  CHECK(created.at("config").at("s3.session-token") == lent.at("config").at("s3.session-token"));
  CHECK(rightsOf(created, "orders") == kAllRights);
  CHECK(rightsOf(created, "orders2").empty());
  const S3Keys keys = keysIn(created);
  for (const char* wider : {"?list-type=2", "?list-type=2&prefix=lake%2Forders"}) {
    CHECK(bucket.send(keys, "GET", bucket / wider).status == 403);
  }

  const Json loaded = ok("reader", {"GET", kLakeTables + "/orders"});
  CHECK(rightsOf(loaded, "orders") == "get list ");
  const std::string route = loaded.at("config").at("client.refresh-credentials-endpoint");
  CHECK(ok("reader", {"GET", "/" + route}).at("storage-credentials") ==
        loaded.at("storage-credentials"));
  CHECK(ok("writer", {"GET", "/" + route}).at("storage-credentials").at(0) == lent);
  CHECK(send("stranger", {"GET", "/" + route}).status == 403);
  CHECK(send("writer", {"GET", kLakeTables + "/none/credentials"}).status == 404);

  // Neither the log nor the store has a secret, ours or a lent one.
  std::string kept = server.process().err();
  for (const auto& file : std::filesystem::directory_iterator(tool.store().dir().path())) {
    kept += readFile(file.path());
  }
  CHECK(kept.find(bucket.keys().secret) == std::string::npos);
  CHECK(kept.find(keys.secret) == std::string::npos);
}

TEST_CASE_METHOD(VendingLake, "a staged create and a register get credentials", "[s3]") {
  const Json staged = createOverRest("staged", true);
  CHECK(rightsOf(staged, "staged") == kAllRights);
  const std::string file = warehouse + "/staged/metadata/00000-a.metadata.json";
  bucket.ok("PUT", file, staged.at("metadata").dump());
  const Json request{{"name", "found"}, {"metadata-location", file}};
  CHECK(rightsOf(ok("writer", {"POST", "/v1/shop/namespaces/sales/register", request.dump()}),
                 "staged") == kAllRights);
}

TEST_CASE_METHOD(VendingLake, "nothing is lent unasked, or without a role", "[s3]") {
  create("orders");
  const std::string orders = kLakeTables + "/orders";
  const Json unasked = ok("writer", {"GET", orders, "", {{"X-Iceberg-Access-Delegation", ""}}});
  CHECK_FALSE(unasked.contains("storage-credentials"));
  CHECK(unasked.at("config").empty());
  CHECK(ok("writer", {"GET", "/v1/config?warehouse=shop"}).at("defaults").at("s3.endpoint") ==
        bucket.endpoint());

  tool.ok({"alter", "shop", "--unset", "client.assume-role.arn", "--set", "s3.region=us-east-1"});
  const Json asked = ok("writer", {"GET", orders});
  CHECK_FALSE(asked.contains("storage-credentials"));
  CHECK(asked.at("config") == Json{{"client.region", "us-east-1"}, {"s3.region", "us-east-1"}});
  CHECK(ok("writer", {"GET", orders + "/credentials"}).at("storage-credentials").empty());
}

TEST_CASE_METHOD(VendingLake, "while STS fails, tables come without credentials", "[s3]") {
  S3Proxy sts(bucket.endpoint());
  set("sts.endpoint=" + sts.url());
  const std::string orders = kLakeTables + "/orders";
  sts.plan({}, Fate::denied);
  CHECK_FALSE(createOverRest("orders").contains("storage-credentials"));
  CHECK_THAT(server.awaitLog("without credentials"), Catch::Contains("403 AccessDenied"));
  CHECK(send("writer", {"GET", orders + "/credentials"}).status == 503);

  sts.plan({Fate::throttled});
  CHECK(ok("writer", {"GET", orders}).contains("storage-credentials"));

  // Only the first load waits for an STS that hangs.
  sts.plan({}, Fate::stalled);
  CHECK_FALSE(ok("reader", {"GET", orders}).contains("storage-credentials"));
  sts.plan({}, Fate::stalled);
  CHECK_FALSE(ok("reader", {"GET", orders}).contains("storage-credentials"));
  CHECK(ok("writer", {"GET", orders}).contains("storage-credentials"));
  CHECK(sts.requests() == 0);
}

}  // namespace
}  // namespace idemcat::test
