#include <fmt/core.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "output/entity_output.hpp"

namespace idemcat::app {
namespace {

/// What a purge takes besides expired keys. Empty unless it was asked for some.
std::string describeLoss(const PurgeReport& report, const PurgeOptions& options) {
  return fmt::format("{}{}{}",
                     options.droppedAge
                         ? counted(report.droppedEntities, "dropped entity", "dropped entities")
                         : "",
                     options.droppedAge && options.historyAge ? " and " : "",
                     options.historyAge ? counted(report.journalRecords, "journal record") : "");
}

std::string describeFiles(std::size_t files, std::uint64_t bytes) {
  return fmt::format("{} ({})", counted(files, "file"), counted(bytes, "byte"));
}

void requireConsent(const Arguments& arguments, Console& console, Catalog& catalog,
                    PurgeOptions options) {
  if (options.dryRun || arguments.has("yes") || !(options.droppedAge || options.historyAge)) {
    return;
  }
  if (!Console::canAsk()) {
    fail(ErrorCode::invalid,
         "--dropped and --history remove things for good; add --yes, or look first with --dry-run");
  }
  options.dryRun = true;
  const PurgeReport preview = catalog.purge(nameFrom(arguments), options);
  if (!console.confirm(fmt::format(
          "Remove {}{} for good?", describeLoss(preview, options),
          options.files
              ? ", with " + describeFiles(preview.deletedFiles, preview.deletedBytes) + ","
              : ""))) {
    fail(ErrorCode::invalid, "the purge was not confirmed; nothing was removed");
  }
}

std::string describePurge(const PurgeReport& report, const PurgeOptions& options) {
  const std::string loss = describeLoss(report, options);
  std::string text = fmt::format("{} {}{} {}", options.dryRun ? "would remove" : "removed",
                                 counted(report.expiredKeys, "expired key"),
                                 options.droppedAge && options.historyAge ? "," : " and",
                                 loss.empty() ? "nothing else" : loss);
  if (options.files) {
    text += fmt::format("; {} {}", options.dryRun ? "would delete" : "deleted",
                        describeFiles(report.deletedFiles, report.deletedBytes));
  }
  if (report.sparedJournalRecords > 0) {
    text += fmt::format("; spared {} for the sake of live keys",
                        counted(report.sparedJournalRecords, "journal record"));
  }
  return text;
}

JsonObject purgeEventJson(const PurgeEvent& event, const PurgeOptions& options) {
  JsonObject json = refJson(event.entity)
                        .set("removed", event.sparedBecause.empty())
                        .set("reason", JsonValue::unlessEmpty(event.sparedBecause))
                        .set("location", JsonValue::unlessEmpty(event.location));
  if (options.files) {
    const ReclaimedFiles files = event.files.value_or(ReclaimedFiles());
    const auto describe = [](const SparedFiles& spared) {
      return JsonObject().set("location", spared.location).set("reason", spared.because);
    };
    json.set("deleted_files", files.deleted)
        .set("spared_files", JsonValue::array(files.spared, describe));
  }
  return json;
}

JsonObject purgeTotalsJson(const PurgeReport& report, const PurgeOptions& options) {
  JsonObject json = JsonObject()
                        .set("dry_run", options.dryRun)
                        .set("expired_keys", report.expiredKeys)
                        .set("dropped_entities", report.droppedEntities)
                        .set("journal_records", report.journalRecords)
                        .set("spared_entities", report.sparedEntities)
                        .set("spared_journal_records", report.sparedJournalRecords);
  if (options.files) {
    json.set("deleted_files", report.deletedFiles).set("deleted_bytes", report.deletedBytes);
  }
  return json;
}

void printPurgeEvent(Console& console, const PurgeEvent& event, const PurgeOptions& options) {
  if (!event.sparedBecause.empty()) {
    console.say(fmt::format("spared {}: {}", titleOf(event.entity), event.sparedBecause));
    return;
  }
  std::string line =
      fmt::format("{} {}", options.dryRun ? "would remove" : "removed", titleOf(event.entity));
  if (event.files) {
    line += fmt::format(" and {}{}{}", describeFiles(event.files->deleted, event.files->bytes),
                        event.location.empty() ? "" : " at ", event.location);
  } else if (!event.location.empty()) {
    line += "; its files stay at " + event.location;
    if (event.askedForFiles) {
      line += ", for good: its drop asked for them, but this purge lacks --files";
    } else if (options.files) {
      line += ", since its drop did not ask for them";
    }
  }
  console.say(line);
  for (const SparedFiles& spared : event.files.value_or(ReclaimedFiles()).spared) {
    console.say(fmt::format("  spared {}: {}", spared.location, spared.because));
  }
}

void runPurge(const Arguments& arguments, Console& console) {
  arguments.needs("files", {"dropped"});
  const PurgeOptions options{arguments.get("dropped", parseDuration),
                             arguments.get("history", parseDuration), arguments.has("dry-run"),
                             arguments.has("files")};
  Catalog catalog = openCatalog(arguments, console);
  requireConsent(arguments, console, catalog, options);
  if (!options.dryRun) {
    console.markUnderWay();
  }
  JsonStream events(console, "entities");
  const PurgeReport report =
      catalog.purge(nameFrom(arguments), options, [&](const PurgeEvent& event) {
        console.json() ? events.add(purgeEventJson(event, options))
                       : printPurgeEvent(console, event, options);
      });
  console.json() ? events.finish(purgeTotalsJson(report, options))
                 : console.say(describePurge(report, options), Style::bold);
}

}  // namespace

Command purgeCommand() {
  return {.summary = "Remove expired keys and, if asked, old drops and history",
          .details =
              "It works in short transactions, beside writers. It never removes a live key or "
              "what backs one. It deletes files only with --files, and then only those inside the "
              "warehouse that no other table may need.",
          .operands = {kScopeOperand},
          .options = {{"dropped", "AGE", "Also remove the entities dropped longer ago than AGE"},
                      {"files", "", "Delete the files of those whose drop asked for it"},
                      {"history", "AGE", "Also remove the journal records older than AGE"},
                      {"yes", "", "Do not ask first", 'y'},
                      kDryRunOption},
          .examples = {"idemcat purge", "idemcat purge shop --dropped 30d --history 365d --yes"},
          .run = runPurge};
}

}  // namespace idemcat::app
