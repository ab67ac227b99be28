#pragma once

// The options that several commands share, and what they mean.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "idemcat/catalog.hpp"
#include "output/console.hpp"

namespace idemcat::app {

inline constexpr Option kKeyOption{"key", "UUID", "The idempotency key"};
inline constexpr Option kKeyFromOption{"key-from", "TEXT", "Use the UUIDv5 of TEXT as the key"};
inline constexpr Option kLiveOption{"live", "", "Count the key as found only while it is live"};
inline constexpr Option kAtOption{
    .name = "at",
    .value = "TIME",
    .help = "Judge keys as of TIME, such as 2026-01-31T12:00:00Z or 2h (ago)",
    .isTime = true};
inline constexpr Option kFileOption{.name = "file",
                                    .value = "FILE",
                                    .help = "Read FILE instead of standard input",
                                    .letter = 'f',
                                    .completes = Completes::file};
inline constexpr Option kDryRunOption{"dry-run", "", "Show what would happen and change nothing"};
inline constexpr Option kActorOption{.name = "actor",
                                     .value = "TEXT",
                                     .help = "Who to record in history (default: the login name)",
                                     .variable = "IDEMCAT_ACTOR"};
inline constexpr Option kReasonOption{.name = "reason",
                                      .value = "TEXT",
                                      .help = "Why, to record in history",
                                      .variable = "IDEMCAT_REASON"};

inline constexpr Operand kEntityOperand{
    .name = "NAME", .help = "Its full name; . is the metalake", .completes = Completes::entity};
inline constexpr Operand kScopeOperand{.name = "NAME",
                                       .help = "Where to start (default: the metalake)",
                                       .optional = true,
                                       .completes = Completes::entity};

/// Those that every command takes, before or after its name.
std::span<const Option> globalOptions();
std::vector<Option> withGlobalOptions(const Command& command);

/// An option of `command`, or a global one; null if there is none.
const Option* findOption(const Command& command, std::string_view name);
/// Likewise, for a word such as `--key`, `--key=VALUE` or `-p`.
const Option* optionSpelled(const Command& command, std::string_view word);

/// From `--key` or `--key-from`, or from another such pair.
std::optional<Key> keyFrom(const Arguments& arguments, std::string_view uuid = "key",
                           std::string_view text = "key-from");
std::string actorFrom(const Arguments& arguments);
/// A time, a date or an age. Only an age reads the clock.
std::optional<Timestamp> timeFrom(const Arguments& arguments, std::string_view option,
                                  const Clock& now);
std::optional<Timestamp> timeFrom(const Arguments& arguments, std::string_view option,
                                  const Catalog& catalog);
std::string locationFrom(const Arguments& arguments);
/// The metalake and the timeout. The making of a store is told on `console`, once `create` is set.
CatalogOptions catalogOptionsFrom(const Arguments& arguments, Console& console);
/// The store that the global options name. It is never made if it is missing.
Catalog openCatalog(const Arguments& arguments, Console& console);

/// Reads a name of one part, as metalakes have.
Name parseMetalakeName(std::string_view text);
/// The operand NAME; the metalake where it is optional and left out.
Name nameFrom(const Arguments& arguments);
std::optional<EntityId> idFrom(const Arguments& arguments, std::string_view option);

}  // namespace idemcat::app
