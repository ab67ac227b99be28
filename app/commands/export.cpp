#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "output/json_writer.hpp"

namespace idemcat::app {
namespace {

std::string aFewOf(const auto& items) {
  constexpr std::size_t kNamed = 5;
  return firstFewOf(std::vector<std::string>(items.begin(), items.end()), kNamed);
}

/// `files` is empty unless the definitions went to a folder.
void printDefinitionsAsJson(Console& console, const std::vector<SqlDefinition>& definitions,
                            const std::vector<std::filesystem::path>& files) {
  JsonStream array(console);
  for (std::size_t i = 0; i < definitions.size(); ++i) {
    array.add(JsonObject()
                  .set("name", definitions[i].name.toString())
                  .set("kind", toString(definitions[i].kind))
                  .set("sql", definitions[i].sql)
                  .set("file", files.empty() ? JsonValue() : JsonValue(files[i].native())));
  }
  array.finish();
}

SqlExport exportAskedFor(const Arguments& arguments, const Catalog& catalog) {
  const Name name = nameFrom(arguments);
  const std::optional<Timestamp> time = timeFrom(arguments, "at", catalog);
  if (!time) {
    return catalog.exportSql(name);
  }
  SqlExport exported;
  exported.add(catalog.showAt(name, *time));
  catalog.listAt(name, *time, [&](const Entity& entity) {
    exported.add(entity);
    return true;
  });
  return exported;
}

void runExport(const Arguments& arguments, Console& console) {
  const SqlExport exported = exportAskedFor(arguments, openCatalog(arguments, console));
  const std::optional<std::string> folder = arguments.text("dir");
  const SqlFolderReport report = folder ? exported.writeFolder(*folder) : SqlFolderReport();
  if (console.json()) {
    printDefinitionsAsJson(console, exported.definitions, report.files);
  } else if (folder) {
    console.say(fmt::format("wrote {} to {}", counted(report.files.size(), "file"), *folder));
  } else {
    console.write(exported.text());
  }

  if (!exported.deploymentKeys.empty()) {
    console.note("left out what belongs to this deployment: " + aFewOf(exported.deploymentKeys));
  }
  for (const std::string& warning : exported.warnings) {
    console.warn(warning);
  }
  if (!report.others.empty()) {
    console.warn(fmt::format("{} also holds SQL that is no part of this export: {}", *folder,
                             aFewOf(report.others)));
  }
}

}  // namespace

Command exportCommand() {
  return {
      .summary = "Print catalogs, schemas and tables as SQL",
      .details =
          "The same definitions give the same bytes. It leaves out what belongs to one "
          "deployment: the warehouse, locations, credentials and the name mapping.",
      .operands = {kScopeOperand},
      .options = {{.name = "dir",
                   .value = "DIR",
                   .help = "Write a file for each, such as DIR/shop/sales/orders.sql",
                   .completes = Completes::file},
                  {.name = "at",
                   .value = "TIME",
                   .help = "Print them as they were at a time or date, or an age such as 1d ago",
                   .isTime = true}},
      .examples = {"idemcat export shop", "idemcat export --dir tables"},
      .run = runExport};
}

}  // namespace idemcat::app
