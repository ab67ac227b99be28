#include "store/postgres/polaris_reader.hpp"

#include <nlohmann/json.hpp>

#include "base/fail.hpp"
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
    session.run(std::vector<Statement>{
        {kBeginSnapshot},
        // Compiling the query would take longer than running it.
        {"SET LOCAL jit = off"},
        {kDeclareWindows,
         parameters(!query.realm, query.realm.value_or(""), Array::of(query.name.parts()))}});
  } catch (const UnexpectedLayout&) {
    fail(ErrorCode::storage,
         "{} has no table polaris_schema.entities in Polaris's layout; give the URL of the "
         "database that Polaris itself uses",
         session.describe());
  }
}

}  // namespace

void readPolaris(const std::string& url, const PolarisQuery& query,
                 const Visitor<PolarisRow>& visit) {
  Pool pool(url);
  Session session(pool, deadlineAfter(query.timeout));
  declareWindows(session, query);
  while (true) {
    const Result result = session.run(Statement{kFetchWindows});
    if (result.size() == 0) {
      return;
    }
    for (int index = 0; index < result.size(); ++index) {
      if (!visit(polarisRowIn(result.row(index)))) {
        return;
      }
    }
  }
}

}  // namespace idemcat::store::postgres
