// inspect-keys: the windows of a store, and what the journal knows of their keys.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "catalog/journal.hpp"
#include "catalog/keys/key_finder.hpp"
#include "catalog/keys/stored_window.hpp"
#include "catalog/keys/window_report.hpp"
#include "catalog/names.hpp"
#include "catalog/read/entity_tree.hpp"
#include "catalog/read/tree_walk.hpp"

namespace idemcat {
namespace catalog {
namespace {

WindowReport reportOn(EntityRef entity, std::string text, const DecodedWindow& window,
                      Timestamp at) {
  WindowReport report{.entity = std::move(entity), .at = at, .text = std::move(text)};
  for (const WindowEntry& entry : window.entries) {
    report.keys.push_back({entry, entry.isLive(at)});
  }
  if (window.damage) {
    report.damage = window.damage->describe();
  }
  return report;
}

WindowReport reportOn(const Located& entity, Timestamp at) {
  const std::string& column = *entity.row.internalProperties;
  return reportOn(entity.ref(), windowText(column), readWindow(column), at);
}

std::optional<HistoryEntry> originOf(const store::KeyRecord& record, EntityId carrier) {
  if (!record.request || record.request->carrier != carrier) {
    return std::nullopt;
  }
  return historyEntry(*record.request, record.request->version, record.differences);
}

/// Looks the keys up a page at a time, however they are spread over the reports.
void addOrigins(Engine& engine, std::span<WindowReport> reports) {
  std::unordered_multimap<Key, std::pair<EntityId, KeyReport*>> wanted;
  const auto lookUp = [&] {
    store::ReadSet set{.detail = store::Detail::summary};
    for (const auto& [key, place] : wanted) {
      set.keys.push_back(key);
      set.likelyCarriers.push_back(place.first);
    }
    for (const store::KeyRecord& record : engine.read(set).keys) {
      for (auto [place, end] = wanted.equal_range(record.key); place != end; ++place) {
        place->second.second->origin = originOf(record, place->second.first);
      }
    }
    wanted.clear();
  };
  for (WindowReport& report : reports) {
    for (KeyReport& key : report.keys) {
      wanted.emplace(key.entry.key, std::pair(report.entity.id, &key));
      if (wanted.size() == store::kPageRows) {
        lookUp();
      }
    }
  }
  if (!wanted.empty()) {
    lookUp();
  }
}

}  // namespace

WindowReport reportWindow(EntityRef entity, std::string text, Timestamp at) {
  const DecodedWindow window = decodeWindow(text);
  return reportOn(std::move(entity), std::move(text), window, at);
}

}  // namespace catalog

void Catalog::inspectKeys(const Name& name, const InspectOptions& options,
                          const Visitor<WindowReport>& visit) const {
  const Timestamp at = options.at ? *options.at : engine_->now();
  std::vector<WindowReport> waiting;
  std::size_t waitingKeys = 0;
  const auto handOver = [&] {
    if (options.withOrigins) {
      catalog::addOrigins(*engine_, waiting);
    }
    waitingKeys = 0;
    return std::ranges::all_of(std::exchange(waiting, {}), std::cref(visit));
  };
  const auto gather = [&](const catalog::Located& entity) {
    if (entity.row.internalProperties != catalog::kNoInternalProperties) {
      if (WindowReport report = catalog::reportOn(entity, at);
          report.damage || !report.text.empty()) {
        waitingKeys += report.keys.size() + 1;
        waiting.push_back(std::move(report));
      }
    }
    return waitingKeys < store::kPageRows || handOver();
  };
  catalog::walkFrom(*engine_, engine_->pathOf(name),
                    {.detail = store::Detail::window, .enter = gather});
  handOver();
}

WindowReport Catalog::window(const Name& name, const InspectOptions& options) const {
  const store::Path path = engine_->pathOf(name);
  const auto entity =
      catalog::reread(*engine_, catalog::pickNamesake(*engine_, path, {}), store::Detail::window);
  if (!entity) {
    catalog::failOnMissing(*engine_, path);
  }
  WindowReport report = catalog::reportOn(*entity, options.at ? *options.at : engine_->now());
  if (options.withOrigins) {
    catalog::addOrigins(*engine_, {&report, 1});
  }
  return report;
}

std::optional<WindowReport> Catalog::findKey(const Key& key, const InspectOptions& options) const {
  store::Snapshot snapshot = engine_->read({.keys = {key}, .detail = store::Detail::window});
  if (snapshot.keys.empty()) {
    return std::nullopt;
  }
  const Timestamp now = engine_->timeOf(snapshot);
  const Timestamp at = options.at.value_or(now);
  const store::KeyRecord& record = snapshot.keys.front();
  const EntityId carrier = record.claim ? record.claim->entity : record.request->carrier;
  KeyReport found{
      .entry = {key, record.claim ? record.claim->expiry : record.request->expiry.value_or(at)},
      .origin = catalog::originOf(record, carrier)};

  const catalog::EntityTree tree(std::move(snapshot.entities));
  const store::EntityRow* row = tree.find(carrier);
  if (row == nullptr) {  // Purged, while the journal keeps the request for its parents' sake.
    const EntityRef gone{.id = carrier,
                         .metalake = record.request ? record.request->metalake : "",
                         .name = Name({std::string(catalog::kLostAncestors)}),
                         .dropped = true};
    return WindowReport{.entity = gone, .at = at, .keys = {found}};
  }
  const DecodedWindow window = catalog::readWindow(*row->internalProperties);
  for (const WindowEntry& entry : window.entries) {
    if (entry.key == key && !found.live) {
      found.entry = entry;
      found.live = entry.isLive(at);
    }
  }
  WindowReport report{.entity = tree.refOf(*row), .at = at, .keys = {found}};
  if (window.damage) {
    report.damage = window.damage->describe();
  } else if (catalog::hasLostKey(*engine_, record, window, now)) {
    report.damage = "it has lost key " + key.toString();
  }
  return report;
}

}  // namespace idemcat
