#include "catalog/undo/later_change.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/names.hpp"
#include "catalog/past/versions.hpp"
#include "model/schema/name_mapping.hpp"

namespace idemcat::catalog {
namespace {

/// A patch less what only follows from other changes.
Json withoutSideEffects(Json replaced) {
  if (const auto columns = replaced.find(member::kColumns); columns != replaced.end()) {
    for (Json& column : *columns) {
      column = withoutPosition(std::move(column));
    }
  }
  if (const auto properties = replaced.find(member::kProperties); properties != replaced.end()) {
    properties->erase(std::string(model::kNameMappingProperty));
  }
  return replaced;
}

/// Whether `patch` touches a part in which `before` and `after` differ.
bool overlaps(const Json& patch, const Json& before, const Json& after) {
  if (!patch.is_object()) {
    return before != after;
  }
  return std::ranges::any_of(patch.get_ref<const Json::object_t&>(), [&](const auto& part) {
    return overlaps(part.second, memberOf(before, part.first), memberOf(after, part.first));
  });
}

}  // namespace

PatchTest changes(const char* member, std::string key) {
  return [member, item = std::move(key)](const Json& replaced) {
    return item.empty() ? replaced.contains(member) : memberOf(replaced, member).contains(item);
  };
}

bool changesPlace(const Json& replaced) {
  return replaced.contains(member::kCreated) || replaced.contains(member::kName) ||
         replaced.contains(member::kParent) || replaced.contains(member::kDropped);
}

std::optional<LaterWrite> UndoneWrite::newestLater(const Node& node, Version first,
                                                   const PatchTest& test) const {
  std::vector<LaterWrite> standing;
  // An undo may give an entity several versions.
  std::optional<WriteNumber> cancelling;
  JournalReader(&workspace.txn()).visit(node.row, first, [&](const store::JournalRow& row) {
    if (row.version.replaced.empty() || !row.request || !row.request->write) {
      return;
    }
    const store::RequestRow& request = *row.request;
    if (request.write == number) {
      standing.clear();
      return;
    }
    const auto isTakenBack = [&](const LaterWrite& write) {
      return write.number == request.undoes;
    };
    if (request.undoes && std::erase_if(standing, isTakenBack) > 0) {
      cancelling = request.write;
    }
    if (request.write != cancelling && test(parseReplaced(row.version.replaced))) {
      standing.push_back({*request.write, request.time, request.actor, request.undoes});
    }
  });
  return standing.empty() ? std::nullopt : std::optional(std::move(standing.back()));
}

void UndoneWrite::failOnLaterChange(const Node& node, std::string_view done,
                                    const PatchTest& isCulprit) const {
  const std::optional<LaterWrite> culprit = newestLater(node, Version{1}, isCulprit);
  if (!culprit) {
    throw makeError(ErrorCode::versionConflict, "another write has since {} {}", done,
                    label(node.ref()))
        .advise("look for it with {}", Means::command("history"));
  }
  const std::int64_t later = toInt(culprit->number);
  const std::string occasion = fmt::format("at {}{}", formatTimestamp(culprit->time),
                                           culprit->actor.empty() ? "" : ", by " + culprit->actor);
  if (culprit->undoes == number) {
    fail(ErrorCode::versionConflict, "write {} has undone it already ({})", later, occasion);
  }
  throw makeError(ErrorCode::versionConflict, "write {} has since {} {} ({})", later, done,
                  label(node.ref()), occasion)
      .advise("if that must go too, first run {}",
              Means::command(fmt::format("idemcat undo {}", later)));
}

void EntityChange::visitLater(const std::function<void(const Json&)>& take) const {
  JournalReader(&write.workspace.txn())
      .visit(node.row, Version{toInt(version) + 1}, [&](const store::JournalRow& row) {
        if (!row.version.replaced.empty()) {
          take(parseReplaced(row.version.replaced));
        }
      });
}

std::optional<WriteNumber> EntityChange::repeatedBy(std::span<const char* const> members) const {
  const auto repeat =
      write.newestLater(node, Version{toInt(version) + 1}, [&](const Json& replaced) {
        const Json patch = withoutSideEffects(replaced);
        return std::ranges::any_of(members, [&](const char* member) {
          return patch.contains(member) &&
                 overlaps(patch.at(member), memberOf(before, member), memberOf(after, member));
        });
      });
  return repeat ? std::optional(repeat->number) : std::nullopt;
}

void EntityChange::failOnChangeTo(std::string_view what, const PatchTest& isCulprit) const {
  write.failOnLaterChange(node, fmt::format("changed {} of", what), isCulprit);
}

const Json& EntityChange::reverted(const char* member, std::string_view noun) const {
  if (before.at(member) == after.at(member)) {
    return now.at(member);
  }
  if (now.at(member) != after.at(member)) {
    failOnChangeTo(noun, changes(member));
  }
  return before.at(member);
}

Json EntityChange::revertedItems(const char* member, std::string_view noun) const {
  Json items = Json::object();
  for (const std::string& key : differingKeys(before.at(member), after.at(member))) {
    if (memberOf(now.at(member), key) != memberOf(after.at(member), key)) {
      failOnChangeTo(fmt::format("{} {}", noun, abbreviate(key)), changes(member, key));
    }
    items[key] = memberOf(before.at(member), key);
  }
  return items;
}

Json withoutPosition(Json column) {
  if (column.is_object()) {
    column.erase(kAfterKey);
  }
  return column;
}

std::vector<std::string> differingKeys(const Json& a, const Json& b) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : a.get_ref<const Json::object_t&>()) {
    if (value != memberOf(b, key)) {
      keys.push_back(key);
    }
  }
  for (const auto& [key, value] : b.get_ref<const Json::object_t&>()) {
    if (!a.contains(key)) {
      keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace idemcat::catalog
