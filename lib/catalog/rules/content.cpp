#include "catalog/rules/content.hpp"

#include <algorithm>
#include <iterator>

#include "catalog/write/placement.hpp"
#include "model/properties.hpp"
#include "model/table/difference.hpp"
#include "model/view/view_properties.hpp"
#include "model/view/view_version.hpp"
#include "warehouse/location.hpp"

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
  if (differences.empty() && warehouseOf(workspace, node)) {
    differences.push_back({.subject = "metadata file", .to = ""});
  }
}

}  // namespace idemcat::catalog
