#include <utility>

#include "cli/write.hpp"

namespace idemcat::app {
namespace {

void runRegister(const Arguments& arguments, Console& console) {
  Register request = openCatalog(arguments, console)
                         .registrationOf(nameFrom(arguments), arguments.operand("METADATA_FILE"));
  request.parents = arguments.has("parents");
  request.isView = arguments.has("view");
  writeAndReport(arguments, console, std::move(request));
}

}  // namespace

Command registerCommand() {
  return {
      .summary = "Adopt an existing Iceberg table or view",
      .details =
          "Its catalog needs a warehouse. Its files stay where they are, and its later metadata "
          "files go under its own location. It keeps its UUID, so never register a table that is "
          "still live under another name.",
      .operands = {newNameOperand("The full name to give it"),
                   {.name = "METADATA_FILE",
                    .help = "Its current metadata file, as a path or a file:// or s3:// URL",
                    .completes = Completes::file}},
      .options = withWriteOptions({kParentsOption, {"view", "", "The file is that of a view"}}),
      .examples = {"idemcat drop shop.sales.orders",
                   "idemcat register shop.sales.orders warehouse/*/metadata/00000-*.json"},
      .run = runRegister};
}

}  // namespace idemcat::app
