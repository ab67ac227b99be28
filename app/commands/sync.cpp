// diff and sync.

#include "idemcat/sync.hpp"

#include <fmt/format.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/source.hpp"
#include "cli/write.hpp"
#include "output/diff_output.hpp"
#include "output/write_output.hpp"

namespace idemcat::app {
namespace {

enum class FailOn { any, breaking, never };

FailOn parseFailOn(std::string_view text) {
  if (text != "any" && text != "breaking" && text != "never") {
    fail(ErrorCode::invalid, "cannot read '{}': write any, breaking or never", abbreviate(text));
  }
  return text == "any" ? FailOn::any : text == "breaking" ? FailOn::breaking : FailOn::never;
}

/// Both commands take them, so that a job can give each the same.
std::vector<Option> withSyncOptions(std::vector<Option> own) {
  own.insert(own.end(),
             {{"prune", "", "Drop the tables that SOURCE lacks, in the schemas that it names"},
              {"allow-drop", "", "Let sync drop the columns that SOURCE lacks"},
              {"allow-incompatible", "", "Let sync make changes that existing rows may not fit"}});
  return withSourceOptions(std::move(own));
}

SyncOptions syncOptionsFrom(const Arguments& arguments) {
  return {.prune = arguments.has("prune"),
          .allowDrop = arguments.has("allow-drop"),
          .allowIncompatible = arguments.has("allow-incompatible")};
}

void noteMissingConsent(Console& console, const SyncOptions& needed, const SyncOptions& given) {
  std::vector<std::string_view> flags;
  if (needed.allowDrop && !given.allowDrop) {
    flags.emplace_back("--allow-drop");
  }
  if (needed.allowIncompatible && !given.allowIncompatible) {
    flags.emplace_back("--allow-incompatible");
  }
  if (!flags.empty()) {
    console.note(fmt::format("sync will need {}", fmt::join(flags, " and ")));
  }
}

void runDiff(const Arguments& arguments, Console& console) {
  arguments.excludes("plan", {"fail-on"});
  const FailOn failOn = arguments.get("fail-on", parseFailOn).value_or(FailOn::any);
  const SyncOptions how = syncOptionsFrom(arguments);
  const Catalog catalog = openCatalog(arguments, console);
  const Diff diff = catalog.diff(sourceFrom(arguments, console), how);
  printRemarks(console, diff.warnings, diff.leftAlone);
  if (arguments.has("plan")) {
    printPlan(console, diff);
    return;
  }
  noteMissingConsent(console, diff.needs, how);
  printDiff(console, diff);
  const std::size_t breaking = countBreaking(diff);
  if (failOn == FailOn::any ? !diff.entities.empty() : failOn == FailOn::breaking && breaking > 0) {
    fail(ErrorCode::differs, "the catalog differs from the source{}",
         breaking > 0 ? ", by " + counted(breaking, "breaking change") : "");
  }
}

void reportSync(Console& console, const SyncResult& sync, bool dryRun) {
  if (!dryRun) {
    console.markCommitted();
  }
  printRemarks(console, sync.warnings, sync.leftAlone);
  if (sync.results.empty() && !console.json()) {
    console.say(sync.replayed ? "replayed: this key was already used for this sync"
                              : "unchanged: the catalog already matches the source");
    return;
  }
  reportDerivedSteps(console, sync.results, dryRun);
}

void runSync(const Arguments& arguments, Console& console) {
  arguments.needs("ttl", {"key", "key-from"});
  WriteOptions options = writeOptionsFrom(arguments);
  options.onProgress = progressReporter(console, std::nullopt);
  Catalog catalog = openForWriting(
      arguments, console, arguments.has("create") ? MissingStore::make : MissingStore::refuse);
  const SyncResult sync =
      catalog.sync(sourceFrom(arguments, console), syncOptionsFrom(arguments), options);
  reportSync(console, sync, options.dryRun);
}

}  // namespace

Command diffCommand() {
  return {.summary = "Show how the catalog differs from SQL files",
          .details =
              "It shows what sync would do, marks drops, renames and incompatible changes as "
              "breaking, and exits 9 if there is anything. Given a folder of migrations, it "
              "compares the catalog with what they add up to.",
          .operands = {kSourceOperand},
          .options = withSyncOptions(
              {{.name = "fail-on",
                .value = "WHAT",
                .help = "Exit 9 on any difference (default), on a breaking one, or never",
                .completes = Completes::failOn},
               {"plan", "", "Print a plan for apply, which fails if a table has changed since"}}),
          .examples = {"echo 'CREATE TABLE stock (sku STRING, count INT)' > stock.sql",
                       "idemcat diff stock.sql --in shop.depot --fail-on breaking"},
          .run = runDiff};
}

Command syncCommand() {
  return {
      .summary = "Make the catalog match SQL files, all or none",
      .details =
          "Columns match by name and keep their field ids; `-- renamed from OLD` on the line of "
          "a column or of CREATE TABLE makes a rename. With nothing to do and no key, it writes "
          "nothing. Under a live key it replays, so an old job cannot take a newer one back.",
      .operands = {kSourceOperand},
      .options = withKeyOptions(withSyncOptions({kCreateStoreOption})),
      .examples = {"idemcat sync stock.sql --in shop.depot --key-from deploy-17"},
      .run = runSync};
}

}  // namespace idemcat::app
