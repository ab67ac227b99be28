#pragma once

// Entities, and what changed in them, as text and as JSON.

#include <optional>
#include <string>
#include <vector>

#include "idemcat/reports.hpp"
#include "output/json_writer.hpp"

namespace idemcat::app {

/// The full name, which for a metalake is its own.
std::string nameOf(const Entity& entity);
/// "table shop.sales.orders".
std::string titleOf(const Entity& entity);
std::string titleOf(const EntityRef& entity);
/// Empty if it has none.
std::string commentOf(const Entity& entity);

/// `entity`, `entity_id` and `metalake`, as nulls where there is no entity.
JsonObject refJson(const std::optional<EntityRef>& entity);
JsonObject entityJson(const Entity& entity);
/// Adds `write`, `reason` and `step`, each as a null where there is none.
void addWriteFields(JsonObject& json, std::optional<WriteNumber> write, const std::string& reason,
                    const std::string& step);
/// Adds `version`, `time`, `actor`, `request`, `changes` and those three, as nulls where there is
/// no entry.
void addHistoryFields(JsonObject& json, const HistoryEntry* entry);
JsonObject differenceJson(const Difference& difference);
JsonValue differencesJson(const std::vector<Difference>& differences);

/// A line each, coloured by what it does.
void printDifferences(Console& console, const std::vector<Difference>& differences,
                      std::string_view indent = "  ");
void warnOfDamage(Console& console, const Entity& entity);

}  // namespace idemcat::app
