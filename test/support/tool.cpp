#include "support/tool.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>

namespace idemcat::test {

Command Tool::command(const Words& words, std::string input) const {
  Words argv{toolPath()};
  argv.insert(argv.end(), words.begin(), words.end());
  return {std::move(argv),
          std::move(input),
          {{"IDEMCAT_DB", store_.location()}, {"IDEMCAT_ACTOR", "tester"}},
          store_.dir().path()};
}

Command Tool::script(const std::string& text) const {
  Command result = command({});
  result.argv = {"bash", "-c", text};
  result.environment["PATH"] =
      std::filesystem::path(toolPath()).parent_path().string() + ":" + std::getenv("PATH");
  return result;
}

Finished Tool::run(const Words& words, std::string input) const {
  return test::run(command(words, std::move(input)));
}

std::string Tool::ok(const Words& words, int status) const {
  const Finished finished = run(words);
  CAPTURE(words, finished.out, finished.err);
  REQUIRE(finished.status == status);
  return finished.out;
}

nlohmann::json Tool::json(Words words, int status) const {
  words.insert(words.begin(), "--json");
  return nlohmann::json::parse(ok(words, status));
}

void Tool::fails(const Words& words, int status, const std::string& message) const {
  const Finished finished = run(words);
  CAPTURE(words, finished.out, finished.err);
  CHECK(finished.status == status);
  CHECK_THAT(finished.err, Catch::Contains(message));
}

}  // namespace idemcat::test
