#include "catalog/sync/refusals.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::catalog {
namespace {

std::vector<std::string> columnsDroppedBy(const Request& request) {
  std::vector<std::string> columns;
  if (const auto* alter = std::get_if<Alter>(&request.operation)) {
    for (const Change& change : alter->changes) {
      if (const auto* drop = std::get_if<DropColumn>(&change)) {
        columns.push_back(drop->column.toString());
      }
    }
  }
  return columns;
}

std::string listOfReasons(std::span<const std::string> reasons) {
  constexpr std::size_t kReasonsNamed = 1000;
  return firstFewOf(reasons, kReasonsNamed, "; ");
}

}  // namespace

SyncOptions optionsNeededBy(const SyncPlan& plan) {
  SyncOptions needs;
  for (const SyncPlan::Item& item : plan.items) {
    needs.prune = needs.prune || item.wanted == nullptr;
    needs.allowDrop = needs.allowDrop || !columnsDroppedBy(item.request).empty();
    needs.allowIncompatible = needs.allowIncompatible || !item.preview.incompatibilities.empty();
  }
  return needs;
}

void requireAllowed(const SyncPlan& plan, const SyncOptions& how) {
  std::vector<std::string> reasons = plan.obstacles;
  for (const SyncPlan::Item& item : plan.items) {
    if (const auto columns = columnsDroppedBy(item.request); !how.allowDrop && !columns.empty()) {
      reasons.push_back(
          fmt::format("{} would lose the column{} {}{}", item.title(),
                      columns.size() > 1 ? "s" : "", fmt::join(columns, ", "),
                      item.hints.empty() ? "" : " (" + listOfReasons(item.hints) + ")"));
    }
    for (const std::string& reason : item.preview.incompatibilities) {
      if (!how.allowIncompatible) {
        reasons.push_back(fmt::format("{}: {}", item.title(), reason));
      }
    }
  }
  if (reasons.empty()) {
    return;
  }
  Error refusal = makeError(ErrorCode::invalid, "cannot make the catalog match the source: {}",
                            listOfReasons(reasons));
  const SyncOptions needs = optionsNeededBy(plan);
  if (needs.allowDrop && !how.allowDrop) {
    refusal.addAdvice({"add {} to drop columns", {Means::option("allow-drop")}});
  }
  if (needs.allowIncompatible && !how.allowIncompatible) {
    refusal.addAdvice({"add {} to make changes that existing rows may not fit",
                       {Means::option("allow-incompatible")}});
  }
  throw Error(std::move(refusal));
}

}  // namespace idemcat::catalog
