#include <algorithm>
#include <iterator>

#include "base/fail.hpp"
#include "catalog/names.hpp"
#include "catalog/rules/content.hpp"
#include "catalog/rules/create.hpp"
#include "model/json/json.hpp"
#include "model/table/table_metadata.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {
namespace {

/// The table that a commit makes, or else the table or view that it names.
Effect createOrFindTarget(const Context& context, const Commit& commit) {
  const Node* holder = context.workspace.find(context.path);
  if ((holder == nullptr || holder->kind() != Kind::table) &&
      context.request.ifKind != Kind::view && model::Table::creates(commit)) {
    if (holder != nullptr) {
      failOnTakenName(*holder, "choose another name");
    }
    Effect effect = makeEntity(context, Kind::table, false);
    effect.target->setTable(model::Table::blank(context.newUuid()), Node::Origin::committed);
    return effect;
  }
  Node& existing = context.requireTarget();
  if (existing.kind() != Kind::table && existing.kind() != Kind::view) {
    fail(ErrorCode::notFound, "{} is a {}, not a table", displayName(context.path),
         existing.row.kind);
  }
  return {.target = &existing, .changed = {{&existing}}};
}

}  // namespace

Effect perform(const Context& context, const Commit& commit) {
  Workspace& workspace = context.workspace;
  const bool existed = workspace.find(context.path) != nullptr;
  Effect effect = createOrFindTarget(context, commit);
  Node& node = *effect.target;
  std::vector<Difference>& differences = effect.changed.back().differences;
  const auto commitTo = [&](auto& tableOrView) {
    const std::string oldLocation = existed ? tableOrView.contents().location : "";
    std::ranges::move(tableOrView.commit(commit, workspace.properties(node), workspace.now()),
                      std::back_inserter(differences));
    if (const std::string& location = tableOrView.contents().location; location != oldLocation) {
      warehouse::requireUsable(location, fmt::format("the {}'s location", node.row.kind));
    }
  };
  withLabelOf(node, [&] {
    node.kind() == Kind::view ? commitTo(workspace.view(node)) : commitTo(workspace.table(node));
  });
  finishEdit(workspace, node, differences, !model::parseJson(commit.updates).empty());
  return effect;
}

}  // namespace idemcat::catalog
