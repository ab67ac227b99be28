#include "base/text.hpp"
#include "cli/options.hpp"
#include "model/request/change.hpp"
#include "model/schema/types.hpp"
#include "model/syntax/tokenizer.hpp"
#include "output/entity_output.hpp"
#include "output/text_table.hpp"

namespace idemcat::app {
namespace {

void printFacts(Console& console, const Entity& entity) {
  TextTable facts(console, {}, "  ");
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) {
      facts.add({label, value});
    }
  };
  add("id", std::to_string(toInt(entity.id)));
  add("version", std::to_string(toInt(entity.version)));
  add("dropped", entity.droppedAt ? formatTimestamp(*entity.droppedAt) : "");
  add("comment", commentOf(entity));
  if (const std::optional<TableInfo>& table = entity.table) {
    add("uuid", table->uuid.toString());
    add("format version", table->formatVersion != 2 ? std::to_string(table->formatVersion) : "");
    add("primary key", model::formatColumnPaths(table->schema.primaryKey));
    add("partitioned by", formatPartitioning(table->partitioning));
    add("sorted by", formatSortOrder(table->sortOrder));
    add("location", table->location);
    add("metadata file", table->metadataLocation);
    add("current snapshot", table->currentSnapshotId ? std::to_string(*table->currentSnapshotId)
                            : table->metadataLocation.empty() ? ""
                                                              : "none");
  }
  if (const std::optional<ViewInfo>& view = entity.view) {
    add("uuid", view->uuid.toString());
    add("view version", std::to_string(view->currentVersionId));
    add("default catalog", view->defaultCatalog);
    add("default namespace", model::formatPath(view->defaultNamespace, model::NameSyntax::entity));
    add("location", view->location);
    add("metadata file", view->metadataLocation);
  }
  facts.finish();
}

/// A struct's fields get rows of their own, under the paths that `alter` takes.
void addFields(TextTable& rows, const std::vector<Field>& fields, const ColumnPath& parent) {
  for (const Field& field : fields) {
    ColumnPath path = parent;
    path.parts.push_back(field.name);
    const bool isStruct = field.type.kind == TypeKind::structure;
    rows.add({std::to_string(field.id), path.toString(),
              isStruct ? "struct"
                       : model::formatDeclaration({.type = field.type,
                                                   .initialDefault = field.initialDefault,
                                                   .writeDefault = field.writeDefault}),
              field.required ? "yes" : "", field.comment});
    if (isStruct) {
      addFields(rows, field.type.fields, path);
    }
  }
}

void printColumns(Console& console, const std::vector<Field>& fields) {
  console.line();
  TextTable columns(console, {"ID", "COLUMN", "TYPE", "REQUIRED", "COMMENT"}, "  ");
  addFields(columns, fields, {});
  columns.finish();
}

/// It keeps its lines and its indentation; any other control character is escaped.
void printQuery(Console& console, const ViewQuery& query) {
  console.line();
  console.say("  query for " + query.dialect, Style::bold);
  for (std::string_view line : split(query.sql, '\n')) {
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    std::string text;
    for (const std::string_view piece : split(line, '\t')) {
      text.append("    ").append(piece);
    }
    console.say(line.empty() ? "" : text);
  }
}

void printEntity(Console& console, const Entity& entity) {
  console.say(titleOf(entity), Style::bold);
  printFacts(console, entity);
  if (entity.table) {
    printColumns(console, entity.table->schema.columns);
  } else if (entity.view) {
    printColumns(console, entity.view->columns);
    for (const ViewQuery& query : entity.view->queries) {
      printQuery(console, query);
    }
  }
  TextTable properties(console, {"PROPERTY", "VALUE"}, "  ");
  for (const auto& [key, value] : entity.properties) {
    if (key != kCommentProperty) {
      if (properties.size() == 0) {
        console.line();
      }
      properties.add({key, value});
    }
  }
  properties.finish();
}

Entity entityAskedFor(const Arguments& arguments, const Catalog& catalog) {
  arguments.excludes("at", {"at-version"});
  const Name name = nameFrom(arguments);
  const ShowOptions which{.dropped = arguments.has("dropped"), .id = idFrom(arguments, "id")};
  const auto id = [&] { return which.dropped ? catalog.show(name, which).id : which.id; };
  if (const auto version = arguments.get("at-version", parsePositive)) {
    return catalog.showVersion(name, Version{*version}, id());
  }
  const std::optional<Timestamp> time = timeFrom(arguments, "at", catalog);
  return time ? catalog.showAt(name, *time, id()) : catalog.show(name, which);
}

void runShow(const Arguments& arguments, Console& console) {
  const Entity entity = entityAskedFor(arguments, openCatalog(arguments, console));
  warnOfDamage(console, entity);
  if (console.json()) {
    console.line(entityJson(entity).text());
  } else {
    printEntity(console, entity);
  }
}

}  // namespace

Command showCommand() {
  return {.summary = "Show one entity",
          .operands = {kEntityOperand},
          .options = {{.name = "at",
                       .value = "TIME",
                       .help = "Show it as it was at a time or date, or an age such as 2h ago",
                       .isTime = true},
                      {"at-version", "N", "Show it as it was at version N"},
                      {"dropped", "", "Show the entity that was last dropped under this name"},
                      {"id", "ID", "Show the one with this id, live or dropped"}},
          .examples = {"idemcat show shop.sales.orders",
                       "idemcat show shop.sales.orders --at-version 1"},
          .run = runShow};
}

}  // namespace idemcat::app
