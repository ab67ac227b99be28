#pragma once

// What the tests of the routes share: a served store, and requests as engines send them.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "idemcat/catalog.hpp"
#include "support/http_client.hpp"
#include "support/test_store.hpp"

namespace idemcat::test {

using Json = nlohmann::json;

inline const std::string kNamespaces = "/v1/main/namespaces";
inline const std::string kSales = kNamespaces + "/sales";
inline const std::string kTables = kSales + "/tables";
inline const std::string kOrders = kTables + "/orders";
inline const std::string kRename = "/v1/main/tables/rename";
inline const std::string kTransaction = "/v1/main/transactions/commit";

/// A new store behind the real server, holding the table main.sales.orders.
struct Served {
  explicit Served(const std::vector<std::string>& options = {});

  /// The JSON of a reply that must be a success.
  Json ok(const HttpCall& call);
  Json get(const std::string& target) { return ok({"GET", target}); }
  /// Runs a command that must succeed on the same store, and gives what it prints with --json.
  Json command(std::vector<std::string> words) const;
  [[nodiscard]] std::unique_ptr<TestServer> anotherServer() const;

  /// The directory of the catalog's files.
  [[nodiscard]] std::string warehouse() const;
  /// Every version of every entity, and every file: a write of any kind changes it.
  [[nodiscard]] std::string fingerprint() const;

  TestStore store;
  TestServer server;
  HttpClient client;
  Catalog catalog;
};

/// A call, and the error that it must get.
struct Refused {
  HttpCall call;
  /// Such as "404 NoSuchTableException".
  std::string verdict;
  /// A part of the message.
  std::string says{};
};

void checkRefused(const HttpReply& reply, const std::string& verdict, const std::string& says = {});
/// Also checks that none of them changes anything.
void checkAllRefused(Served& served, const std::vector<Refused>& cases);

HttpCall post(std::string target, const Json& body);
HttpCall keyed(HttpCall call, const Key& key = Key::random());

/// A CreateTableRequest for the columns id and note, with the fields of `more`.
Json newTable(const std::string& name, const Json& more = Json::object());
Json identifier(const std::string& schema, const std::string& table);
Json renaming(const Json& source, const Json& destination);
/// A CommitTableRequest, without requirements, for one update.
Json commitOf(const Json& update);
Json setting(const std::string& key, const std::string& value);
/// Adds snapshot `number` to main, and requires that the one before is there; the first is 1.
Json appending(int number);
/// The commit that ends a create transaction.
Json creating(const Json& stagedMetadata);
/// `commit` as one of the table-changes of a transaction.
Json changeOf(const std::string& table, Json commit);
Json transactionOf(const std::vector<Json>& changes);

/// The path that a location names.
std::string pathOf(const std::string& location);

}  // namespace idemcat::test
