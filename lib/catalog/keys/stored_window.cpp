#include "catalog/keys/stored_window.hpp"

#include <utility>

#include "base/fail.hpp"
#include "catalog/names.hpp"
#include "model/properties.hpp"

namespace idemcat::catalog {
namespace {

// A full window is 650 KB, which a JSON parser would take longer over than all the rest of a
// write. So the column as we write it, with the window alone, is cut and joined as plain text.
constexpr std::string_view kBeforeWindow = R"({"polaris-idempotency-keys":")";
constexpr std::string_view kAfterWindow = R"("})";
static_assert(kBeforeWindow.substr(2, kWindowProperty.size()) == kWindowProperty);

std::optional<std::string_view> loneWindow(std::string_view json) {
  if (!json.starts_with(kBeforeWindow)) {
    return std::nullopt;
  }
  json.remove_prefix(kBeforeWindow.size());
  const std::string_view text = json.substr(0, json.find('"'));
  const bool plain =
      json.substr(text.size()) == kAfterWindow && text.find('\\') == std::string_view::npos;
  return plain ? std::optional(text) : std::nullopt;
}

}  // namespace

std::optional<Properties> parseInternalProperties(std::string_view json) {
  try {
    return json == kNoInternalProperties ? Properties() : model::decodeProperties(json);
  } catch (const Error&) {
    return std::nullopt;
  }
}

DecodedWindow readWindow(std::string_view internalProperties) {
  if (const auto text = loneWindow(internalProperties)) {
    return decodeWindow(*text);
  }
  if (const auto properties = parseInternalProperties(internalProperties)) {
    const auto window = properties->find(kWindowProperty);
    return window == properties->end() ? DecodedWindow() : decodeWindow(window->second);
  }
  DecodedWindow salvaged;
  if (const std::size_t start = internalProperties.find("IS1"); start != std::string_view::npos) {
    salvaged = decodeWindow(internalProperties.substr(start));
  }
  salvaged.damage = WindowDamage{"the internal properties are not a JSON object of strings"};
  return salvaged;
}

std::string windowText(std::string_view internalProperties) {
  if (const auto text = loneWindow(internalProperties)) {
    return std::string(*text);
  }
  std::optional<Properties> properties = parseInternalProperties(internalProperties);
  return properties ? std::move((*properties)[std::string(kWindowProperty)])
                    : std::string(internalProperties);
}

std::string withWindow(std::string_view internalProperties, std::vector<WindowEntry> entries) {
  Properties others;
  if (!loneWindow(internalProperties)) {
    others = parseInternalProperties(internalProperties).value_or(Properties());
    others.erase(std::string(kWindowProperty));
  }
  if (entries.empty()) {
    return model::encodeProperties(others);
  }
  std::string text = encodeWindow(std::move(entries));
  if (!others.empty()) {
    others.emplace(kWindowProperty, std::move(text));
    return model::encodeProperties(others);
  }
  std::string json;
  json.reserve(kBeforeWindow.size() + text.size() + kAfterWindow.size());
  json.append(kBeforeWindow).append(text).append(kAfterWindow);
  return json;
}

Error damagedWindow(const EntityRef& entity, const WindowDamage& damage) {
  return makeError(ErrorCode::damaged, "the key window of {} is unreadable ({})", label(entity),
                   damage.describe())
      .advise("mend it with {}", Means::command("idemcat check --repair"));
}

std::string describeDamagedWindow(const EntityRef& entity, const WindowDamage& damage) {
  return damagedWindow(entity, damage).what();
}

void failOnDamagedWindow(const EntityRef& entity, const WindowDamage& damage) {
  throw damagedWindow(entity, damage);
}

}  // namespace idemcat::catalog
