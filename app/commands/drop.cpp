// drop and undrop.

#include "cli/write.hpp"

namespace idemcat::app {
namespace {

void runDrop(const Arguments& arguments, Console& console) {
  writeAndReport(arguments, console,
                 Drop{nameFrom(arguments), arguments.has("cascade"), arguments.has("if-exists"),
                      arguments.has("purge-files")});
}

void runUndrop(const Arguments& arguments, Console& console) {
  writeAndReport(
      arguments, console,
      Undrop{nameFrom(arguments), idFrom(arguments, "id"), arguments.get("as", Name::parse)});
}

}  // namespace

Command dropCommand() {
  return {
      .summary = "Drop an entity, keeping it for undrop",
      .details =
          "It keeps its keys and its history until purge --dropped removes it. A drop "
          "deletes no file.",
      .operands = {kEntityOperand},
      .options = withWriteOptions(
          {{"cascade", "", "Drop all that it holds too"},
           {"if-exists", "", "Succeed if there is nothing to drop"},
           {"purge-files", "", "Let purge --files delete the files of the tables that it drops"}}),
      .examples = {"idemcat drop shop.sales.attic --cascade"},
      .run = runDrop};
}

Command undropCommand() {
  return {.summary = "Restore what one drop took",
          .operands = {{.name = "NAME",
                        .help = "The name that it was dropped under",
                        .completes = Completes::droppedEntity}},
          .options = withWriteOptions(
              {{"id", "ID", "Which namesake to restore (default: the one dropped last)"},
               {.name = "as",
                .value = "NEW",
                .help = "Restore it under this full name instead",
                .completes = Completes::entity}}),
          .examples = {"idemcat undrop shop.sales.attic"},
          .run = runUndrop};
}

}  // namespace idemcat::app
