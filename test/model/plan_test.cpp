#include <string>
#include <utility>
#include <vector>

#include "idemcat/request.hpp"
#include "support/errors.hpp"

namespace idemcat {
namespace {

/// A step that drops `a`, with more fields.
std::string dropStep(const std::string& fields = "") {
  return R"({"op":"drop","name":"a")" + (fields.empty() ? "" : "," + fields) + "}";
}

std::string originsOf(const std::string& plan) {
  std::string origins;
  for (const Step& step : parsePlan(plan, "default")) {
    origins += step.origin + ";";
  }
  return origins;
}

}  // namespace

TEST_CASE("a plan reads the same however it was saved") {
  const std::string step = dropStep();
  const std::string mark = "\xEF\xBB\xBF";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", ""},
      {mark + " \r\n", ""},
      {"[\n]\n", ""},
      {step + "\n" + step, "step 1 (line 1);step 2 (line 2);"},
      {mark + "\r\n" + step + "\r\n\r\n" + mark + step + "\r\n",
       "step 1 (line 2);step 2 (line 4);"},
      {mark + "[\r\n " + step + ",\r\n\r\n " + step + "\r\n]", "step 1 (line 2);step 2 (line 4);"},
      {"[" + step + "," + step + "]", "step 1 (line 1);step 2 (line 1);"},
      {"{\n\"op\": \"drop\",\n\"name\": \"a\"\n}\n" + dropStep(R"("id":"x")"),
       "step 1 (line 1);step 2 (line 5, id x);"},
  };
  for (const auto& [plan, origins] : cases) {
    CHECK(originsOf(plan) == origins);
  }
}

TEST_CASE("a step's key comes from its id, key or key_from") {
  const std::vector<Step> steps =
      parsePlan(dropStep(R"("id":"001")") + dropStep(R"("key_from":"job","ttl":"5m")") +
                    dropStep(R"("key":"0190F3A0-0000-7000-8000-00000000000A")") +
                    R"({"op":"undrop","name":"a","id":9})"
                    R"({"op":"undrop","name":"a","id":"002","entity_id":9})",
                "prod");
  REQUIRE(steps.size() == 5);
  CHECK(steps[0].key == Key::fromText("prod/001"));
  CHECK(steps[0].ttl == kForever);
  CHECK(steps[0].request.toJson() == dropStep());
  CHECK(steps[1].key == Key::fromText("job"));
  CHECK(steps[1].ttl == std::chrono::minutes{5});
  CHECK(steps[2].key == Key::parse("0190f3a0-0000-7000-8000-00000000000a"));
  CHECK_FALSE(steps[2].ttl);
  CHECK_FALSE(steps[3].key);
  CHECK(steps[4].key == Key::fromText("prod/002"));
  CHECK(steps[3].request.toJson() == steps[4].request.toJson());
}

TEST_CASE("a plan gives each note once") {
  const std::string step =
      R"json({"op":"create-table","name":"a.b.c","columns":"s VARCHAR(9)"})json";
  Notes notes;
  parsePlan(step + "\n" + step, "default", &notes);
  REQUIRE(notes.size() == 1);
  CHECK(notes[0].starts_with("step 1 (line 1): "));
}

TEST_CASE("a bad plan is refused with its line") {
  const std::string step = dropStep();
  const std::string named = dropStep(R"("id":"x")");
  const std::vector<std::pair<std::string, std::string>> cases{
      {step + "\n\n" + dropStep(R"("cascde":true)"),
       "step 2 (line 3): unknown field \"cascde\" in drop; did you mean cascade?"},
      {"[\n" + dropStep("\n\"id\":\"x\",\n\"key_form\":1") + "]",
       "step 1 (line 2, id x): line 4: unknown field \"key_form\" in drop; did you mean key_from?"},
      {step + "\n" + dropStep(R"("name":"b")"), "step 2 (line 2): the field \"name\" is repeated"},
      {"[\n" + dropStep("\n\"op\":1") + "]", "step 1 (line 2): line 3: the field \"op\" is rep"},
      {named + "\n" + step + "\n" + named, "step 3 (line 3, id x): the id is repeated from line 1"},
      {"[" + named + ",\n" + named + "]", "step 2 (line 2, id x): the id is repeated from line 1"},
      {step + "\n{\"op\":\"drop\"\n" + step, "step 2 (line 2): line 3: not valid JSON"},
      {step + "\n{\"op\":\"dr", "step 2 (line 2): not valid JSON"},
      {step + ",\n" + step, "line 1: expected a step"},
      {step + "\n# note\r\n", "line 2: expected a step"},
      {"[" + step + ",\n]", "line 2: expected a step"},
      {"[" + step + "\n" + step + "]", "line 2: expected a comma"},
      {"[" + step, "found the end of the file"},
      {"[]\n[]", "line 2: expected nothing after"},
      {std::string("\xFF\xFE[\0]\0", 6), "UTF-16"},
      {dropStep(R"("id":1)"), "id must be a string"},
      {dropStep(R"("id":"")"), "\"id\" is empty"},
      {dropStep(R"("key_from":"")"), "\"key_from\" is empty"},
      {dropStep(R"("key":null)"), "key must be a string"},
      {dropStep(R"("key":"k")"), "step 1 (line 1): "},
      {dropStep(R"("key":"k","key_from":"k")"), "keep either key or key_from"},
      {dropStep(R"("id":"x","key_from":"k")"), "keep either id or key_from"},
      {dropStep(R"("id":"x","ttl":"1h")"), "keep either id or ttl"},
      {dropStep(R"("ttl":"1h")"), "add key or key_from"},
  };
  for (const auto& bad : cases) {
    CHECK_FAILS(parsePlan(bad.first, "default"), invalid, bad.second);
  }
  CHECK_FAILS(parsePlan(std::string(kMaxPlanBytes + 1, ' '), "default"), invalid,
              "at most 256 MiB");
}

}  // namespace idemcat
