#include "catalog/undo/later_change.hpp"

#include <algorithm>
#include <unordered_map>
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

/// What a write amounts to. At the end of a chain of undos, that is the first write or its reverse.
struct Purpose {
  WriteNumber origin{};
  bool reverses = false;

  [[nodiscard]] Purpose opposite() const { return {origin, !reverses}; }
  friend bool operator==(const Purpose&, const Purpose&) = default;
};

struct StandingWrite {
  WriteNumber number{};
  Purpose purpose;
  Timestamp time;
  std::string actor;
  bool passes = false;
};

std::string occasionOf(const StandingWrite& write) {
  return fmt::format("at {}{}", formatTimestamp(write.time),
                     write.actor.empty() ? "" : ", by " + write.actor);
}

/// The later writes to `node`, newest first, but for each two of opposite purposes.
std::vector<StandingWrite> standingAfter(const UndoneWrite& undone, const Node& node, Version first,
                                         const PatchTest& test) {
  std::vector<StandingWrite> standing;
  std::unordered_map<WriteNumber, Purpose> ofUndos;
  const auto add = [&](WriteNumber number, const store::RequestRow& request) {
    Purpose purpose{number};
    if (request.undoes) {
      const auto chained = ofUndos.find(*request.undoes);
      purpose = (chained != ofUndos.end() ? chained->second : Purpose{*request.undoes}).opposite();
      ofUndos.emplace(number, purpose);
      if (const auto other =
              std::ranges::find(standing, purpose.opposite(), &StandingWrite::purpose);
          other != standing.end()) {
        standing.erase(other);
        return;
      }
    }
    standing.push_back({number, purpose, request.time, request.actor});
  };
  WriteNumber last = undone.number;
  JournalReader(&undone.workspace.txn()).visit(node.row, first, [&](const store::JournalRow& row) {
    if (row.version.replaced.empty() || !row.request || !row.request->write ||
        *row.request->write <= undone.number) {
      return;
    }
    // A write may give an entity several versions.
    if (const WriteNumber number = *row.request->write; number != std::exchange(last, number)) {
      add(number, *row.request);
    }
    if (!standing.empty() && standing.back().number == last) {
      standing.back().passes |= test(parseReplaced(row.version.replaced));
    }
  });
  std::ranges::reverse(standing);
  return standing;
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

std::optional<WriteNumber> UndoneWrite::newestLater(const Node& node, const PatchTest& test,
                                                    Version first) const {
  const std::vector<StandingWrite> later = standingAfter(*this, node, first, test);
  const auto newest = std::ranges::find(later, true, &StandingWrite::passes);
  return newest != later.end() ? std::optional(newest->number) : std::nullopt;
}

void UndoneWrite::requireNotUndone(const Node& node, Version first) const {
  const std::vector<StandingWrite> later = standingAfter(*this, node, first, changesPlace);
  if (const auto undo = std::ranges::find(later, Purpose{number, true}, &StandingWrite::purpose);
      undo != later.end()) {
    fail(ErrorCode::versionConflict, "write {} has undone it already ({})", toInt(undo->number),
         occasionOf(*undo));
  }
}

void UndoneWrite::failOnLaterChange(const Node& node, std::string_view done,
                                    const PatchTest& isCulprit) const {
  const std::vector<StandingWrite> later = standingAfter(*this, node, Version{1}, isCulprit);
  const auto culprit = std::ranges::find(later, true, &StandingWrite::passes);
  if (culprit == later.end()) {
    throw makeError(ErrorCode::versionConflict, "another write has since {} {}", done,
                    label(node.ref()))
        .advise("look for it with {}", Means::command("history"));
  }
  throw makeError(ErrorCode::versionConflict, "write {} has since {} {} ({})",
                  toInt(culprit->number), done, label(node.ref()), occasionOf(*culprit))
      .advise("if that must go too, first run {}",
              Means::command(fmt::format("idemcat undo {}", toInt(culprit->number))));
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
  const auto repeats = [&](const Json& replaced) {
    const Json patch = withoutSideEffects(replaced);
    return std::ranges::any_of(members, [&](const char* member) {
      return patch.contains(member) &&
             overlaps(patch.at(member), memberOf(before, member), memberOf(after, member));
    });
  };
  return write.newestLater(node, repeats, Version{toInt(version) + 1});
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
