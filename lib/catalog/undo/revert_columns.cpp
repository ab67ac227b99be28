#include "catalog/undo/revert_columns.hpp"

#include <algorithm>
#include <iterator>
#include <list>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "model/syntax/tokenizer.hpp"

namespace idemcat::catalog {
namespace {

using FieldIds = std::vector<FieldId>;

Json columnIn(const Json& state, const std::string& id) {
  return withoutPosition(memberOf(state.at(member::kColumns), id));
}

void revertColumn(const EntityChange& change, const std::string& id, Json& columns) {
  const Json before = columnIn(change.before, id);
  const Json after = columnIn(change.after, id);
  const Json now = columnIn(change.now, id);
  if (before == after) {
    return;
  }
  if (before.is_null() || after.is_null() || now.is_null()) {
    if (now != after) {
      failOnLaterColumnChange(change, std::stoi(id));
    }
    columns[id] = before;
    return;
  }
  for (const std::string& attribute : differingKeys(before, after)) {
    if (memberOf(now, attribute) != memberOf(after, attribute)) {
      change.failOnChangeTo(
          "column " + model::formatName(now.at("name").get<std::string>()),
          [&](const Json& replaced) {
            return memberOf(memberOf(replaced, member::kColumns), id).contains(attribute);
          });
    }
    columns[id].merge_patch({{attribute, nullptr}});
    columns[id].merge_patch({{attribute, memberOf(before, attribute)}});
  }
}

/// A column that the write dropped may have been restored, changed and dropped again since. Rows
/// may depend on that change, as on a wider type.
void requireDroppedUnchanged(const EntityChange& change) {
  std::map<std::string, Json> lastSeen;
  change.visitLater([&](const Json& replaced) {
    for (const auto& column : memberOf(replaced, member::kColumns).items()) {
      lastSeen[column.key()] = withoutPosition(column.value());
    }
  });
  for (const auto& [id, column] : lastSeen) {
    if (const Json before = columnIn(change.before, id);
        !before.is_null() && columnIn(change.after, id).is_null() && column != before) {
      failOnLaterColumnChange(change, std::stoi(id));
    }
  }
}

FieldIds keptIn(const FieldIds& ids, const FieldIds& others) {
  const std::unordered_set<FieldId> set(others.begin(), others.end());
  FieldIds kept;
  std::ranges::copy_if(ids, std::back_inserter(kept), [&](FieldId id) { return set.contains(id); });
  return kept;
}

/// Takes back the moves among the fields of one struct. Those added since keep their positions.
FieldIds revertMoves(const EntityChange& change, const FieldIds& before, const FieldIds& after,
                     FieldIds now) {
  const FieldIds wanted = keptIn(keptIn(before, after), now);
  const FieldIds moved = keptIn(after, wanted);
  if (wanted == moved) {
    return now;
  }
  if (keptIn(now, wanted) != moved) {
    change.failOnChangeTo("the order of the columns", [](const Json& replaced) {
      const Json& columns = memberOf(replaced, member::kColumns);
      // An addition or a drop gives one column another neighbour, and a move more than one.
      return std::count_if(columns.begin(), columns.end(), [](const Json& column) {
               return column.contains(kAfterKey) && !column.contains("name");
             }) > 1;
    });
  }
  std::size_t next = 0;
  for (FieldId& id : now) {
    if (next < moved.size() && id == moved[next]) {
      id = wanted[next++];
    }
  }
  return now;
}

/// Takes out of `ids` what `columns` lacks, and puts each field that comes back after the nearest
/// of those that it followed.
FieldIds withMembersOf(const Json& columns, const FieldIds& ids, const FieldIds& before) {
  const auto isWanted = [&](FieldId id) { return columns.contains(std::to_string(id)); };
  std::list<FieldId> list;
  std::unordered_map<FieldId, std::list<FieldId>::iterator> positions;
  for (const FieldId id : ids) {
    if (isWanted(id)) {
      positions[id] = list.insert(list.end(), id);
    }
  }
  auto next = list.begin();
  for (const FieldId id : before) {
    if (isWanted(id)) {
      next = std::next(positions.contains(id) ? positions[id] : list.insert(next, id));
    }
  }
  return {list.begin(), list.end()};
}

void requireDistinctNames(const EntityChange& change, const Json& columns, const FieldIds& ids) {
  std::unordered_map<std::string, FieldId> holders;
  for (const FieldId id : ids) {
    const Json& name = columns.at(std::to_string(id)).at("name");
    if (const auto [first, isNew] = holders.emplace(name, id); !isNew) {
      const bool hasItToday = memberOf(columnIn(change.now, std::to_string(id)), "name") == name;
      failOnLaterColumnChange(change, hasItToday ? id : first->second);
    }
  }
}

/// A field that was added to a struct which goes, or that comes back to one which has gone.
void requireAllHeld(const EntityChange& change, const Json& columns) {
  const Json held = flattenColumns({{"type", "struct"}, {"fields", nestColumns(columns)}});
  for (const auto& [id, column] : columns.get_ref<const Json::object_t&>()) {
    if (held.contains(id)) {
      continue;
    }
    if (!columnIn(change.now, id).is_null()) {
      failOnLaterColumnChange(change, std::stoi(id));
    }
    change.failOnChangeTo(
        "the struct that held column " + model::formatName(column.at("name").get<std::string>()),
        changes(member::kColumns));
  }
}

}  // namespace

Json revertColumns(const EntityChange& change) {
  const Json& before = change.before.at(member::kColumns);
  const Json& after = change.after.at(member::kColumns);
  Json columns = change.now.at(member::kColumns);
  if (before == after) {
    return columns;
  }
  ColumnOrder order = orderOf(columns);
  for (const std::string& id : differingKeys(before, after)) {
    revertColumn(change, id, columns);
  }
  requireDroppedUnchanged(change);
  std::erase_if(columns.get_ref<Json::object_t&>(),
                [](const auto& column) { return column.second.is_null(); });

  ColumnOrder orderBefore = orderOf(before);
  ColumnOrder orderAfter = orderOf(after);
  for (const auto& [holder, ids] : orderBefore) {
    order.try_emplace(holder);
  }
  for (auto& [holder, ids] : order) {
    const bool hadFields = !ids.empty();
    ids = withMembersOf(columns, revertMoves(change, orderBefore[holder], orderAfter[holder], ids),
                        orderBefore[holder]);
    if (hadFields && ids.empty() && !orderBefore[holder].empty()) {
      failOnLaterColumnChange(change, orderBefore[holder].front());
    }
    requireDistinctNames(change, columns, ids);
  }
  putInOrder(columns, order);
  requireAllHeld(change, columns);
  return columns;
}

void failOnLaterColumnChange(const EntityChange& change, FieldId id) {
  const std::string key = std::to_string(id);
  std::string what = "a column";
  for (const Json* state : {&change.before, &change.after, &change.now}) {
    if (const Json column = columnIn(*state, key); !column.is_null()) {
      what = "column " + model::formatName(column.at("name").get<std::string>());
    }
  }
  change.failOnChangeTo(what, [&](const Json& replaced) {
    const Json& columns = memberOf(replaced, member::kColumns);
    return columns.contains(key) && withoutPosition(columns[key]) != Json::object();
  });
}

}  // namespace idemcat::catalog
