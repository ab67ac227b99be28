#include "idemcat/sync.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "catalog/rules/create.hpp"
#include "catalog/sync/refusals.hpp"
#include "catalog/sync/source_requests.hpp"
#include "catalog/write/write.hpp"

namespace idemcat {
namespace catalog {
namespace {

/// What a key stands for. Like any canonical JSON, it may never change.
std::string describeSync(const Source& source, const SyncOptions& how) {
  return fmt::format(R"({{"op":"sync","digest":"{}"{}{}{}}})", digestOf(source).toString(),
                     how.prune ? R"(,"prune":true)" : "",
                     how.allowDrop ? R"(,"allow_drop":true)" : "",
                     how.allowIncompatible ? R"(,"allow_incompatible":true)" : "");
}

bool makesMetalake(const SyncPlan::Item& item) {
  return item.live == nullptr && item.wanted->kind == Kind::metalake;
}

std::vector<Step> stepsOf(std::vector<SyncPlan::Item> items) {
  std::vector<Step> steps;
  steps.reserve(items.size());
  for (SyncPlan::Item& item : items) {
    steps.push_back({.request = std::move(item.request),
                     .origin = item.wanted != nullptr ? item.wanted->origin : ""});
  }
  return steps;
}

}  // namespace
}  // namespace catalog

SyncResult Catalog::sync(const Source& source, const SyncOptions& how,
                         const WriteOptions& options) {
  const std::string& metalake = engine_->options().metalake;
  const auto wanted = catalog::WantedState::of(source, metalake);
  SyncResult result;
  const auto derive = [&](catalog::Workspace& workspace) {
    auto plan = catalog::SyncPlan::between(workspace, metalake, wanted, how.prune);
    catalog::requireAllowed(plan, how);
    if (std::ranges::any_of(plan.items, catalog::makesMetalake)) {
      plan.warnings.push_back(catalog::warnOfNewMetalake(workspace.txn(), metalake));
    }
    result = {.leftAlone = std::move(plan.leftAlone), .warnings = std::move(plan.warnings)};
    return catalog::Derivation::Result{catalog::stepsOf(std::move(plan.items))};
  };
  catalog::WriteReport report = catalog::writeDerived(
      *engine_, {options.key ? catalog::describeSync(source, how) : "", derive}, options);
  result.replayed = report.replayed;
  result.results = std::move(report.results);
  return result;
}

}  // namespace idemcat
