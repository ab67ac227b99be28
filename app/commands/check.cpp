#include <fmt/core.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "output/entity_output.hpp"

namespace idemcat::app {
namespace {

void printFault(Console& console, const Fault& fault, bool dryRun) {
  console.say(fmt::format("{}: {}{}", fault.kind,
                          fault.entity ? fmt::format("{} (id {}): ", titleOf(*fault.entity),
                                                     toInt(fault.entity->id))
                                       : "",
                          fault.message),
              Style::red);
  for (const Difference& difference : fault.repair) {
    console.say(
        fmt::format("  {}: {}", dryRun ? "would repair" : "repaired", difference.describe()));
  }
}

JsonObject unusedFileJson(const UnusedFile& file) {
  return JsonObject().set("location", file.location).set("bytes", file.bytes);
}

std::string describeCheck(const CheckReport& report, const CheckOptions& options,
                          std::size_t repaired) {
  return fmt::format("checked {}{}: {}{}{}", counted(report.entities, "entity", "entities"),
                     options.files ? " and " + counted(report.files, "metadata file") : "",
                     report.faults == 0 ? "no faults" : counted(report.faults, "fault"),
                     repaired > 0 ? fmt::format(", {} repaired", repaired) : "",
                     report.unusedFiles > 0
                         ? fmt::format("; {} ({})", counted(report.unusedFiles, "unused file"),
                                       counted(report.unusedBytes, "byte"))
                         : "");
}

void runCheck(const Arguments& arguments, Console& console) {
  arguments.needs("dry-run", {"repair"});
  arguments.needs("actor", {"repair"});
  arguments.needs("reason", {"repair"});
  CheckOptions options{arguments.has("repair"), arguments.has("dry-run"), actorFrom(arguments),
                       arguments.text("reason").value_or(""), arguments.has("files")};
  std::vector<UnusedFile> unused;
  options.onUnusedFile = [&](const UnusedFile& file) {
    console.json() ? unused.push_back(file) : console.say("unused: " + file.location);
  };
  JsonStream faults(console, "faults");
  std::size_t repairable = 0;
  const CheckReport report =
      openCatalog(arguments, console).check(options, [&](const Fault& fault) {
        const bool repaired = !fault.repair.empty() && !options.dryRun;
        repairable += fault.repairable && !repaired ? 1 : 0;
        if (repaired) {
          console.markUnderWay();
        }
        if (!console.json()) {
          printFault(console, fault, options.dryRun);
          return;
        }
        faults.add(refJson(fault.entity)
                       .set("kind", fault.kind)
                       .set("message", fault.message)
                       .set("repairable", fault.repairable)
                       .set("repaired", repaired)
                       .set("changes", differencesJson(fault.repair)));
      });
  for (const std::string& warning : report.warnings) {
    console.warn(warning);
  }
  const std::size_t repaired = options.dryRun ? 0 : report.repaired;
  if (console.json()) {
    JsonObject totals = JsonObject()
                            .set("ok", report.faults == repaired)
                            .set("dry_run", options.dryRun)
                            .set("entities", report.entities)
                            .set("repaired", repaired)
                            .set("warnings", JsonValue::strings(report.warnings));
    if (options.files) {
      totals.set("files", report.files)
          .set("unused_files", JsonValue::array(unused, unusedFileJson));
    }
    faults.finish(totals);
  } else {
    console.say(describeCheck(report, options, repaired), Style::bold);
  }
  if (const std::size_t left = report.faults - repaired; left > 0) {
    fail(
        ErrorCode::damaged, "the store has {}; {}", counted(left, "fault"),
        repairable > 0
            ? fmt::format("`idemcat check{} --repair` mends {}", options.files ? " --files" : "",
                          repairable)
            : "a repair mends only windows, claims and lost files, so run the command that a fault "
              "names, or else restore a copy");
  }
}

}  // namespace

Command checkCommand() {
  return {
      .summary = "Verify the whole store, and name every fault",
      .details = "The exit code is 7 if a fault remains.",
      .options = {{"files", "", "Also compare each table's metadata file, and list the unused"},
                  {"repair", "", "Rebuild damaged windows and, with --files, lost metadata files"},
                  kDryRunOption,
                  kActorOption,
                  kReasonOption},
      .examples = {"idemcat check", "idemcat check --files", "idemcat check --repair --dry-run"},
      .run = runCheck};
}

}  // namespace idemcat::app
