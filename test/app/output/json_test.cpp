// The shape of every command's JSON, as docs/json.md promises it. decode_test.cpp has its own.

#include "app/shop.hpp"

namespace idemcat::test {
namespace {

Words fieldsOf(const Json& object) {
  Words fields;
  for (const auto& item : object.items()) {
    fields.push_back(item.key());
  }
  return fields;
}

const Words kKeyedAlter{"alter",         kOrders,      "--add-column", "email string", "--set",
                        "owner=billing", "--key-from", "demo",         "--ttl",        "forever"};

}  // namespace

TEST_CASE_METHOD(Shop, "the JSON of show and list") {
  ok({"alter", kOrders, "--comment", "Paid", "--column-comment", "id=Ours", "--primary-key", "id",
      "--partition-by", "bucket(4, id)"});
  checkJson(json({"show", kOrders}), R"json({
    "id": 4, "kind": "table", "metalake": "default", "name": "shop.sales.orders", "version": 2,
    "comment": "Paid", "properties": {"comment": "Paid"}, "dropped_at": null,
    "columns": [
      {"id": 1, "name": "id", "type": "long", "required": true, "comment": "Ours"},
      {"id": 2, "name": "total", "type": "decimal(10,2)", "required": false, "comment": null}],
    "primary_key": ["id"], "uuid": "UUID", "partition_by": "bucket(4, id)", "sort_by": null,
    "location": null, "metadata_location": null, "current_snapshot_id": null,
    "format_version": 2, "damage": []})json");
  CHECK(json({"list", "shop.sales"}) == Json::array({json({"show", kOrders})}));

  ok({"drop", "shop", "--cascade"});
  CHECK(json({"list"}) == Json::array());
  checkJson(json({"list", "--dropped"}), R"([{
    "id": 2, "kind": "catalog", "metalake": "default", "name": "shop", "version": 2,
    "comment": null, "properties": {}, "dropped_at": "TIME", "columns": [], "damage": []}])");
}

TEST_CASE_METHOD(Shop, "the JSON of a write") {
  Json result = json(kKeyedAlter);
  CHECK(result.at("entity") == json({"show", kOrders}));
  result.erase("entity");
  checkJson(result, R"({
    "outcome": "applied", "dry_run": false, "version": 2, "key": ")" +
                        kDemoKey + R"(",
    "request": {"op": "alter", "name": "shop.sales.orders",
                "changes": [{"add_column": "email string"}, {"set": {"owner": "billing"}}]},
    "changes": [{"subject": "column", "name": "email", "from": null, "to": "string"},
                {"subject": "property", "name": "owner", "from": null, "to": "billing"}],
    "side_effects": [], "warnings": [], "write": 3, "reason": null, "step": null})");

  checkJson(json({"drop", "absent", "--if-exists"}), R"({
    "outcome": "unchanged", "dry_run": false, "version": null, "key": null,
    "request": {"op": "drop", "name": "absent", "if_exists": true}, "entity": null,
    "changes": [], "side_effects": [], "warnings": [], "write": null, "reason": null,
    "step": null})");

  const Json preview = json({"create-schema", "new.s", "-p", "--dry-run"});
  CHECK(preview.at("dry_run") == true);
  CHECK(preview.at("entity").at("id") == nullptr);
  checkJson(preview.at("side_effects"),
            R"([{"subject": "catalog", "name": "new", "from": null, "to": ""}])");
}

TEST_CASE_METHOD(Shop, "every write prints the same fields, and a request that apply takes") {
  const std::vector<std::pair<Words, std::string>> writes{
      {{"create-metalake", "m"}, R"({"op":"create-metalake","name":"m"})"},
      {{"create-catalog", "c", "--set", "a=1", "--comment", "hi"},
       R"({"op":"create-catalog","name":"c","set":{"a":"1"},"comment":"hi"})"},
      {{"create-schema", "c.s", "-p", "--if-not-exists"},
       R"({"op":"create-schema","name":"c.s","parents":true,"if_not_exists":true})"},
      {{"create-table", "c.s.t", "--column", "a BIGINT NOT NULL", "--primary-key", "a"},
       R"({"op":"create-table","name":"c.s.t","columns":"a long not null","primary_key":"a"})"},
      {{"rename", "c.s.t", "c.s.u", "--if-version", "1"},
       R"({"op":"rename","name":"c.s.t","new_name":"c.s.u","if_version":1})"},
      {{"drop", "shop", "--cascade", "--if-id", "2"},
       R"({"op":"drop","name":"shop","cascade":true,"if_id":2})"},
      {{"undrop", "shop", "--id", "2"}, R"({"op":"undrop","name":"shop","entity_id":2})"},
  };
  for (const auto& [words, request] : writes) {
    const Json preview = json(words + Words{"--dry-run"});
    checkJson(preview.at("request"), request);
    CHECK(fieldsOf(preview) == Words{"changes", "dry_run", "entity", "key", "outcome", "reason",
                                     "request", "side_effects", "step", "version", "warnings",
                                     "write"});
    const Json applied = Json::parse(run({"apply", "-", "--json"}, request).out).at(0);
    CHECK(fieldsOf(applied) == fieldsOf(preview));
    CHECK(applied.at("changes") == preview.at("changes"));
  }
}

