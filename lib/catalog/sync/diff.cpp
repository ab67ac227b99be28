#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "catalog/rules/rules.hpp"
#include "catalog/sync/refusals.hpp"
#include "idemcat/sync.hpp"
#include "model/properties.hpp"
#include "model/request/definition_digest.hpp"
#include "sql/deployment_keys.hpp"

namespace idemcat {
namespace catalog {
namespace {

using Action = EntityDiff::Action;

/// A sync needs no such preview: it finds out by creating them.
void previewCreates(SyncPlan& plan, Timestamp now) {
  for (SyncPlan::Item& item : plan.items) {
    if (const auto* create = std::get_if<Create>(&item.request.operation)) {
      try {
        item.preview = preview(*create, now);
      } catch (const Error& error) {
        plan.obstacles.push_back(fmt::format("{}: {}", item.title(), error.message()));
      }
    }
  }
}

/// All but the changes of its preview.
EntityDiff headOf(const SyncPlan::Item& item) {
  if (item.wanted == nullptr) {
    return {
        item.request.name(), item.live->kind(), Action::drop, {{disappeared(*item.live), true}}};
  }
  EntityDiff head{item.wanted->name, item.wanted->kind};
  if (item.live == nullptr) {
    head.action = Action::create;
    head.changes.push_back({{.subject = std::string(toString(head.kind)),
                             .name = item.request.name().toString(),
                             .to = ""}});
  } else if (std::holds_alternative<Rename>(item.request.operation)) {
    head.action = Action::rename;
    head.changes.push_back(
        {{.subject = "name", .from = item.request.name().toString(), .to = head.name.toString()},
         true});
  }
  return head;
}

/// A diff is for a pull request, where a credential must not be seen.
PlannedChange withSecretsHidden(PlannedChange change) {
  auto& [subject, name, from, to] = change.difference;
  if (subject == model::kPropertySubject && sql::mayHoldSecret(name)) {
    for (std::optional<std::string>* value : {&from, &to}) {
      if (*value) {
        *value = "(hidden)";
      }
    }
  }
  return change;
}

Request guarded(SyncPlan::Item& item) {
  Request request = std::move(item.request);
  if (item.live != nullptr) {
    request.ifKind = item.live->kind();
    request.ifDefinition = model::definitionDigest(item.live->entity(false), request.operation);
  }
  return request;
}

Diff diffOf(SyncPlan plan) {
  Diff diff{.needs = optionsNeededBy(plan),
            .leftAlone = std::move(plan.leftAlone),
            .warnings = std::move(plan.warnings)};
  // The rename and the alter of one entity share an entry.
  std::unordered_map<const WantedEntity*, std::size_t> entries;
  for (SyncPlan::Item& item : plan.items) {
    std::size_t entry = diff.entities.size();
    if (item.wanted != nullptr) {
      entry = entries.try_emplace(item.wanted, entry).first->second;
    }
    if (entry == diff.entities.size()) {
      diff.entities.push_back(headOf(item));
    }
    std::ranges::transform(item.preview.changes, std::back_inserter(diff.entities[entry].changes),
                           withSecretsHidden);
    for (const std::string& warning : item.preview.warnings) {
      diff.warnings.push_back(fmt::format("{}: {}", item.title(), warning));
    }
    diff.plan.push_back(guarded(item));
  }
  return diff;
}

}  // namespace
}  // namespace catalog

std::string_view toString(EntityDiff::Action action) {
  switch (action) {
    case EntityDiff::Action::create:
      return "create";
    case EntityDiff::Action::alter:
      return "alter";
    case EntityDiff::Action::rename:
      return "rename";
    case EntityDiff::Action::drop:
      return "drop";
  }
  return "unknown";
}

Diff Catalog::diff(const Source& source, const SyncOptions& how) const {
  const std::string& metalake = engine_->options().metalake;
  const auto wanted = catalog::WantedState::of(source, metalake);
  Diff diff;
  engine_->transact(
      store::Mode::read, engine_->deadline(), catalog::OnDoubt::giveUp, [&](store::Txn& txn) {
        catalog::Workspace workspace(*engine_, txn, {.paths = {{metalake}}});
        auto plan = catalog::SyncPlan::between(workspace, metalake, wanted, how.prune);
        catalog::previewCreates(plan, workspace.now());
        catalog::requireAllowed(plan, {.allowDrop = true, .allowIncompatible = true});
        diff = catalog::diffOf(std::move(plan));
      });
  return diff;
}

}  // namespace idemcat
