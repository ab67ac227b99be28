#include "faults/random_writes.hpp"

#include <array>

#include <fmt/core.h>

#include "model/json/json.hpp"

namespace idemcat::test {
namespace {

constexpr std::array kColumnTypes{"int", "string", "decimal(9,2)", "list<struct<p: int, q: int>>",
                                  "struct<p: float, q: map<string, int>>"};

void collectPaths(const std::vector<Field>& fields, const ColumnPath& parent,
                  std::vector<std::string>& paths) {
  for (const Field& field : fields) {
    ColumnPath path = parent;
    path.parts.push_back(field.name);
    paths.push_back(path.toString());
    collectPaths(field.type.fields, path, paths);
  }
}

}  // namespace

RandomWrites::Write RandomWrites::next() {
  Write write;
  for (std::size_t count = dice_.oneIn(3) ? 2 + dice_.below(2) : 1; count > 0; --count) {
    write.steps.push_back({nextRequest(write)});
  }
  return write;
}

Request RandomWrites::nextRequest(Write& write) {
  std::vector<Entity> entities;
  catalog_.list(Name({"c"}), {.recursive = true}, [&](const Entity& entity) {
    entities.insert(entities.end(), entity.table ? 3 : 1, entity);
    return true;
  });
  if (entities.empty() || dice_.oneIn(entities.size())) {
    return nextCreate();
  }
  const Entity entity = dice_.pick(entities);
  const Name someTable = Name::parse(nextSchemaName() + dice_.pick(std::array{".t", ".u"}));
  switch (dice_.below(entity.table ? 16 : 4)) {
    case 0:
      return {Rename{entity.name, entity.table ? someTable : Name::parse(nextSchemaName())}};
    case 1:
      return {Drop{.name = entity.name, .cascade = true}};
    case 2:
      return nextUndrop(someTable);
    case 3:
      return {Alter{entity.name,
                    {dice_.oneIn(3) ? Change(UnsetProperty{nextColumnName()})
                                    : SetProperty{nextColumnName(), nextColumnName()}}}};
    case 4:
    case 5:
    case 6:
      return nextCommit(entity, write);
    default:
      return {Alter{entity.name, nextChanges(entity), dice_.oneIn(2)}};
  }
}

Request RandomWrites::nextCreate() {
  Create create{.name = Name::parse(nextSchemaName() + dice_.pick(std::array{".t", ".u"})),
                .parents = true};
  create.layout.schema.columns = parseColumns(fmt::format(
      "a int not null, b int, c {}, d {}", dice_.pick(kColumnTypes), dice_.pick(kColumnTypes)));
  if (dice_.oneIn(3)) {
    create.properties = {{"schema.name-mapping.default", R"([{"field-id":1,"names":["a"]}])"},
                         {"write.metadata.metrics.column.b", "full"}};
  }
  return {create};
}

Request RandomWrites::nextUndrop(const Name& table) {
  const bool ofTable = dice_.oneIn(2);
  Undrop undrop{ofTable ? table : table.parent()};
  if (dice_.oneIn(2)) {
    undrop.newName =
        Name::parse(nextSchemaName() + (ofTable ? dice_.pick(std::array{".t", ".u"}) : ""));
  }
  return {undrop};
}

Request RandomWrites::nextCommit(const Entity& table, Write& write) {
  using model::Json;
  const auto refAt = [](const std::string& name, std::int64_t snapshot) {
    return Json{{"action", "set-snapshot-ref"},
                {"ref-name", name},
                {"type", name == "main" ? "branch" : "tag"},
                {"snapshot-id", snapshot}};
  };
  const std::optional<std::int64_t> current = table.table->currentSnapshotId;
  Json updates = Json::array();
  if (!current || dice_.oneIn(2)) {
    const std::int64_t id = ++lastSnapshot_;
    const Json snapshot = {{"snapshot-id", id},
                           {"sequence-number", id},
                           {"timestamp-ms", toEpochMs(catalog_.now())},
                           {"summary", {{"operation", "append"}}},
                           {"manifest-list", "list.avro"}};
    updates = {{{"action", "add-snapshot"}, {"snapshot", snapshot}}, refAt("main", id)};
  } else if (dice_.oneIn(2)) {
    updates.push_back(refAt(nextColumnName(), *current));
  } else if (dice_.oneIn(2)) {
    updates.push_back({{"action", "set-partition-statistics"},
                       {"partition-statistics",
                        {{"snapshot-id", *current},
                         {"statistics-path", nextColumnName()},
                         {"file-size-in-bytes", 1}}}});
  } else {
    write.mayBeFinal = true;
    updates.push_back({{"action", "remove-snapshots"}, {"snapshot-ids", {*current - 1}}});
  }
  return {Commit{.name = table.name, .updates = updates.dump()}};
}

std::vector<Change> RandomWrites::nextChanges(const Entity& table) {
  std::vector<std::string> paths;
  collectPaths(table.table->schema.columns, {}, paths);
  std::vector<Change> changes;
  do {
    const std::string column = dice_.pick(paths);
    const std::string added = fmt::format("{} {}", nextColumnName(), dice_.pick(kColumnTypes));
    const auto choices = std::to_array<std::pair<const char*, std::string>>({
        {"add_column", added},
        {"add_column", column + "." + added},
        {"drop_column", column},
        {"drop_column", column},
        {"rename_column", column + "=" + nextColumnName()},
        {"set_type", column + "=" + dice_.pick(std::array{"long", "double", "decimal(12,2)"})},
        {"set_required", column},
        {"set_optional", column},
        {"column_comment", column + "=" + nextColumnName()},
        {"primary_key", dice_.oneIn(2) ? column : ""},
        {"partition_by", dice_.oneIn(2) ? fmt::format("bucket(4, {})", column) : ""},
        {"sort_by", dice_.oneIn(2) ? column : ""},
    });
    if (dice_.oneIn(6)) {
      changes.emplace_back(MoveColumn{
          ColumnPath::parse(column),
          dice_.oneIn(2) ? std::optional(ColumnPath::parse(dice_.pick(paths))) : std::nullopt});
    } else {
      const auto [option, value] = dice_.pick(choices);
      changes.push_back(parseChange(option, value).front());
    }
  } while (dice_.oneIn(3));
  return changes;
}

std::string RandomWrites::nextSchemaName() {
  return dice_.pick(std::array{"c.r", "c.s", "c.s.n"});
}

std::string RandomWrites::nextColumnName() {
  return dice_.pick(std::array{"b", "c", "e", "f", "g", "h"});
}

}  // namespace idemcat::test
