#include "catalog/sync/preview.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "catalog/read/row_to_entity.hpp"
#include "catalog/rules/content.hpp"
#include "model/properties.hpp"
#include "model/table/difference.hpp"

namespace idemcat::catalog {
namespace {

/// Leaves out the steps on the way: where a new column stood before it was moved, and that a list
/// was cleared before it was set.
class NetChanges {
 public:
  void add(const Change& change, std::vector<Difference> differences, bool isIncompatible) {
    const bool isList = std::holds_alternative<SetPrimaryKey>(change) ||
                        std::holds_alternative<SetPartitioning>(change) ||
                        std::holds_alternative<SetSortOrder>(change);
    bool isBreaking = isIncompatible || std::holds_alternative<DropColumn>(change) ||
                      std::holds_alternative<RenameColumn>(change);
    for (Difference& difference : differences) {
      if (std::holds_alternative<AddColumn>(change)) {
        added_.insert(difference.name);
      } else if (std::holds_alternative<MoveColumn>(change) && added_.contains(difference.name)) {
        continue;
      } else if (isList && !difference.from) {
        difference.from = takeCleared(difference.subject);
      }
      // What follows the first difference is the properties that follow the column.
      if (difference.from != difference.to) {
        changes_.push_back({std::move(difference), std::exchange(isBreaking, false)});
      }
    }
  }

  std::vector<PlannedChange> finish() && { return std::move(changes_); }

 private:
  std::optional<std::string> takeCleared(const std::string& subject) {
    const auto cleared = std::ranges::find_if(
        changes_, [&](const PlannedChange& each) { return each.difference.subject == subject; });
    if (cleared == changes_.end()) {
      return std::nullopt;
    }
    std::optional<std::string> value = std::move(cleared->difference.from);
    changes_.erase(cleared);
    return value;
  }

  std::vector<PlannedChange> changes_;
  std::set<std::string> added_;
};

Preview harmless(std::vector<Difference> differences) {
  Preview result;
  for (Difference& difference : differences) {
    result.changes.push_back({std::move(difference)});
  }
  return result;
}

/// Throws if the gate refuses the table.
std::vector<std::string> warningsOfGate(model::Table& table, Properties& properties,
                                        Timestamp now) {
  table.seal(properties, now, "", "");
  return table.takeWarnings();
}

}  // namespace

Preview preview(const Create& create, Timestamp now) {
  std::vector<Difference> differences;
  Properties asked = create.properties;
  std::optional<model::Table> table;
  if (create.kind == Kind::table) {
    table = model::Table::create(create.layout, asked, {}, {.unusual = create.allowUnusual});
    admitTable(*table, differences);
  }
  Properties properties;
  for (const auto& [key, value] : asked) {
    model::keep(differences, setProperty(create.kind, properties, {key, value}));
  }
  Preview result = harmless(std::move(differences));
  if (table) {
    result.warnings = warningsOfGate(*table, properties, now);
  }
  return result;
}

Preview preview(const Alter& alter, Workspace& workspace, Node& target) {
  Properties properties = workspace.properties(target);
  if (target.kind() != Kind::table) {
    std::vector<Difference> differences;
    for (const Change& change : alter.changes) {
      const auto* set = std::get_if<SetProperty>(&change);
      model::keep(differences, set != nullptr ? setProperty(target.kind(), properties, *set)
                                              : model::unsetProperty(
                                                    properties, std::get<UnsetProperty>(change)));
    }
    return harmless(std::move(differences));
  }

  workspace.complete(target);
  model::Table table = model::Table::load(storedIn(target.row));
  Preview result;
  NetChanges net;
  for (const Change& change : alter.changes) {
    std::vector<Difference> differences =
        table.alter(change, properties, {.incompatible = true, .unusual = alter.allowUnusual});
    std::vector<std::string> reasons = table.takeIncompatibilities();
    net.add(change, std::move(differences), !reasons.empty());
    std::ranges::move(reasons, std::back_inserter(result.incompatibilities));
  }
  result.changes = std::move(net).finish();
  result.warnings = warningsOfGate(table, properties, workspace.now());
  return result;
}

}  // namespace idemcat::catalog
