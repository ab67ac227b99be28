#include "sql/grammar/rename_markers.hpp"

#include <algorithm>

#include "sql/grammar/names.hpp"

namespace idemcat::sql {
namespace {

/// Where a line declares several things, the marker is about the last of the outermost; but inside
/// the list of columns, a column comes before the table.
const Declaration* declarationAt(const MarkerComment& marker, const Context& context) {
  const std::vector<Declaration>& all = context.declarations;
  const auto first = std::ranges::lower_bound(all, marker.lineStart, {}, &Declaration::offset);
  const bool isAmongColumns =
      context.columnsStart < marker.offset && marker.offset < context.columnsEnd;
  const auto firstIndex = static_cast<std::size_t>(first - all.begin());
  const Declaration* chosen = nullptr;
  for (auto each = first; each != all.end() && each->offset < marker.offset; ++each) {
    const bool isOutermost = each->parent == Declaration::kNone || each->parent < firstIndex;
    if (isOutermost && (chosen == nullptr || !chosen->path.empty() || isAmongColumns)) {
      chosen = &*each;
    }
  }
  return chosen;
}

ColumnPath pathOf(const Declaration& declaration, const Context& context) {
  ColumnPath path = declaration.parent == Declaration::kNone
                        ? ColumnPath()
                        : pathOf(context.declarations[declaration.parent], context);
  path.parts.insert(path.parts.end(), declaration.path.begin(), declaration.path.end());
  return path;
}

}  // namespace

std::optional<RenameMarker> renameFor(const MarkerComment& marker, const Context& context) {
  const Declaration* declaration = declarationAt(marker, context);
  if (declaration == nullptr) {
    return std::nullopt;
  }
  // Prose may follow the name, so no token after it is looked at but the next.
  std::string_view text = marker.oldName;
  while (text.ends_with('.') || text.ends_with(' ')) {
    text.remove_suffix(1);
  }
  Lexer lexer(text, context.tokens.rules().dialect, context.tokens.lexer().variables());
  Cursor tokens(lexer);
  if (!tokens.peek().isName()) {
    return std::nullopt;
  }
  RenameMarker rename{.table = context.table, .column = pathOf(*declaration, context)};
  if (declaration->path.empty()) {
    rename.oldTable = renamedTable(context.table, readNameParts(tokens));
  } else {
    rename.oldColumn = tokens.path().back();
    rename.isQuoted = tokens.previous().isQuotedName();
  }
  return rename;
}

}  // namespace idemcat::sql
