#include "idemcat/source.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat {
namespace catalog {
namespace {

bool holdsPlan(std::string_view text) {
  text = withoutByteOrderMark(text);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && (text[first] == '{' || text[first] == '[');
}

std::vector<Step> stepsIn(const SourceText& plan, std::string_view metalake, Notes& notes) {
  try {
    return parsePlan(plan.text, metalake, &notes);
  } catch (Error& error) {
    error.addContext(plan.path);
    throw;
  }
}

}  // namespace
}  // namespace catalog

Source Source::read(std::vector<SourceText> texts, const SqlOptions& options,
                    std::string_view metalake) {
  Source source;
  SqlReader reader(options);
  std::size_t downMigrations = 0;
  std::size_t count = 0;
  for (SourceText& each : texts) {
    const SourceText text = std::move(each);  // Frees each as soon as it is read.
    if (text.isDownMigration) {
      ++downMigrations;
      continue;
    }
    File& file = source.files.emplace_back(File{text.path, text.name});
    if (catalog::holdsPlan(text.text)) {
      Notes notes;
      file.steps = catalog::stepsIn(text, metalake, notes);
      for (const std::string& note : notes) {
        source.notes.push_back(texts.size() > 1 ? fmt::format("{}: {}", text.path, note) : note);
      }
    } else {
      file.statements = reader.read(text.text, text.path);
    }
    count += file.steps.size() + file.statements.size();
    if (count > kMaxPlanSteps) {
      fail(ErrorCode::invalid, "{}: too many statements and steps: the limit is {} in all",
           text.path, kMaxPlanSteps);
    }
  }

  SqlOmissions omissions = reader.omissions();
  if (downMigrations > 0) {
    omissions.skipped["down migration"] += downMigrations;
  }
  std::ranges::move(omissions.notes(), std::back_inserter(source.notes));
  source.warnings = omissions.warnings();
  return source;
}

}  // namespace idemcat
