#include "model/properties.hpp"

#include <string>

#include "support/errors.hpp"

namespace idemcat::model {

TEST_CASE("a property change reports what it changed, if anything") {
  Properties properties;
  CHECK(setProperty(properties, {"a", "1"}) == Difference{"property", "a", {}, "1"});
  CHECK(setProperty(properties, {"a", "1"}) == std::nullopt);
  CHECK(setProperty(properties, {"a", ""}) == Difference{"property", "a", "1", ""});
  CHECK(unsetProperty(properties, {"a"}) == Difference{"property", "a", "", {}});
  CHECK(unsetProperty(properties, {"a"}) == std::nullopt);

  setProperty(properties, {"comment", "old"});
  CHECK(setProperty(properties, {"comment", ""}) == Difference{"property", "comment", "old", {}});
  CHECK(properties.empty());
}

TEST_CASE("a bad property is refused, and changes nothing") {
  Properties properties;
  const std::vector<std::pair<SetProperty, std::string>> cases{
      {{"", "v"}, "key is empty"},
      {{"\xFF", "v"}, "key is not valid UTF-8"},
      {{"k", "\xC3"}, "property k is not valid UTF-8"},
      {{std::string(kMaxPropertyKeyBytes + 1, 'k'), "v"}, "the limit is 1024"},
      {{"k", std::string(kMaxPropertyValueBytes + 1, 'v')}, "the limit is 16 MiB"},
  };
  for (const auto& bad : cases) {
    CHECK_FAILS(setProperty(properties, bad.first), invalid, bad.second);
  }
  CHECK(properties.empty());

  properties["k"] = std::string(kMaxPropertiesBytes, 'v');
  CHECK_FAILS(encodeProperties(properties), invalid, "the limit is 64 MiB");
}

TEST_CASE("properties survive their row") {
  const Properties properties{{"b", std::string("\0\n\"", 3)}, {"a", ""}, {"所有者", "é"}};
  CHECK(encodeProperties(properties) == R"({"a":"","b":"\u0000\n\"","所有者":"é"})");
  CHECK(decodeProperties(encodeProperties(properties)) == properties);
  CHECK(decodeProperties(encodeProperties({})).empty());
  for (const char* row : {"", "[]", R"({"a":1})", R"({"a":"1")", R"({"a":"1","a":"2"})"}) {
    CHECK_FAILS(decodeProperties(row), damaged, "its propert");
  }
}

TEST_CASE("a difference reads as people expect") {
  const std::vector<std::pair<Difference, std::string>> cases{
      {{"column", "email", {}, "string"}, "+ email string"},
      {{"column", "total", "decimal(10,2)", "decimal(12,2)"},
       "~ total decimal(10,2) -> decimal(12,2)"},
      {{"column", "note", "string", {}}, "- note"},
      {{"property", "owner", {}, "billing"}, "+ property owner = billing"},
      {{"property", "owner", {}, ""}, "+ property owner = \"\""},
      {{"property", "owner", "a", "b"}, "~ property owner = a -> b"},
      {{"property", "owner", "a", {}}, "- property owner"},
      {{"property", "k", {}, std::string(999, 'v')},
       "+ property k = " + std::string(200, 'v') + "..."},
      {{"name", "", "a.b", "a.c"}, "~ name a.b -> a.c"},
      {{"table", "a.b.c", {}, ""}, "+ table a.b.c"},
      {{"table", "a.b.c", "", {}}, "- table a.b.c"},
      {{"primary key", "", {}, "id"}, "+ primary key id"},
      {{"primary key", "", "id", {}}, "- primary key id"},
  };
  for (const auto& [difference, text] : cases) {
    CHECK(difference.describe() == text);
  }
}

}  // namespace idemcat::model
