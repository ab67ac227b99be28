// The hidden command that writes idemcat(1) from the command table.

#include <array>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "cli/command_table.hpp"
#include "cli/help.hpp"
#include "cli/options.hpp"

namespace idemcat::app {
namespace {

constexpr std::string_view kManDescription =
    "idemcat keeps metalakes, catalogs, schemas, tables and views in one SQLite file or a "
    "PostgreSQL database. A name is written catalog.schema.table, and a part with a dot or a space "
    "goes in double quotes. A write given --key or --key-from takes effect at most once while that "
    "key is live, so it is safe to run again after any failure.";

constexpr auto kExitStatuses = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"0", "Applied, replayed or unchanged"},
    {"1", "The store is missing, or cannot be opened or written; nothing changed"},
    {"2", "Bad usage or input"},
    {"3", "No such entity, key or window"},
    {"4", "It already exists, or is not empty"},
    {"5", "--if-version or --if-id did not hold, or a later write is in the way"},
    {"6", "The key is live for a different request"},
    {"7", "A window or the store is damaged"},
    {"8", "The commit may have happened; run it again with the same key"},
    {"9", "diff found a difference"},
    {"75", "The store is busy or a window is full; nothing changed, so try again later"},
});

/// Text that roff prints as it stands, in characters that can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string out = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\':
        out += "\\e";
        break;
      case '-':
        out += "\\-";
        break;
      case '\'':
        out += "\\(aq";
        break;
      case '"':
        out += "\\(dq";
        break;
      case '`':
        out += "\\(ga";
        break;
      case '~':
        out += "\\(ti";
        break;
      case '^':
        out += "\\(ha";
        break;
      case '\n':
        out += "\n\\&";
        break;
      default:
        out += c;
    }
  }
  return out;
}

std::string manItem(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(text));
}

std::string manOptions(std::span<const Option> options) {
  std::string text;
  for (const Option& option : options) {
    text += manItem(labelOf(option), explanationOf(option));
  }
  return text;
}

std::string manCommand(const Command& command) {
  std::string text =
      fmt::format(".SS \"{}\"\n{}.\n", roff(synopsisOf(command)), roff(command.summary));
  if (!command.details.empty()) {
    text += roff(command.details) + '\n';
  }
  for (const Operand& operand : command.operands) {
    text += manItem(operand.name, operand.help);
  }
  text += manOptions(command.options);
  // Never broken into lines, so that they can be pasted.
  for (const std::string_view example : command.examples) {
    text += fmt::format(".PP\n.EX\n$ {}\n.EE\n", roff(example));
  }
  return text;
}

void runManpage(const Arguments& /*arguments*/, Console& console) {
  console.line(".TH IDEMCAT 1 \"\" \"idemcat " IDEMCAT_VERSION "\" \"User Commands\"\n.nh\n.ad l");
  console.line(".SH NAME\nidemcat \\- " + std::string(kTagline));
  console.line(".SH SYNOPSIS\n.B idemcat\n.I COMMAND\n.RI [ ARGUMENTS \"] [\" OPTIONS ]");
  console.line(".SH DESCRIPTION\n" + roff(kManDescription));
  console.line(".SH OPTIONS\nThese work before or after any command.");
  console.line("A name in brackets is the environment variable that stands in for an option.");
  console.write(manOptions(globalOptions()));
  console.line(".SH COMMANDS");
  for (const CommandEntry& entry : commandTable()) {
    if (!entry.isHidden()) {
      console.write(manCommand(commandNamed(entry.name)));
    }
  }
  console.line(".SH \"EXIT STATUS\"");
  for (const auto& [status, meaning] : kExitStatuses) {
    console.write(manItem(status, meaning));
  }
  console.line(".SH \"SEE ALSO\"\nThe manual, in\n.I share/doc/idemcat");
  console.line("under the prefix that idemcat is installed in.");
}

}  // namespace

Command manpageCommand() {
  return {.summary = "Print the man page, in roff", .run = runManpage};
}

}  // namespace idemcat::app
