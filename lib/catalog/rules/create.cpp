#include "catalog/rules/create.hpp"

#include <utility>

#include "base/fail.hpp"
#include "catalog/kinds.hpp"
#include "catalog/names.hpp"
#include "catalog/read/not_found.hpp"
#include "catalog/rules/borrowed_layout.hpp"
#include "catalog/rules/content.hpp"
#include "model/table/difference.hpp"
#include "model/view/view_version.hpp"

namespace idemcat::catalog {
namespace {

void requireShape(Kind kind, const store::Path& path) {
  if (kind == Kind::metalake ||
      (path.size() > 1 && mayContain(containerAt(path.size() - 1), kind))) {
    return;
  }
  fail(ErrorCode::invalid, "{} cannot name a {}; write it as {}",
       path.size() > 1 ? displayName(path) : ".", toString(kind), patternOfName(kind));
}

/// The parent of the new entity. The ancestors that it makes go into `effect`.
Node& provideParent(const Context& context, bool parents, Effect& effect) {
  const store::Path path(context.path.begin(), context.path.end() - 1);
  if (!parents) {
    return context.workspace.require(path);
  }
  const Workspace::LivePrefix found = context.workspace.livePrefix(path);
  Node* at = &found.node;
  for (std::size_t depth = found.depth + 1; depth <= path.size(); ++depth) {
    if (depth > 1) {
      requireRoomFor(containerAt(depth), *at);
    } else {
      effect.warnings.push_back(warnOfNewMetalake(context.workspace.txn(), path.front()));
    }
    requireVisible(path[depth - 1]);
    at = &context.workspace.create(*at, containerAt(depth), path[depth - 1]);
    effect.changed.push_back({at, {appeared(*at)}});
  }
  return *at;
}

/// Takes the reserved keys out of `properties`.
model::Table tableFor(const Context& context, const Create& create, Properties& properties) {
  const auto make = [&](const TableLayout& layout) {
    return model::Table::create(layout, properties, context.newUuid(),
                                {.unusual = create.allowUnusual});
  };
  return create.columnsOf.empty() ? make(create.layout) : make(layoutWithBorrowed(context, create));
}

void refuseCaseTwin(const Context& context) {
  const auto [parent, depth] = context.workspace.livePrefix(context.path);
  if (depth < 1 || depth == context.path.size()) {
    return;
  }
  const std::vector<Node*> twins = context.workspace.caseTwins(parent, context.path[depth]);
  if (!twins.empty()) {
    fail(ErrorCode::invalid,
         "cannot create {}: {} differs only in letter case; write that name in quotes, as it is "
         "spelt",
         displayName(context.path), label(twins.front()->ref()));
  }
}

/// How what exists differs from what `create` describes. Properties that it omits do not count.
std::vector<Difference> mismatches(const Context& context, Node& existing, const Create& create) {
  Workspace& workspace = context.workspace;
  std::vector<Difference> differences;
  Properties asked = create.properties;
  if (create.kind == Kind::table) {
    const model::Table& table = workspace.table(existing);
    const model::Table wanted = tableFor(context, create, asked);
    differences = model::compare(table.info(), wanted.info());
    if (create.properties.contains(model::kFormatVersionProperty)) {
      model::keep(differences,
                  model::describeFormatVersion(table.formatVersion(), wanted.formatVersion()));
    }
  } else if (create.kind == Kind::view) {
    differences =
        model::describeViewChanges(workspace.view(existing).info(),
                                   model::View::create(create.view, {}, workspace.now()).info());
  }
  Properties trial = workspace.properties(existing);
  for (const auto& [key, value] : asked) {
    if (auto difference = setProperty(create.kind, trial, {key, value})) {
      differences.push_back(std::move(*difference));
    }
  }
  return differences;
}

Effect keepExisting(const Context& context, Node& existing, const Create& create) {
  context.checkPreconditions(existing);
  Effect effect{.target = &existing};
  const std::vector<Difference> differences = mismatches(context, existing, create);
  if (!differences.empty()) {
    std::string message = fmt::format(
        "{} exists, but differs from this request ({}{}); change it with `alter`",
        label(existing.ref()), differences.front().describe(),
        differences.size() > 1 ? fmt::format(", and {} more", differences.size() - 1) : "");
    if (create.mustMatch) {
      throw Error(ErrorCode::alreadyExists, std::move(message));
    }
    effect.warnings.push_back(std::move(message));
  }
  return effect;
}

}  // namespace

std::string warnOfNewMetalake(store::Txn& txn, const std::string& name) {
  const auto nearest = nearestChild(txn, store::kRoot, name);
  return fmt::format("there was no metalake {}, so this makes one{}", displayName({name}),
                     nearest ? fmt::format("; did you mean {}?", displayName({*nearest})) : "");
}

Effect makeEntity(const Context& context, Kind kind, bool parents) {
  requireShape(kind, context.path);
  if (const Node* holder = context.workspace.find(context.path)) {
    failOnTakenName(*holder, "choose another name, or drop it first");
  }
  context.checkPreconditionsOfNew();
  Effect effect;
  Node& parent = provideParent(context, parents, effect);
  if (kind != Kind::metalake) {
    requireRoomFor(kind, parent);
  }
  requireVisible(context.path.back());
  Node& node = context.workspace.create(parent, kind, context.path.back());
  effect.target = effect.carrier = &node;
  effect.changed.push_back({&node, {appeared(node)}});
  return effect;
}

Effect perform(const Context& context, const Create& create) {
  Workspace& workspace = context.workspace;
  requireShape(create.kind, context.path);
  if (Node* existing = workspace.find(context.path);
      existing != nullptr && existing->kind() == create.kind) {
    if (!create.ifNotExists) {
      throw makeError(ErrorCode::alreadyExists, "{} already exists; choose another name",
                      label(existing->ref()))
          .adviseInstead("accept it with {}", Means::field("if-not-exists"));
    }
    return keepExisting(context, *existing, create);
  }
  if (const store::Path parent(context.path.begin(), context.path.end() - 1);
      !create.parents && workspace.find(parent) == nullptr) {
    const auto found = static_cast<std::ptrdiff_t>(workspace.livePrefix(parent).depth);
    Error missing = workspace.explainMissing({parent.begin(), parent.begin() + found + 1});
    missing.addContext(fmt::format("cannot create {}", displayName(context.path)));
    throw std::move(missing).advise("add {} to make what is missing", Means::field("parents"));
  }

  if (create.refuseCaseTwin) {
    refuseCaseTwin(context);
  }
  Properties asked = create.properties;
  std::optional<model::Table> table;
  // Before the entity, which must not lend its columns to itself.
  if (create.kind == Kind::table && !create.columnsOf.empty()) {
    table = tableFor(context, create, asked);
  }
  Effect effect = makeEntity(context, create.kind, create.parents);
  Node& node = *effect.target;
  std::vector<Difference>& differences = effect.changed.back().differences;
  if (create.kind == Kind::table) {
    node.setTable(table ? std::move(*table) : tableFor(context, create, asked));
    admitTable(workspace.table(node), differences);
  } else if (create.kind == Kind::view) {
    node.setView(model::View::create(create.view, context.newUuid(), context.firstTried));
    admitView(workspace.view(node), differences);
  }
  for (const auto& [key, value] : asked) {
    if (auto difference = setProperty(create.kind, workspace.properties(node), {key, value})) {
      differences.push_back(std::move(*difference));
    }
  }
  warnOfStorageSettings(node, differences);
  return effect;
}

}  // namespace idemcat::catalog
