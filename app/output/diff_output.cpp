#include "output/diff_output.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "output/entity_output.hpp"

namespace idemcat::app {
namespace {

using Action = EntityDiff::Action;

JsonObject plannedChangeJson(const PlannedChange& change) {
  return differenceJson(change.difference).set("breaking", change.isBreaking);
}

JsonObject entityDiffJson(const EntityDiff& entity) {
  JsonObject json;
  json.set("name", entity.name.toString())
      .set("kind", toString(entity.kind))
      .set("action", toString(entity.action))
      .set("changes", JsonValue::array(entity.changes, plannedChangeJson));
  return json;
}

void printBreaking(Console& console, std::string_view line) {
  console.say(fmt::format("{}  [breaking]", line), Style::red);
}

void printEntityDiff(Console& console, const EntityDiff& entity) {
  // But for an alter, the first change is that the entity comes, moves or goes.
  auto change = entity.changes.begin();
  std::string object = entity.name.toString();
  if (entity.action == Action::rename) {
    object = fmt::format("{} to {}", change->difference.from.value_or(""), object);
  }
  const std::string headline =
      fmt::format("{} {} {}", toString(entity.action), toString(entity.kind), object);
  if (entity.action != Action::alter && change++->isBreaking) {
    printBreaking(console, headline);
  } else {
    console.say(headline, Style::bold);
  }
  for (; change != entity.changes.end(); ++change) {
    if (change->isBreaking) {
      printBreaking(console, "  " + change->difference.describe());
    } else {
      printDifferences(console, {change->difference});
    }
  }
}

std::string summaryOfDiff(const Diff& diff) {
  std::vector<std::string> counts;
  for (const Action action : {Action::create, Action::alter, Action::rename, Action::drop}) {
    if (const auto count = std::ranges::count(diff.entities, action, &EntityDiff::action);
        count > 0) {
      counts.push_back(fmt::format("{} to {}", count, toString(action)));
    }
  }
  const std::size_t breaking = countBreaking(diff);
  return fmt::format("{}; {}", fmt::join(counts, ", "),
                     breaking > 0 ? counted(breaking, "breaking change") : "nothing breaks");
}

}  // namespace

std::size_t countBreaking(const Diff& diff) {
  std::size_t count = 0;
  for (const EntityDiff& entity : diff.entities) {
    count +=
        static_cast<std::size_t>(std::ranges::count_if(entity.changes, &PlannedChange::isBreaking));
  }
  return count;
}

void printDiff(Console& console, const Diff& diff) {
  if (console.json()) {
    JsonStream array(console);
    for (const EntityDiff& entity : diff.entities) {
      array.add(entityDiffJson(entity));
    }
    array.finish();
    return;
  }
  for (const EntityDiff& entity : diff.entities) {
    printEntityDiff(console, entity);
  }
  console.say(diff.entities.empty() ? "no difference" : summaryOfDiff(diff), Style::bold);
}

void printPlan(Console& console, const Diff& diff) {
  JsonStream array(console);
  for (const Request& request : diff.plan) {
    array.add(JsonValue::spliced(request.toJson()));
  }
  array.finish();
}

void printRemarks(Console& console, const std::vector<std::string>& warnings,
                  const std::vector<Name>& leftAlone) {
  for (const std::string& warning : warnings) {
    console.warn(warning);
  }
  if (!leftAlone.empty()) {
    console.note(
        fmt::format("left alone, since the source lacks {0}: table {1}{2}; --prune drops {0}",
                    leftAlone.size() > 1 ? "them" : "it", leftAlone.front().toString(),
                    leftAlone.size() > 1 ? fmt::format(" and {} more", leftAlone.size() - 1) : ""));
  }
}

}  // namespace idemcat::app
