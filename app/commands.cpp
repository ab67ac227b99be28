#include "commands.hpp"

#include <array>
#include <string>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::app {

std::span<const CommandEntry> commandTable() {
  static constexpr auto kTable = std::to_array<CommandEntry>({
      {"Keys", "decode", decodeCommand},
      {"Keys", "encode", encodeCommand},
      {"Shell", "help", helpCommand},
  });
  return kTable;
}

Command commandNamed(std::string_view name) {
  std::vector<std::string> others;
  for (const CommandEntry& entry : commandTable()) {
    if (entry.name == name) {
      Command command = entry.describe();
      command.name = entry.name;
      return command;
    }
    if (!entry.group.empty()) {
      others.emplace_back(entry.name);
    }
  }
  const std::string guess = didYouMean(name, others);
  fail(ErrorCode::invalid, "unknown command '{}'{}", abbreviate(name),
       guess.empty() ? "; 'idemcat --help' lists the commands" : guess);
}

}  // namespace idemcat::app
