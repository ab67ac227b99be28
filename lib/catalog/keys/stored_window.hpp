#pragma once

// The window within a row's internal properties.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idemcat/error.hpp"
#include "idemcat/reports.hpp"

namespace idemcat::catalog {

inline constexpr std::string_view kNoInternalProperties = "{}";

/// Nothing unless they are a JSON object of strings.
std::optional<Properties> parseInternalProperties(std::string_view json);

/// No window reads as an empty one, and internal properties that are not JSON as a damaged one.
DecodedWindow readWindow(std::string_view internalProperties);

/// The window's text: empty if there is none, and the whole column if that is not JSON.
std::string windowText(std::string_view internalProperties);

/// `internalProperties` with these entries as its window, and with no window if there are none.
std::string withWindow(std::string_view internalProperties, std::vector<WindowEntry> entries);

/// Throws `damaged`, naming the cure.
[[noreturn]] void failOnDamagedWindow(const EntityRef& entity, const WindowDamage& damage);
Error damagedWindow(const EntityRef& entity, const WindowDamage& damage);
std::string describeDamagedWindow(const EntityRef& entity, const WindowDamage& damage);

}  // namespace idemcat::catalog
