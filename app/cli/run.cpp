#include "cli/run.hpp"

#include <algorithm>
#include <exception>

#include "base/fail.hpp"
#include "cli/command_table.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "output/json_writer.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace idemcat::app {
namespace {

int exitCodeOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::storage:
      return 1;
    case ErrorCode::invalid:
      return 2;
    case ErrorCode::notFound:
      return 3;
    case ErrorCode::alreadyExists:
    case ErrorCode::notEmpty:
      return 4;
    case ErrorCode::versionConflict:
      return 5;
    case ErrorCode::keyReused:
      return 6;
    case ErrorCode::damaged:
      return 7;
    case ErrorCode::outcomeUnknown:
      return 8;
    case ErrorCode::differs:
      return 9;
    case ErrorCode::busy:
    case ErrorCode::windowFull:
      return 75;
  }
  return 1;
}

int reportFailure(const Error& error, Console& console) {
  const std::string message = error.describe(console.wording());

  JsonObject details;
  details.set("code", toString(error.code())).set("message", message);
  details.set("retry_after_s",
              error.retryAfter() ? std::optional(error.retryAfter()->count()) : std::nullopt);

  console.finishWithError(message, JsonObject().set("error", details).text());
  return exitCodeOf(error.code());
}

/// A guess that serves until the words are parsed, so that usage errors come as JSON too.
bool mentionsJson(const std::vector<std::string>& words) {
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, "--json") != end;
}

void printVersion(Console& console) {
  console.line(console.json() ? JsonObject().set("version", IDEMCAT_VERSION).text()
                              : "idemcat " IDEMCAT_VERSION);
}

void dispatch(std::vector<std::string> words, Console& console) {
  const std::optional<std::string> name = takeCommandName(words);
  const Command command = name ? commandNamed(*name) : Command{};
  const Arguments arguments = parseArguments(command, words);
  console.setJson(arguments.has("json"));
  if (arguments.has("help")) {
    printHelp(console, name ? commandHelp(command) : overviewHelp());
  } else if (arguments.has("version")) {
    printVersion(console);
  } else if (name) {
    command.run(arguments, console);
  } else {
    console.writeAside(overviewHelp());
    fail(ErrorCode::invalid, "no command was given");
  }
}

}  // namespace

int run(const std::vector<std::string>& words) {
  store::tuneSqliteForOwnProcess();
  Console console;
  console.setJson(mentionsJson(words));
  try {
    dispatch(words, console);
    console.flush();
    return 0;
  } catch (const Error& error) {
    return reportFailure(error, console);
  } catch (const std::exception& error) {
    return reportFailure(console.ownFailure(error.what()), console);
  }
}

}  // namespace idemcat::app
