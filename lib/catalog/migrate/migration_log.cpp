// Gives the statements and steps of a source their ids and keys.

#include "idemcat/migration_log.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "catalog/migrate/log_review.hpp"
#include "catalog/migrate/part_key.hpp"

namespace idemcat {
namespace catalog {
namespace {

std::string prefixOfLog(std::string_view name) {
  requireUtf8(name, "the name of a log");
  if (name.find('/') != std::string_view::npos) {
    fail(ErrorCode::invalid, "the name of a log may not hold a slash, as '{}' does",
         abbreviate(name));
  }
  return name.empty() ? "" : fmt::format("{}/", name);
}

/// Empty if the text would not read back as `columns`.
std::string faithfulText(const std::vector<Field>& columns) {
  try {
    std::string text = formatColumns(columns);
    text.shrink_to_fit();
    return parseColumns(text) == columns ? std::move(text) : "";
  } catch (const Error&) {
    return "";  // It is for the step to say what is wrong with them.
  }
}

class LogBuilder {
 public:
  LogBuilder(std::string_view metalake, std::string_view name)
      : metalake_(metalake), log_{.prefix = prefixOfLog(name)} {}

  MigrationLog build(Source source) && {
    const bool isOneFile = source.files.size() == 1;
    for (Source::File& each : source.files) {
      Source::File file = std::move(each);  // Frees each as soon as it is read.
      addPlan(std::move(file.steps), isOneFile ? "" : file.path + ": ");
      for (SqlStatement& statement : file.statements) {
        warnOfMarkers(statement);
        if (file.name.empty()) {
          addWithoutId(statement, file.path);
        } else {
          addStatement(statement, file);
        }
      }
    }
    requireDistinctIds();
    return std::move(log_);
  }

 private:
  using Form = MigrationLog::Entry::Form;

  void addPlan(std::vector<Step> steps, const std::string& place) {
    for (std::size_t index = log_.steps.size(); Step & step : steps) {
      step.origin.insert(0, place);
      if (!step.id.empty()) {
        if (!log_.prefix.empty()) {
          step.key = model::keyOfStep(metalake_, step.id.insert(0, log_.prefix));
        }
        log_.entries.push_back({step.id, step.origin, Form::planStep, index, 1});
      }
      ++index;
    }
    if (log_.steps.empty()) {
      log_.steps = std::move(steps);
    } else {
      std::ranges::move(steps, std::back_inserter(log_.steps));
    }
  }

  void addStatement(SqlStatement& statement, const Source::File& file) {
    requireUtf8(file.name, file.path + ": the name of the file");
    std::string id = fmt::format("{}{}#{}", log_.prefix, file.name, statement.number);
    std::string origin = fmt::format("{}: step {}", statement.origin(file.path), id);
    const std::size_t first = log_.steps.size();
    for (Request& request : statement.requests) {
      const Key key = keyOfPart(metalake_, id, log_.steps.size() - first);
      log_.steps.push_back({std::move(request), key, kForever, origin, id});
    }
    const bool changesRows = statement.effect == SqlStatement::Effect::changesRows;
    log_.entries.push_back({std::move(id), std::move(origin),
                            changesRows ? Form::rowChange : Form::statement, first,
                            statement.requests.size()});
  }

  void addWithoutId(SqlStatement& statement, const std::string& path) {
    const std::string origin = statement.origin(path);
    if (!log_.prefix.empty()) {
      fail(ErrorCode::invalid,
           "{}: a statement takes its id from its file, so this one cannot be in a log; save it to "
           "a file",
           origin);
    }
    if (statement.effect == SqlStatement::Effect::changesRows) {
      throw refusalOfRowChange(origin);
    }
    for (Request& request : statement.requests) {
      log_.steps.push_back({.request = std::move(request), .origin = origin});
    }
  }

  void warnOfMarkers(const SqlStatement& statement) {
    for (const RenameMarker& marker : statement.renames) {
      log_.warnings.push_back(marker.origin +
                              ": `renamed from` does nothing in a migration; write ALTER TABLE ... "
                              "RENAME");
    }
  }

  void requireDistinctIds() const {
    std::unordered_map<std::string_view, const MigrationLog::Entry*> byId;
    byId.reserve(log_.entries.size());
    for (const MigrationLog::Entry& entry : log_.entries) {
      if (const auto [first, isNew] = byId.try_emplace(entry.id, &entry); !isNew) {
        throw makeError(ErrorCode::invalid, "{}: the id is repeated from {}", entry.origin,
                        first->second->origin)
            .advise("rename one, or apply each under a {} of its own", Means::option("log"));
      }
    }
  }

  std::string_view metalake_;
  MigrationLog log_;
};

}  // namespace
}  // namespace catalog

MigrationLog MigrationLog::from(Source source, std::string_view metalake, std::string_view name) {
  return catalog::LogBuilder(metalake, name).build(std::move(source));
}

void MigrationLog::pack() {
  packedColumns.resize(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    auto* create = std::get_if<Create>(&steps[index].request.operation);
    if (create != nullptr && !create->layout.schema.columns.empty()) {
      std::vector<Field>& columns = create->layout.schema.columns;
      packedColumns[index] = catalog::faithfulText(columns);
      if (!packedColumns[index].empty()) {
        columns = std::vector<Field>();
      }
    }
  }
}

}  // namespace idemcat
