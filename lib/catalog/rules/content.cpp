#include "catalog/rules/content.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "catalog/write/placement.hpp"
#include "model/properties.hpp"
#include "model/table/difference.hpp"
#include "model/view/view_properties.hpp"
#include "model/view/view_version.hpp"
#include "warehouse/location.hpp"
#include "warehouse/s3/settings.hpp"

namespace idemcat::catalog {
namespace {

bool needsRewrite(Workspace& workspace, Node& node) {
  return lacksMetadataFile(workspace, node) ||
         (node.kind() == Kind::table && workspace.table(node).tidy());
}

}  // namespace

std::optional<Difference> setProperty(Kind kind, Properties& properties,
                                      const SetProperty& change) {
  if (change.key == kWarehouseProperty && kind == Kind::catalog) {
    return model::setProperty(properties,
                              {change.key, warehouse::Warehouse::normalize(change.value)});
  }
  return kind == Kind::view ? model::setViewProperty(properties, change)
                            : model::setProperty(properties, change);
}

void warnOfStorageSettings(Node& node, const std::vector<Difference>& differences) {
  if (node.kind() != Kind::catalog) {
    return;
  }
  for (const Difference& property : differences) {
    if (const auto objection =
            property.to ? warehouse::s3::objectionTo(property.name, *property.to) : std::nullopt) {
      node.warn(fmt::format("{}: {}", label(node.ref()), *objection));
    }
  }
}

void admitTable(const model::Table& table, std::vector<Difference>& differences) {
  const TableInfo info = table.info();
  if (!info.location.empty()) {
    warehouse::requireUsable(info.location, "the table's location");
  }
  std::ranges::move(model::describeNewTable(info), std::back_inserter(differences));
  if (table.formatVersion() != model::kDefaultFormatVersion) {
    differences.push_back(
        {.subject = model::kFormatVersionSubject, .to = std::to_string(table.formatVersion())});
  }
}

void admitView(const model::View& view, std::vector<Difference>& differences) {
  const ViewInfo info = view.info();
  if (!info.location.empty()) {
    warehouse::requireUsable(info.location, "the view's location");
  }
  std::ranges::move(model::describeViewChanges({}, info), std::back_inserter(differences));
}

void finishEdit(Workspace& workspace, Node& node, std::vector<Difference>& differences,
                bool hasUpdates) {
  const bool changed = hasUpdates || !differences.empty();
  if (!changed && (node.hasNewContent() || !needsRewrite(workspace, node))) {
    return;
  }
  node.markEdited();
  warnOfStorageSettings(node, differences);
  if (differences.empty() && warehouseOf(workspace, node)) {
    differences.push_back({.subject = "metadata file", .to = ""});
  }
}

}  // namespace idemcat::catalog
