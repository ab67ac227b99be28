#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "idemcat/sql.hpp"
#include "sql/grammar/rename_markers.hpp"
#include "sql/grammar/statements.hpp"
#include "sql/scan/line_counter.hpp"

namespace idemcat {
namespace sql {
namespace {

std::string formatOrigin(std::string_view file, Position position) {
  return fmt::format("{}:{}:{}", file, position.line, position.column);
}

class FileReader {
 public:
  FileReader(std::string_view text, std::string_view file, Session& session)
      : text_(text),
        file_(file),
        session_(session),
        scope_(session.options.in.parts()),
        variables_(session.options.variables),
        lexer_(text, session.options.dialect, variables_),
        tokens_(lexer_),
        lines_(text) {}

  /// Nothing at the end of the file.
  std::optional<SqlStatement> next() {
    try {
      return readNext();
    } catch (Error& error) {
      error.addContext(formatOrigin(file_, lines_.at(tokens_.blamed())));
      throw;
    }
  }

 private:
  std::optional<SqlStatement> readNext() {
    if (count_ == 0) {
      requireReadable();
    }
    Context context{tokens_, session_, scope_};
    do {
      if (!tokens_.startStatement()) {
        attachMarkers(context);
        if (lexer_.metDownSection()) {
          context.omit("down migration");
        }
        return std::nullopt;
      }
    } while (tokens_.atEnd());

    const std::size_t start = tokens_.peek().offset;
    if (++count_ > kMaxSqlStatements) {
      throw tokens_.errorAt(
          start, fmt::format("too many statements: the limit is {} a file", kMaxSqlStatements));
    }
    attachMarkers(context);
    const Position position = lines_.at(start);
    readStatement(context);
    attachMarkers(context);
    context.statement.number = count_;
    context.statement.line = position.line;
    context.statement.column = position.column;
    return std::move(context.statement);
  }

  void requireReadable() const {
    if (text_.size() > kMaxSqlBytes) {
      fail(ErrorCode::invalid, "the file is too large: the limit is {} MiB", kMaxSqlBytes >> 20U);
    }
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
      fail(ErrorCode::invalid, "the file is in UTF-16; save it as UTF-8");
    }
  }

  void attachMarkers(Context& context) {
    for (const MarkerComment& marker : lexer_.takeMarkers()) {
      std::string origin = formatOrigin(file_, lines_.at(marker.offset));
      tokens_.blame(marker.offset);
      if (std::optional<RenameMarker> rename = renameFor(marker, context)) {
        rename->origin = std::move(origin);
        context.statement.renames.push_back(std::move(*rename));
      } else {
        session_.omissions.strayMarkers.push_back(std::move(origin));
      }
    }
    tokens_.blame(std::nullopt);
  }

  std::string_view text_;
  std::string_view file_;
  Session& session_;
  NameParts scope_;
  Variables variables_;
  Lexer lexer_;
  Cursor tokens_;
  LineCounter lines_;
  std::size_t count_ = 0;
};

}  // namespace
}  // namespace sql

struct SqlReader::State {
  sql::Session session;
};

SqlReader::SqlReader(SqlOptions options)
    : state_(std::make_unique<State>(State{{std::move(options)}})) {}
SqlReader::SqlReader(SqlReader&& other) noexcept = default;
SqlReader& SqlReader::operator=(SqlReader&& other) noexcept = default;
SqlReader::~SqlReader() = default;

void SqlReader::read(std::string_view text, std::string_view file,
                     const std::function<void(SqlStatement)>& take) {
  sql::FileReader reader(withoutByteOrderMark(text), file, state_->session);
  while (std::optional<SqlStatement> statement = reader.next()) {
    take(std::move(*statement));
  }
}

std::vector<SqlStatement> SqlReader::read(std::string_view text, std::string_view file) {
  std::vector<SqlStatement> statements;
  read(text, file, [&](SqlStatement statement) { statements.push_back(std::move(statement)); });
  return statements;
}

const SqlOmissions& SqlReader::omissions() const {
  return state_->session.omissions;
}

std::string SqlStatement::origin(std::string_view file) const {
  return sql::formatOrigin(file, {line, column});
}

}  // namespace idemcat