TEST_CASE_METHOD(Shop, "the JSON of history and inspect-keys") {
  const Json write = json(kKeyedAlter);
  const Json history = json({"history", kOrders});
  REQUIRE(history.size() == 2);
  CHECK(history[0].at("key") == nullptr);
  Json entry{{"version", 2},
             {"time", "TIME"},
             {"actor", "tester"},
             {"key", kDemoKey},
             {"write", write.at("write")},
             {"reason", nullptr},
             {"step", nullptr},
             {"undoes", nullptr},
             {"entity", kOrders},
             {"entity_id", 4},
             {"kind", "table"},
             {"request", write.at("request")},
             {"changes", write.at("changes")}};
  checkJson(history[1], entry.dump());

  entry.erase("kind");
  entry.erase("undoes");
  entry.update(Json::parse(R"({
    "metalake": "default", "dropped": false,
    "expiry_ms": 253402300799999, "expires_at": "9999-12-31T23:59:59.999Z", "live": true})"));
  checkJson(json({"inspect-keys"}), Json::array({entry}).dump());
  checkJson(json({"inspect-keys", "--key", kDemoKey}), Json::array({entry}).dump());

  const std::string window = json({"inspect-keys", kOrders, "--raw"}).at("window");
  CHECK(json({"inspect-keys", kOrders, "--raw"}) ==
        Json{{"entity", kOrders}, {"window", window}, {"error", nullptr}});
  CHECK(Json::parse(run({"encode", "--json"}, ok({"decode", window, "--json"})).out) ==
        Json::array({Json{{"window", window}}}));
  checkJson(json({"inspect-keys", "--summary"}), R"([{
    "entity": "shop.sales.orders", "entity_id": 4, "metalake": "default", "dropped": false,
    "keys": 1, "live": 1, "capacity": 10000, "bytes": 81,
    "next_slot_at": "9999-12-31T23:59:59.999Z", "error": null}])");
}

TEST_CASE_METHOD(Shop, "the JSON of copy, purge and check") {
  ok({"drop", kOrders});
  checkJson(json({"copy", "backup.db"}), R"({"entities": 4, "journal_records": 3, "claims": 0})");
  checkJson(json({"purge", "--dropped", "0s", "--yes"}), R"({
    "entities": [{"entity": "shop.sales.orders", "entity_id": 4, "metalake": "default",
                  "removed": true, "reason": null, "location": null}],
    "dry_run": false, "expired_keys": 0, "dropped_entities": 1, "journal_records": 0,
    "spared_entities": 0, "spared_journal_records": 0})");
  checkJson(json({"check"}), R"({
    "faults": [], "ok": true, "dry_run": false, "entities": 3, "repaired": 0, "warnings": []})");

  plantWindow("shop", "IS9");
  CHECK(json({"check"}, 7).at("ok") == false);
  Json repair = json({"check", "--repair"});
  Json& message = repair.at("faults").at(0).at("message");
  CHECK_THAT(message, Catch::StartsWith("its key window is unreadable"));
  message = "MESSAGE";
  checkJson(repair, R"({
    "faults": [{"entity": "shop", "entity_id": 2, "metalake": "default", "kind": "bad_window",
                "message": "MESSAGE", "repairable": true, "repaired": true,
                "changes": [{"subject": "window", "name": null, "from": "IS9",
                             "to": "0 live keys"}]}],
    "ok": true, "dry_run": false, "entities": 3, "repaired": 1, "warnings": []})");
}

}  // namespace idemcat::test
