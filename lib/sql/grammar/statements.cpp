// Tells statements apart, and reads the short ones.

#include "sql/grammar/statements.hpp"

#include <utility>

#include "sql/grammar/names.hpp"
#include "sql/grammar/skipped_statements.hpp"
#include "sql/scan/skipping.hpp"

namespace idemcat::sql {
namespace {

constexpr std::string_view kContainerWords = "catalog database schema namespace";

/// Takes the words before the kind of an object, most of which make no difference here.
void readModifiers(Context& context) {
  Cursor& tokens = context.tokens;
  while (true) {
    if (tokens.acceptWords("definer")) {
      skipValue(tokens);
      if (tokens.accept('@')) {
        skipValue(tokens);
      }
      skipGroup(tokens);
    } else if (tokens.acceptWords("algorithm") || tokens.acceptWords("sql security")) {
      skipValue(tokens);
    } else if (tokens.acceptWords("iceberg")) {
      context.isOfIcebergTable = true;
    } else if (!tokens.acceptAnyOf(
                   "global local transient unlogged external managed transactional hybrid "
                   "secure recursive materialized unique fulltext spatial search vector "
                   "bloomfilter "
                   "clustered nonclustered procedural trusted constraint default ignore dynamic "
                   "streaming live snapshot foreign")) {
      return;
    }
  }
}

/// Takes `TABLE`, unless it is one that a query or another server fills, or a function.
bool acceptTableWord(Cursor& tokens) {
  return !tokens.previous().isAmong("materialized dynamic streaming live snapshot foreign") &&
         !(tokens.atWords("table function") && tokens.peek(2).isName()) &&
         tokens.acceptWords("table");
}

void skipObject(Context& context, bool creates) {
  Cursor& tokens = context.tokens;
  if (tokens.atWords("table function")) {
    tokens.take();
  }
  if (!skipObjectStatement(context, creates)) {
    tokens.failExpecting("TABLE, SCHEMA or another kind of object");
  }
}

void readCreate(Context& context) {
  Cursor& tokens = context.tokens;
  CreateModifiers modifiers;
  modifiers.orReplace = tokens.acceptWords("or replace") || tokens.acceptWords("or alter") ||
                        tokens.acceptWords("or refresh");
  readModifiers(context);
  modifiers.temporary = tokens.acceptAnyOf("temporary temp volatile");
  readModifiers(context);
  if (acceptTableWord(tokens)) {
    readCreateTable(context, modifiers);
  } else if (tokens.peek().isAmong(kContainerWords) &&
             !(tokens.peek(1).isAmong("role integration") && tokens.peek(2).isName())) {
    readCreateContainer(context, modifiers);
  } else if (tokens.acceptWords("type")) {
    readCreateType(context);
  } else if (tokens.acceptWords("domain")) {
    readCreateDomain(context);
  } else {
    tokens.acceptAnyOf(kContainerWords);
    skipObject(context, true);
  }
}

void readAlter(Context& context) {
  Cursor& tokens = context.tokens;
  readModifiers(context);
  if (acceptTableWord(tokens)) {
    readAlterTable(context);
  } else if (tokens.peek().isAmong(kContainerWords)) {
    readAlterContainer(context);
  } else if (tokens.acceptAnyOf("type domain")) {
    readAlterType(context);
  } else {
    skipObject(context, false);
  }
}

void readDropTables(Context& context) {
  Cursor& tokens = context.tokens;
  const bool ifExists = tokens.acceptWords("if exists");
  std::vector<Name> names;
  do {
    if (NameParts parts = readNameParts(tokens); isSkippedRelation(context, parts)) {
      context.omit("other statement");
    } else {
      names.push_back(tableName(context, std::move(parts)));
    }
  } while (tokens.accept(','));
  while (tokens.acceptAnyOf("cascade constraints restrict")) {
  }
  const bool purgeFiles = tokens.acceptWords("purge");
  for (Name& name : names) {
    context.request(Drop{.name = std::move(name), .ifExists = ifExists, .purgeFiles = purgeFiles},
                    Kind::table);
  }
}

void readRenameTables(Context& context) {
  Cursor& tokens = context.tokens;
  do {
    Name table = tableName(context, readNameParts(tokens));
    tokens.expectWords("to");
    Name newName = renamedTable(table, readNameParts(tokens));
    context.request(Rename{std::move(table), std::move(newName)}, Kind::table);
  } while (tokens.accept(','));
}

void readDrop(Context& context) {
  Cursor& tokens = context.tokens;
  const bool isTemporary = tokens.acceptAnyOf("temporary temp");
  readModifiers(context);
  if (isTemporary && tokens.acceptWords("table")) {
    skipStatement(context, "temporary table");
  } else if (acceptTableWord(tokens)) {
    readDropTables(context);
  } else if (tokens.peek().isAmong(kContainerWords)) {
    readDropContainer(context);
  } else {
    skipObject(context, false);
  }
}

void readCommentOnColumn(Context& context) {
  Cursor& tokens = context.tokens;
  NameParts table = readNameParts(tokens);
  if (table.size() < 2) {
    tokens.failBecause("name the column with its table, as in orders.id");
  }
  const ColumnPath column{{std::move(table.back())}};
  table.pop_back();
  if (isSkippedRelation(context, table)) {
    skipStatement(context, "other comment");
    return;
  }
  Alter alter{.name = tableName(context, std::move(table))};
  if (!tokens.previous().isQuotedName()) {
    alter.anyCase.insert(column.parts.front());
  }
  alter.changes.emplace_back(SetColumnComment{column, readCommentText(tokens)});
  context.request(std::move(alter), Kind::table);
}

void readCommentOn(Context& context) {
  Cursor& tokens = context.tokens;
  if (tokens.acceptWords("column")) {
    readCommentOnColumn(context);
  } else if (tokens.peek().isAmong(kContainerWords)) {
    readCommentOnContainer(context);
  } else if (NameParts table = tokens.acceptWords("table") ? readNameParts(tokens) : NameParts();
             table.empty() || isSkippedRelation(context, table)) {
    skipStatement(context, "other comment");
  } else {
    context.request(Alter{tableName(context, std::move(table)),
                          {SetProperty{std::string(kCommentProperty), readCommentText(tokens)}}},
                    Kind::table);
  }
}

void readAnyStatement(Context& context) {
  Cursor& tokens = context.tokens;
  if (tokens.acceptWords("create")) {
    readCreate(context);
  } else if (tokens.acceptWords("alter")) {
    readAlter(context);
  } else if (tokens.acceptWords("drop")) {
    readDrop(context);
  } else if (tokens.acceptWords("replace table")) {
    readCreateTable(context, {.orReplace = true});
  } else if (tokens.acceptWords("rename table")) {
    readRenameTables(context);
  } else if (tokens.acceptWords("comment on")) {
    readCommentOn(context);
  } else if (tokens.acceptWords("use")) {
    readUse(context);
  } else if (tokens.acceptWords("set search_path") || tokens.acceptWords("set local search_path")) {
    readSearchPath(context);
  } else if (!skipOtherStatement(context)) {
    tokens.failExpecting("a statement such as CREATE TABLE");
  }
}

}  // namespace

void readStatement(Context& context) {
  readAnyStatement(context);
  requireNoNewStatement(context.tokens);
  context.tokens.expectEnd();
  SqlStatement& statement = context.statement;
  if (statement.requests.empty() && statement.skipped.empty() && !context.firstOmitted.empty()) {
    statement = {.effect = SqlStatement::Effect::notKept, .skipped = context.firstOmitted};
  }
}

std::string readCommentText(Cursor& tokens) {
  tokens.expectWords("is");
  return tokens.acceptWords("null") ? "" : tokens.quotedText();
}

}  // namespace idemcat::sql
