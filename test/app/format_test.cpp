// A store that any release wrote must open whole in every later one.

#include <sstream>

#include <fmt/core.h>

#include "app/shop.hpp"
#include "support/stored_formats.hpp"

namespace idemcat::test {
namespace {

/// `actual` without the fields that `pinned` lacks, since a release may add some.
Json narrowedTo(const Json& pinned, Json actual) {
  if (pinned.is_array() && actual.is_array() && pinned.size() == actual.size()) {
    for (std::size_t i = 0; i < pinned.size(); ++i) {
      actual[i] = narrowedTo(pinned[i], actual[i]);
    }
  } else if (pinned.is_object() && actual.is_object()) {
    Json narrowed = Json::object();
    for (const auto& field : pinned.items()) {
      narrowed[field.key()] = narrowedTo(field.value(), actual.at(field.key()));
    }
    return narrowed;
  }
  return actual;
}

template <int kFormat>
class Stored : public Tool {
 public:
  Stored() { loadFormat(store(), kFormat); }

  /// Gives the number of questions that it asked.
  [[nodiscard]] int checkAnswers() const {
    std::istringstream answers(fixture("answers.jsonl"));
    int asked = 0;
    for (std::string line; std::getline(answers, line); ++asked) {
      const Json pinned = Json::parse(line);
      const Words question = pinned.at("question");
      CAPTURE(question);
      CHECK(narrowedTo(pinned.at("answer"), json(question)) == pinned.at("answer"));
    }
    return asked;
  }

  void checkReplays() const {
    const std::string before = ok({"copy", "before.db"});
    const Finished finished = test::run(script(fixture("requests.sh")));
    CAPTURE(finished.out, finished.err);
    CHECK(finished.status == 0);
    CHECK_THAT(finished.out, Catch::EndsWith("0 applied, 2 replayed, 0 unchanged\n"));
    CHECK(ok({"copy", "after.db"}) == before);
  }

 private:
  static std::string fixture(std::string_view file) {
    return readFile(sourcePath(fmt::format("test/data/format-{}/{}", kFormat, file)));
  }
};

using FormatOne = Stored<1>;
using FormatTwo = Stored<2>;

}  // namespace

TEST_CASE_METHOD(FormatOne, "a format 1 store gives the answers that it gave when it was made") {
  const bool upgraded = GENERATE(false, true);
  if (upgraded) {
    CHECK_THAT(run({"purge"}).err, Catch::Contains("upgraded "));
  }
  CHECK(checkAnswers() == 9);
  CHECK(formatOf(store()) == (upgraded ? 2 : 1));
}

TEST_CASE_METHOD(FormatOne, "every request in a format 1 store replays") {
  if (GENERATE(false, true)) {
    ok({"purge"});
  }
  checkReplays();
}

TEST_CASE_METHOD(FormatOne, "a format 1 store takes new writes, and reuses no id") {
  const Json altered = json({"alter", kOrders, "--add-column", "note string", "--key-from", "new"});
  CHECK(altered.at("version") == 3);
  CHECK(altered.at("entity").at("columns").back().at("id") == 14);
  CHECK(json({"create-catalog", "new"}).at("entity").at("id") == 14);
  CHECK(json({"undrop", "shop.old"}).at("side_effects").size() == 1);
  ok({"check"});
}

TEST_CASE_METHOD(FormatTwo, "a format 2 store gives its answers, and every request replays") {
  CHECK(checkAnswers() == 11);
  checkReplays();
}

TEST_CASE_METHOD(FormatTwo, "what a format 2 store recorded still governs new writes") {
  CHECK(json({"undo", "--of-key-from", "3"}).size() == 1);
  ok({"rollback", "shop.sales.visits", "--to", "19"});
  CHECK(json({"snapshots", "shop.sales.visits"}).size() == 20);
  const std::string taken = json({"show", "lake.raw.events"}).at("location");
  const Json twin = {{"op", "create-table"},
                     {"name", "shop.sales.twin"},
                     {"columns", "id long"},
                     {"location", taken}};
  CHECK_THAT(run({"apply", "-"}, twin.dump()).err, Catch::Contains("lake.raw.events"));
  for (const char* table : {"locations", "purge_marks", "segments"}) {
    CHECK_FALSE(store().sql(fmt::format("SELECT entity_id FROM {}", table)).empty());
  }
  ok({"check"});
}

TEST_CASE("the schema files of the released formats have not changed", "[sqlite]") {
  const Finished sums = run({.argv = {"sha256sum", "--check", "test/data/format-2/schema.sha256"},
                             .directory = sourcePath("")});
  CAPTURE(sums.out, sums.err);
  CHECK(sums.status == 0);
}

}  // namespace idemcat::test
