#include "model/request/request_reader.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/json/json_reader.hpp"
#include "model/properties.hpp"
#include "model/request/change.hpp"

namespace idemcat::model {
namespace {

/// Parses the text of a field, and names that field in a failure.
template <typename Parse>
auto within(std::string_view field, Parse parse) {
  try {
    return parse();
  } catch (Error& error) {
    error.addContext(field);
    throw;
  }
}

Name nameField(const JsonObject& fields, std::string_view field) {
  return Name::parse(fields.word(field));
}

/// A list that may be left out, read by `parse` from its comma-separated text.
template <typename Item>
std::vector<Item> listField(const JsonObject& fields, std::string_view field,
                            std::vector<Item> (*parse)(std::string_view)) {
  const Json* value = fields.find(field);
  if (value == nullptr) {
    return {};
  }
  const std::string list = listFrom(*value, field);
  return within(field, [&] { return parse(list); });
}

std::string propertyValueFrom(const Json& value, std::string_view key) {
  // A fraction is refused, because JSON does not tell 1.10 from 1.1.
  if (value.is_number_integer() || value.is_boolean()) {
    return value.dump();
  }
  return value.is_string() ? value.get<std::string>()
                           : textFrom(value, "the value of property " + abbreviate(key));
}

/// The changes of `{option: value}`, where an array stands for the option repeated or, if the
/// option takes a list, for that list.
void readOption(std::string_view option, const Json& value, std::vector<Change>& changes,
                Notes* notes) {
  const auto add = [&](std::string_view text) {
    std::ranges::move(within(option, [&] { return parseChange(option, text, notes); }),
                      std::back_inserter(changes));
  };
  const ChangeOption::Takes takes = findChangeOption(option)->takes;
  if (option == "set" && value.is_object()) {
    for (const auto& [key, item] : value.get_ref<const Json::object_t&>()) {
      changes.emplace_back(SetProperty{key, propertyValueFrom(item, key)});
    }
  } else if (takes == ChangeOption::Takes::list) {
    add(listFrom(value, option));
  } else if (value.is_array() && takes == ChangeOption::Takes::item) {
    for (const Json& item : value) {
      add(textFrom(item, option));
    }
  } else {
    add(textFrom(value, option));
  }
}

void readChange(const Json& change, std::vector<Change>& changes, Notes* notes) {
  static const std::vector<std::string> kOptions = changeOptions();
  if (!change.is_object() || change.empty()) {
    refuseValue("each change", R"(an object such as {"add_column":"email string"})", change);
  }
  for (const auto& field : change.get_ref<const Json::object_t&>()) {
    if (std::ranges::find(kOptions, field.first) == kOptions.end()) {
      throw UnknownField(field.first, "a change", kOptions);
    }
  }
  if (change.size() > 1) {
    fail(ErrorCode::invalid,
         "{} holds several changes, and an object's fields have no order; give each its own object",
         abbreviate(change.dump()));
  }
  readOption(change.begin().key(), change.front(), changes, notes);
}

Properties readProperties(const JsonObject& fields) {
  std::vector<Change> settings;
  for (const std::string_view option : {"set", "comment"}) {
    if (const Json* value = fields.find(option)) {
      readOption(option, *value, settings, nullptr);
    }
  }
  Properties properties;
  for (Change& setting : settings) {
    auto& [key, value] = std::get<SetProperty>(setting);
    if (!clearsComment(key, value) && !properties.try_emplace(key, std::move(value)).second) {
      fail(ErrorCode::invalid, "the property {} is given twice; keep one", abbreviate(key));
    }
  }
  return properties;
}

TableLayout readLayout(const JsonObject& fields, Notes* notes) {
  TableLayout layout;
  if (const Json& columns = fields.at("columns"); !columns.empty() || !columns.is_array()) {
    const std::string list = listFrom(columns, "columns");
    layout.schema.columns = within("columns", [&] { return parseColumns(list, notes); });
  }
  layout.schema.primaryKey = listField(fields, "primary_key", ColumnPath::parseList);
  layout.partitioning = listField(fields, "partition_by", parsePartitioning);
  layout.sortOrder = listField(fields, "sort_by", parseSortOrder);
  layout.location = fields.optionalWord("location").value_or("");
  return layout;
}

std::vector<Name> namesField(const JsonObject& fields, std::string_view field) {
  std::vector<Name> names;
  for (const std::string& text : fields.optionalTexts(field)) {
    names.push_back(within(field, [&] { return Name::parse(text); }));
  }
  return names;
}

ViewLayout readViewLayout(const JsonObject& fields) {
  return {.schema = fields.object("schema").dump(),
          .version = fields.object("view_version").dump(),
          .location = std::string(fields.optionalWord("location").value_or(""))};
}

template <Kind kCreated>
Operation readCreate(const JsonObject& fields, Name name, Notes* notes) {
  return Create{.kind = kCreated,
                .name = std::move(name),
                .properties = readProperties(fields),
                .layout = kCreated == Kind::table ? readLayout(fields, notes) : TableLayout{},
                .parents = fields.optionalFlag("parents"),
                .ifNotExists = fields.optionalFlag("if_not_exists"),
                .mustMatch = fields.optionalFlag("must_match"),
                .columnsOf = namesField(fields, "columns_of"),
                .copyLayout = fields.optionalFlag("copy_layout"),
                .allowUnusual = fields.optionalFlag("allow_unusual"),
                .refuseCaseTwin = fields.optionalFlag("refuse_case_twin"),
                .view = kCreated == Kind::view ? readViewLayout(fields) : ViewLayout{}};
}

Operation readAlter(const JsonObject& fields, Name name, Notes* notes) {
  const std::vector<std::string> anyCase = fields.optionalTexts("any_case");
  Alter alter{.name = std::move(name),
              .changes = {},
              .allowIncompatible = fields.optionalFlag("allow_incompatible"),
              .allowRequired = fields.optionalFlag("allow_required"),
              .ifExists = fields.optionalFlag("if_exists"),
              .anyCase = {anyCase.begin(), anyCase.end()},
              .allowUnusual = fields.optionalFlag("allow_unusual"),
              .fitFormat = fields.optionalFlag("fit_format")};
  const Json& changes = fields.at("changes");
  if (changes.is_array()) {
    for (const Json& change : changes) {
      readChange(change, alter.changes, notes);
    }
  } else {
    readChange(changes, alter.changes, notes);
  }
  return alter;
}

Operation readRename(const JsonObject& fields, Name name, Notes* /*notes*/) {
  return Rename{std::move(name), nameField(fields, "new_name"), fields.optionalFlag("if_exists")};
}

Operation readDrop(const JsonObject& fields, Name name, Notes* /*notes*/) {
  return Drop{std::move(name), fields.optionalFlag("cascade"), fields.optionalFlag("if_exists"),
              fields.optionalFlag("purge_files")};
}

Operation readUndrop(const JsonObject& fields, Name name, Notes* /*notes*/) {
  const bool asId = hasEntityIdAsId(fields);
  if (asId && fields.find("entity_id") != nullptr) {
    fail(ErrorCode::invalid, "id and entity_id both give an entity; a step's own id is a string");
  }
  return Undrop{std::move(name), fields.optionalCount<EntityId>(asId ? "id" : "entity_id"),
                fields.has("as") ? std::optional(nameField(fields, "as")) : std::nullopt};
}

Operation readRollback(const JsonObject& fields, Name name, Notes* /*notes*/) {
  const Json& to = fields.at("to");
  return Rollback{std::move(name),
                  to.is_number_integer() ? to.dump() : std::string(fields.word("to"))};
}

Operation readRegister(const JsonObject& fields, Name name, Notes* /*notes*/) {
  const Json* metadata = fields.find("metadata");
  if (metadata == nullptr) {
    throw makeError(
        ErrorCode::invalid,
        "a request reads no files, so register needs the file's contents in \"metadata\"")
        .advise("{} prints such a request", Means::command("idemcat register --dry-run --json"));
  }
  if (!metadata->is_object()) {
    refuseValue("metadata", "the metadata file's JSON object", *metadata);
  }
  return Register{std::move(name), std::string(fields.word("metadata_file")), metadata->dump(),
                  fields.optionalFlag("parents"), fields.optionalFlag("view")};
}

Operation readCommit(const JsonObject& fields, Name name, Notes* /*notes*/) {
  const auto list = [&](std::string_view field) -> std::string {
    const Json* value = fields.find(field);
    if (value != nullptr && !value->is_array()) {
      refuseValue(field, "an array", *value);
    }
    return value != nullptr ? value->dump() : "[]";
  };
  return Commit{std::move(name), list("requirements"), list("updates"),
                fields.optionalFlag("allow_incompatible")};
}

struct OperationForm {
  std::string_view op;
  Operation (*read)(const JsonObject&, Name, Notes*);
  std::vector<std::string_view> fields;
};

const OperationForm& formOf(const JsonObject& fields) {
  static const std::vector<std::string_view> kOfCreates{
      "set", "comment", "parents", "if_not_exists", "must_match", "refuse_case_twin"};
  static const std::vector<OperationForm> kForms{
      {"create-metalake", readCreate<Kind::metalake>, kOfCreates},
      {"create-catalog", readCreate<Kind::catalog>, kOfCreates},
      {"create-schema", readCreate<Kind::schema>, kOfCreates},
      {"create-table",
       readCreate<Kind::table>,
       {"columns", "primary_key", "partition_by", "sort_by", "location", "set", "comment",
        "parents", "if_not_exists", "must_match", "columns_of", "copy_layout", "allow_unusual",
        "refuse_case_twin"}},
      {"create-view",
       readCreate<Kind::view>,
       {"schema", "view_version", "location", "set", "comment", "parents", "if_not_exists",
        "must_match", "refuse_case_twin"}},
      {"alter",
       readAlter,
       {"changes", "allow_incompatible", "allow_required", "allow_unusual", "if_exists", "any_case",
        "fit_format"}},
      {"rename", readRename, {"new_name", "if_exists"}},
      {"drop", readDrop, {"cascade", "if_exists", "purge_files"}},
      {"undrop", readUndrop, {"entity_id", "as"}},
      {"rollback", readRollback, {"to"}},
      {"register", readRegister, {"metadata_file", "metadata", "parents", "view"}},
      {"commit", readCommit, {"requirements", "updates", "allow_incompatible"}},
  };
  const std::string_view op = fields.word("op");
  const auto form = std::ranges::find(kForms, op, &OperationForm::op);
  if (form == kForms.end()) {
    std::vector<std::string> known;
    known.reserve(kForms.size());
    for (const OperationForm& each : kForms) {
      known.emplace_back(each.op);
    }
    fail(ErrorCode::invalid, "unknown op \"{}\"{}", abbreviate(op), adviceOn(op, known));
  }
  return *form;
}

/// Explains the flags that a request spells in another way.
void refuseFlagsAsFields(const JsonObject& fields, std::string_view op) {
  if (op == "create-table" && fields.find("schema_file") != nullptr) {
    throw makeError(ErrorCode::invalid,
                    R"(a request reads no files, so it has "columns" in place of "schema_file")")
        .advise("{} prints them",
                Means::command("idemcat create-table --schema-file FILE --dry-run --json"));
  }
  if (op == "alter" && fields.find("changes") == nullptr) {
    for (const std::string& option : changeOptions()) {
      if (fields.find(option) != nullptr) {
        fail(ErrorCode::invalid, R"({0} goes in the list of changes: "changes":[{{"{0}":...}}])",
             option);
      }
    }
  }
}

std::optional<Kind> readIfKind(const JsonObject& fields) {
  const auto word = fields.optionalWord("if_kind");
  const auto kind = word ? kindFromString(*word) : std::nullopt;
  if (word && !kind) {
    refuseValue("if_kind", "metalake, catalog, schema, table or view", *word);
  }
  return kind;
}

std::optional<Uuid> readIfDefinition(const JsonObject& fields) {
  const auto word = fields.optionalWord("if_definition");
  return word ? std::optional(within("if_definition", [&] { return Uuid::parse(*word); }))
              : std::nullopt;
}

}  // namespace

bool hasEntityIdAsId(const JsonObject& fields) {
  const Json* id = fields.find("id");
  return id != nullptr && id->is_number() && fields.optionalWord("op") == "undrop";
}

Request readRequest(const JsonObject& fields, std::span<const std::string_view> callersFields,
                    Notes* notes) {
  static constexpr std::array<std::string_view, 2> kHead{"op", "name"};
  static constexpr std::array<std::string_view, 4> kConditions{"if_version", "if_id", "if_kind",
                                                               "if_definition"};
  const OperationForm& form = formOf(fields);
  refuseFlagsAsFields(fields, form.op);
  fields.allowOnly({kHead, form.fields, kConditions, callersFields}, form.op);
  return {.operation = form.read(fields, nameField(fields, "name"), notes),
          .ifVersion = fields.optionalCount<Version>("if_version"),
          .ifId = fields.optionalCount<EntityId>("if_id"),
          .ifKind = readIfKind(fields),
          .ifDefinition = readIfDefinition(fields)};
}

}  // namespace idemcat::model

namespace idemcat {

Request Request::fromJson(std::string_view json, Notes* notes) {
  static constexpr std::array<std::string_view, 1> kId{"id"};
  const model::Json object = model::JsonReader(json, model::kMaxRequestDepth).last();
  const model::JsonObject fields = model::requestFields(object);
  return model::readRequest(fields, std::span(kId).first(hasEntityIdAsId(fields) ? 1 : 0), notes);
}

}  // namespace idemcat
