#include "cli/options.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <pwd.h>
#include <unistd.h>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::app {
namespace {

template <typename Matches>
const Option* firstOption(const Command& command, Matches matches) {
  for (const std::span<const Option> options : {std::span(command.options), globalOptions()}) {
    if (const auto found = std::ranges::find_if(options, matches); found != options.end()) {
      return &*found;
    }
  }
  return nullptr;
}

std::string loginName() {
  // The variables come first because the user database is slow to open.
  for (const char* variable : {"LOGNAME", "USER"}) {
    if (const char* name = std::getenv(variable); name != nullptr && *name != '\0') {
      return name;
    }
  }
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? user->pw_name : fmt::format("uid {}", geteuid());
}

Key keyOfText(std::string_view text) {
  requireUtf8(text, "the text");
  return Key::fromText(text);
}

}  // namespace

std::span<const Option> globalOptions() {
  static constexpr auto kOptions = std::to_array<Option>({
      {.name = "db",
       .value = "STORE",
       .help = "A SQLite file or a postgresql:// URL (default: idemcat.db)",
       .variable = "IDEMCAT_DB",
       .completes = Completes::file},
      {.name = "metalake",
       .value = "NAME",
       .help = "The metalake that names are in (default: default)",
       .variable = "IDEMCAT_METALAKE",
       .completes = Completes::metalake},
      {"json", "", "Print one JSON document, for failures too"},
      {"timeout", "DURATION", "The longest wait for locks, connections and S3 (default: 30s)"},
      {"help", "", "Show help", 'h'},
      {"version", "", "Show the version"},
  });
  return kOptions;
}

std::vector<Option> withGlobalOptions(const Command& command) {
  std::vector<Option> options = command.options;
  options.insert(options.end(), globalOptions().begin(), globalOptions().end());
  return options;
}

const Option* findOption(const Command& command, std::string_view name) {
  return firstOption(command, [name](const Option& option) { return option.name == name; });
}

const Option* optionSpelled(const Command& command, std::string_view word) {
  if (word.starts_with("--")) {
    return findOption(command, word.substr(0, word.find('=')).substr(2));
  }
  return firstOption(command, [word](const Option& option) {
    return word.size() == 2 && word[0] == '-' && word[1] == option.letter;
  });
}

std::optional<Key> keyFrom(const Arguments& arguments, std::string_view uuid,
                           std::string_view text) {
  arguments.excludes(uuid, {text});
  return arguments.has(uuid) ? arguments.get(uuid, Key::parse) : arguments.get(text, keyOfText);
}

std::string actorFrom(const Arguments& arguments) {
  const std::optional<std::string> given = arguments.text("actor");
  std::string actor = given ? *given : loginName();
  requireUtf8(actor, "the actor");
  return actor;
}

std::optional<Timestamp> timeFrom(const Arguments& arguments, std::string_view option,
                                  const Clock& now) {
  return arguments.get(option, [&](std::string_view text) { return parseTime(text, now); });
}

std::optional<Timestamp> timeFrom(const Arguments& arguments, std::string_view option,
                                  const Catalog& catalog) {
  return timeFrom(arguments, option, [&] { return catalog.now(); });
}

std::string locationFrom(const Arguments& arguments) {
  return arguments.text("db").value_or("idemcat.db");
}

CatalogOptions catalogOptionsFrom(const Arguments& arguments, Console& console) {
  CatalogOptions options;
  if (const std::optional<Name> metalake = arguments.get("metalake", parseMetalakeName)) {
    options.metalake = metalake->parts().front();
  }
  options.timeout = arguments.get("timeout", parseDuration).value_or(options.timeout);
  options.onStoreCreated = [&console](const std::string& location) {
    console.note("made a new store at " + location);
  };
  options.onStoreUpgraded = [&console](const std::string& location) {
    console.note(fmt::format(
        "upgraded {} to a new format, which earlier releases of idemcat refuse", location));
  };
  return options;
}

Catalog openCatalog(const Arguments& arguments, Console& console) {
  return Catalog(locationFrom(arguments), catalogOptionsFrom(arguments, console));
}

Name parseMetalakeName(std::string_view text) {
  Name name = Name::parse(text);
  if (name.parts().size() != 1) {
    fail(ErrorCode::invalid,
         "a metalake's name has one part, unlike '{}'; put a name with a dot in double quotes",
         abbreviate(text));
  }
  return name;
}

Name nameFrom(const Arguments& arguments) {
  return Name::parse(arguments.text("NAME").value_or("."));
}

std::optional<EntityId> idFrom(const Arguments& arguments, std::string_view option) {
  return arguments.get(option, [](std::string_view text) { return EntityId{parsePositive(text)}; });
}

}  // namespace idemcat::app
