#include <algorithm>
#include <utility>

#include "cli/source.hpp"
#include "cli/write.hpp"
#include "idemcat/migration_log.hpp"
#include "output/json_writer.hpp"
#include "output/plan_wording.hpp"
#include "output/text_table.hpp"
#include "output/write_output.hpp"

namespace idemcat::app {
namespace {

MigrationLog readLog(const Arguments& arguments, Console& console) {
  console.setWording(inPlan);
  Source source = sourceFrom(arguments, console);
  if (std::ranges::any_of(source.files,
                          [](const auto& file) { return !file.statements.empty(); })) {
    console.setWording(inSql);
  }
  MigrationLog log =
      MigrationLog::from(std::move(source), catalogOptionsFrom(arguments, console).metalake,
                         arguments.text("log").value_or(""));
  for (const std::string& warning : log.warnings) {
    console.warn(warning);
  }
  log.pack();
  return log;
}

Style styleOfStep(StepState state) {
  switch (state) {
    case StepState::applied:
      return Style::plain;
    case StepState::pending:
      return Style::green;
    case StepState::edited:
      return Style::red;
    default:
      return Style::yellow;
  }
}

void printStatuses(Console& console, const std::vector<StepStatus>& statuses) {
  if (console.json()) {
    JsonStream array(console);
    for (const auto& [id, state] : statuses) {
      array.add(JsonObject().set("id", id).set("state", toString(state)));
    }
    array.finish();
    return;
  }
  TextTable table(console, {"STATE", "ID"});
  for (const auto& [id, state] : statuses) {
    table.add({std::string(toString(state)), id}, styleOfStep(state));
  }
  table.finish();
  if (statuses.empty()) {
    console.note("no step has an id");
  }
}

void runApply(const Arguments& arguments, Console& console) {
  arguments.excludes("status", {"baseline"});
  WriteOptions options = writeOptionsFrom(arguments);
  const MigrateOptions how{.strict = arguments.has("strict"),
                           .baseline = arguments.text("baseline").value_or("")};
  const MigrationLog log = readLog(arguments, console);
  Catalog catalog = openForWriting(
      arguments, console, arguments.has("create") ? MissingStore::make : MissingStore::refuse);
  if (arguments.has("status")) {
    const std::vector<StepStatus> statuses = catalog.status(log);
    printStatuses(console, statuses);
    if (how.strict) {
      requireInOrder(statuses);
    }
    return;
  }
  options.briefCreates = !console.json() && !options.dryRun;
  options.onProgress = progressReporter(console, log.steps.size());
  reportSteps(console, log.steps, catalog.migrate(log, how, options), options.dryRun);
}

}  // namespace

Command applyCommand() {
  return {
      .summary = "Carry out SQL migrations or a plan of requests, all or none",
      .details =
          "A plan is a JSON array or JSON Lines of requests, in the form that history "
          "--json prints. A step with an id applies once, for good, and statement N of a SQL "
          "file has the id FILE#N. A key given here covers all the steps as one request.",
      .operands = {kSourceOperand},
      .options = withKeyOptions(withSourceOptions(
          {{"status", "", "Say which steps have run, and change nothing"},
           {"strict", "", "Refuse a log with a step that is out of order or missing"},
           {"baseline", "ID", "Record the steps up to ID as done, without running them"},
           {"log", "NAME", "Put NAME/ before each id, to keep several logs apart"},
           kCreateStoreOption})),
      .examples =
          {R"(echo '{"id":"001","op":"alter","name":"shop","changes":[{"set":{"owner":"billing"}}]}' | idemcat apply -)",
           R"(echo 'CREATE TABLE refunds (id bigint)' > V1__refunds.sql)",
           "idemcat apply V1__refunds.sql --in shop.sales"},
      .run = runApply};
}

}  // namespace idemcat::app
