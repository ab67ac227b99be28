#include "base/fail.hpp"
#include "catalog/names.hpp"
#include "catalog/rules/content.hpp"
#include "catalog/rules/create.hpp"
#include "catalog/write/placement.hpp"
#include "warehouse/location.hpp"

namespace idemcat::catalog {

Effect perform(const Context& context, const Register& request) {
  Effect effect = makeEntity(context, request.isView ? Kind::view : Kind::table, request.parents);
  Node& node = *effect.target;
  if (!warehouseOf(context.workspace, node)) {
    throw makeError(
        ErrorCode::invalid,
        "{} would have nowhere to keep its next metadata file; first give its catalog a warehouse",
        label(node.ref()))
        .advise("run {}", Means::command(fmt::format("idemcat alter {} --set warehouse=DIR",
                                                     Name({context.path[1]}).toString())));
  }
  warehouse::requireUsable(request.metadataFile, "the metadata file");
  if (request.isView) {
    node.adoptView(model::View::adopt(request, context.workspace.properties(node)));
    admitView(context.workspace.view(node), effect.changed.back().differences);
    return effect;
  }
  node.adoptTable(
      model::Table::adopt(request, context.workspace.properties(node), context.newUuid()));
  admitTable(context.workspace.table(node), effect.changed.back().differences);
  return effect;
}

}  // namespace idemcat::catalog
