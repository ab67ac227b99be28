#include <string>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "output/entity_output.hpp"

namespace idemcat::app {
namespace {

/// "  LABEL VALUE", or nothing without a value.
std::string labelled(std::string_view label, const std::string& value) {
  return value.empty() ? "" : fmt::format("  {} {}", label, value);
}

std::string numberOf(std::optional<WriteNumber> write) {
  return write ? std::to_string(toInt(*write)) : "";
}

std::string keyAndStepOf(const HistoryEntry& entry) {
  return labelled("key", entry.key ? entry.key->toString() : "") + labelled("step", entry.step);
}

void printChanges(Console& console, const HistoryEntry& entry, std::string_view indent) {
  printDifferences(console, entry.differences, indent);
  if (entry.differences.empty()) {
    console.say(fmt::format("{}nothing changed: {}", indent, abbreviate(entry.request, 200)),
                Style::faint);
  }
}

void printVersion(Console& console, const HistoryEntry& entry) {
  console.say(
      fmt::format("version {}  {}  {}{}{}{}", toInt(entry.version), formatTimestamp(entry.time),
                  entry.actor, keyAndStepOf(entry), labelled("write", numberOf(entry.write)),
                  labelled("undoes", numberOf(entry.undoes))),
      Style::bold);
  if (!entry.reason.empty()) {
    console.say("  reason: " + entry.reason);
  }
  printChanges(console, entry, "  ");
}

/// Puts the versions of one write under one heading, and says a reason only where it changes.
class WritePrinter {
 public:
  explicit WritePrinter(Console& console) : console_(console) {}

  void add(const HistoryEntry& entry) {
    std::string heading = fmt::format(
        "{}  {}  {}{}", entry.write ? "write " + numberOf(entry.write) : "unnumbered",
        formatTimestamp(entry.time), entry.actor, labelled("undoes", numberOf(entry.undoes)));
    if (heading != heading_) {
      if (!heading_.empty()) {
        console_.line();
      }
      console_.say(heading, Style::bold);
      heading_ = std::move(heading);
      reason_.clear();
    }
    if (entry.reason != reason_) {
      reason_ = entry.reason;
      console_.say(reason_.empty() ? "  no reason given:" : "  reason: " + reason_);
    }
    // "dropped table T" would read as what this write did.
    EntityRef entity = entry.entity;
    const bool isDropped = std::exchange(entity.dropped, false);
    console_.say(fmt::format("  {}{}  version {}{}", titleOf(entity),
                             isDropped ? " (now dropped)" : "", toInt(entry.version),
                             keyAndStepOf(entry)));
    printChanges(console_, entry, "    ");
  }

 private:
  Console& console_;
  std::string heading_;
  std::string reason_;
};

JsonObject historyJson(const HistoryEntry& entry) {
  JsonObject json;
  addHistoryFields(json, &entry);
  return json.set("undoes", entry.undoes ? JsonValue(toInt(*entry.undoes)) : JsonValue())
      .set("key", entry.key)
      .set("entity", entry.entity.name.toString())
      .set("entity_id", toInt(entry.entity.id))
      .set("kind", toString(entry.entity.kind));
}

void runHistory(const Arguments& arguments, Console& console) {
  const Catalog catalog = openCatalog(arguments, console);
  const HistoryOptions options{.recursive = arguments.has("recursive") || !arguments.has("NAME"),
                               .id = idFrom(arguments, "id"),
                               .since = timeFrom(arguments, "since", catalog),
                               .until = timeFrom(arguments, "until", catalog),
                               .actor = arguments.text("actor"),
                               .limit = arguments.get("limit", [](std::string_view n) {
                                 return static_cast<std::size_t>(parsePositive(n));
                               })};
  JsonStream array(console);
  WritePrinter writes(console);
  bool any = false;
  catalog.searchHistory(nameFrom(arguments), options, [&](const HistoryEntry& entry) {
    any = true;
    if (console.json()) {
      array.add(historyJson(entry));
    } else if (options.recursive) {
      writes.add(entry);
    } else {
      printVersion(console, entry);
    }
    return true;
  });
  if (console.json()) {
    array.finish();
  } else if (!any) {
    console.note(options.since || options.until || options.actor
                     ? "nothing in its history matches"
                     : "its history is empty, as `purge --history` leaves it");
  }
}

}  // namespace

Command historyCommand() {
  return {
      .summary = "Show what changed, when, by whom and why",
      .details =
          "Shows each version of an entity, oldest first. A name that is not live means the "
          "entity dropped last under it. With --recursive, or without a name, it shows all "
          "that is at and below the name, dropped entities too, grouped by write. A TIME is an "
          "age such as 2h, a date in UTC, RFC 3339 or epoch milliseconds.",
      .operands = {kScopeOperand},
      .options = {{"recursive", "", "Also show all that is below it", 'r'},
                  {.name = "since", .value = "TIME", .help = "Only from TIME on", .isTime = true},
                  {.name = "until", .value = "TIME", .help = "Only up to TIME", .isTime = true},
                  {"actor", "TEXT", "Only what this actor did"},
                  {"limit", "N", "Only the newest N versions"},
                  {"id", "ID", "Which of the entities that have borne the name"}},
      .examples = {"idemcat history shop.sales.orders", "idemcat history -r --since 2h"},
      .run = runHistory};
}

}  // namespace idemcat::app
