#include "catalog/journal.hpp"

#include "model/json/json.hpp"

namespace idemcat::catalog {
namespace {

using model::Json;

Json arrayFrom(std::string_view text) {
  Json json = Json::parse(text, nullptr, false);
  return json.is_array() ? std::move(json) : Json::array();
}

std::optional<std::string> textAt(const Json& item, std::size_t index) {
  const bool present = item.is_array() && index < item.size() && item[index].is_string();
  return present ? std::optional(item[index].get<std::string>()) : std::nullopt;
}

Json textOrNull(const std::optional<std::string>& text) {
  return text ? Json(*text) : Json();
}

}  // namespace

// [[entity, version], null, ...]
std::string encodeTargets(const StepTargets& targets) {
  Json json = Json::array();
  for (const std::optional<StepTarget>& target : targets) {
    json.push_back(target ? Json::array({toInt(target->entity), toInt(target->version)}) : Json());
  }
  return json.dump();
}

StepTargets decodeTargets(std::string_view json) {
  StepTargets targets;
  for (const Json& item : arrayFrom(json)) {
    std::optional<StepTarget>& target = targets.emplace_back();
    if (item.is_array() && item.size() >= 2 && item[0].is_number_integer() &&
        item[1].is_number_integer()) {
      target = {EntityId{item[0].get<std::int64_t>()}, Version{item[1].get<std::int64_t>()}};
    }
  }
  return targets;
}

// [[subject, name, from, to], ...]
std::string encodeDifferences(const std::vector<Difference>& differences) {
  Json json = Json::array();
  for (const Difference& difference : differences) {
    json.push_back(Json::array({difference.subject, difference.name, textOrNull(difference.from),
                                textOrNull(difference.to)}));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::vector<Difference> decodeDifferences(std::string_view json) {
  std::vector<Difference> differences;
  for (const Json& item : arrayFrom(json)) {
    if (const auto subject = textAt(item, 0)) {
      differences.push_back(
          {*subject, textAt(item, 1).value_or(""), textAt(item, 2), textAt(item, 3)});
    }
  }
  return differences;
}

HistoryEntry historyEntry(const store::RequestRow& request, Version version,
                          std::string_view differences) {
  return {.version = version,
          .time = request.time,
          .actor = request.actor,
          .key = request.key,
          .request = request.request,
          .differences = decodeDifferences(differences),
          .write = request.write,
          .reason = request.reason,
          .step = request.step,
          .undoes = request.undoes};
}

}  // namespace idemcat::catalog
