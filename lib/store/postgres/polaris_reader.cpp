#include "store/postgres/polaris_reader.hpp"

#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "store/postgres/format.hpp"
#include "store/postgres/session.hpp"

namespace idemcat::store::postgres {
namespace {

// `top` is the highest ancestor that can be reached. A sound one is a catalog, whose parent is 0.
constexpr const char* kDeclareWindows = R"(
  DECLARE windows NO SCROLL CURSOR FOR
  SELECT e.realm_id, e.id, e.type_code, e.drop_timestamp <> 0, array_to_json(top.path),
         nullif(top.parent_id, 0), e.internal_properties ->> 'polaris-idempotency-keys',
         floor(extract(epoch FROM now()) * 1000)::bigint
  FROM polaris_schema.entities e, LATERAL (
    WITH RECURSIVE chain (parent_id, path, seen) AS (
      SELECT e.parent_id, ARRAY[e.name::text], ARRAY[e.id]
      UNION ALL
      SELECT p.parent_id, p.name::text || chain.path, p.id || chain.seen
      FROM chain JOIN polaris_schema.entities p
        ON p.realm_id = e.realm_id AND p.id = chain.parent_id
      WHERE chain.parent_id <> 0 AND p.id <> ALL (chain.seen))
    SELECT * FROM chain ORDER BY cardinality(seen) DESC LIMIT 1) top
  WHERE e.internal_properties ->> 'polaris-idempotency-keys' IS NOT NULL
    AND ($1 OR e.realm_id = $2)
    AND (cardinality($3) = 0 OR (top.parent_id = 0 AND top.path[:cardinality($3)] = $3))
  ORDER BY e.realm_id COLLATE "C", top.path COLLATE "C", e.id)";

// Few, since a full window is 650 KB.
constexpr const char* kFetchWindows = "FETCH 32 FROM windows";

constexpr const char* kRealms = "SELECT DISTINCT realm_id FROM polaris_schema.entities ORDER BY 1";

// How many parts of a name exist, from the catalog down.
constexpr const char* kPartsFound = R"(
  WITH RECURSIVE walk (realm_id, id, depth) AS (
    SELECT realm_id, id, 1 FROM polaris_schema.entities
    WHERE ($1 OR realm_id = $2) AND parent_id = 0 AND name = $3[1]
    UNION ALL
    SELECT e.realm_id, e.id, depth + 1 FROM walk JOIN polaris_schema.entities e
      ON e.realm_id = walk.realm_id AND e.parent_id = walk.id AND e.name = $3[depth + 1])
  SELECT coalesce(max(depth), 0) FROM walk)";

std::vector<Parameter> scopeOf(const PolarisQuery& query) {
  return parameters(!query.realm, query.realm.value_or(""), Array::of(query.name.parts()));
}

Kind kindOfTypeCode(std::int64_t code) {
  constexpr std::int64_t kCatalog = 4;
  constexpr std::int64_t kNamespace = 6;
  if (code == kCatalog) {
    return Kind::catalog;
  }
  return code == kNamespace ? Kind::schema : Kind::table;
}

PolarisRow polarisRowIn(Fields fields) {
  return {.realm = fields.next<std::string>(),
          .id = fields.next<EntityId>(),
          .kind = kindOfTypeCode(fields.next<std::int64_t>()),
          .dropped = fields.next<bool>(),
          .path = nlohmann::json::parse(fields.next<std::string>()).get<std::vector<std::string>>(),
          .lostParent = fields.nextOrNull<EntityId>(),
          .window = fields.next<std::string>(),
          .now = fields.next<Timestamp>()};
}

void declareWindows(Session& session, const PolarisQuery& query) {
  try {
    session.run(std::vector<Statement>{{kBeginSnapshot},
                                       // Compiling the query would take longer than running it.
                                       {"SET LOCAL jit = off"},
                                       session.limitLockWaits(),
                                       {kDeclareWindows, scopeOf(query)}});
  } catch (const UnexpectedLayout&) {
    fail(ErrorCode::storage,
         "{} has no table polaris_schema.entities in Polaris's layout; give the URL of the "
         "database that Polaris itself uses",
         session.describe());
  }
}

void requireRealm(Session& session, const std::string& realm) {
  const Result result = session.run(Statement{kRealms});
  std::string others;
  for (int index = 0; index < result.size(); ++index) {
    const auto each = result.row(index).next<std::string>();
    if (each == realm) {
      return;
    }
    others += (others.empty() ? "" : ", ") + each;
  }
  constexpr std::size_t kListBytes = 200;
  fail(ErrorCode::notFound, "{} has no realm '{}'; {}", session.describe(), abbreviate(realm),
       others.empty() ? "it has none at all" : "it has " + abbreviate(others, kListBytes));
}

void requireName(Session& session, const PolarisQuery& query) {
  const std::vector<std::string>& parts = query.name.parts();
  const auto found =
      session.run(Statement{kPartsFound, scopeOf(query)}).row(0).next<std::int64_t>();
  if (found < std::ssize(parts)) {
    fail(ErrorCode::notFound,
         "{} does not exist in {}{}; a name there is catalog.namespace.table, and without one all "
         "keys are listed",
         Name({parts.begin(), parts.begin() + found + 1}).toString(),
         query.realm ? fmt::format("realm {} of ", *query.realm) : "", session.describe());
  }
}

}  // namespace

void readPolaris(const std::string& url, const PolarisQuery& query,
                 const Visitor<PolarisRow>& visit) {
  Pool pool(url);
  Session session(pool, deadlineAfter(query.timeout));
  session.awaitConnection();
  declareWindows(session, query);
  Result result = session.run(Statement{kFetchWindows});
  if (result.size() == 0 && query.realm) {
    requireRealm(session, *query.realm);
  }
  if (result.size() == 0 && !query.name.isMetalake()) {
    requireName(session, query);
  }
  for (; result.size() != 0; result = session.run(Statement{kFetchWindows})) {
    for (int index = 0; index < result.size(); ++index) {
      if (!visit(polarisRowIn(result.row(index)))) {
        return;
      }
    }
  }
}

}  // namespace idemcat::store::postgres
