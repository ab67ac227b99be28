// The canonical JSON of a request. Stores keep this text and compare it with that of a retry, so
// what it gives for a request must never change: a new field needs a default that is left out.

#include "model/request/request_writer.hpp"

#include <functional>
#include <string>
#include <utility>

#include "base/overloaded.hpp"
#include "idemcat/error.hpp"
#include "idemcat/request.hpp"
#include "model/json/json.hpp"
#include "model/request/change.hpp"

namespace idemcat::model {
namespace {

/// Writes one JSON object, its fields in the order of the calls.
class ObjectText {
 public:
  void json(std::string_view field, std::string_view value) { open(field) += value; }
  void text(std::string_view field, std::string_view value) {
    appendJsonString(open(field), value, field);
  }
  void textIfAny(std::string_view field, std::string_view value) {
    if (!value.empty()) {
      text(field, value);
    }
  }
  void flag(std::string_view field, bool value) {
    if (value) {
      json(field, "true");
    }
  }
  /// An array of what `spell` makes of each item, unless there are none.
  template <typename Items, typename Spell>
  void textsIfAny(std::string_view field, const Items& items, Spell spell) {
    std::string array;
    for (const auto& item : items) {
      appendJsonString(array += array.empty() ? '[' : ',', std::invoke(spell, item), field);
    }
    if (!array.empty()) {
      json(field, array += ']');
    }
  }
  template <typename Number>
  void numberIfAny(std::string_view field, const std::optional<Number>& value) {
    if (value) {
      json(field, std::to_string(toInt(*value)));
    }
  }

  [[nodiscard]] bool empty() const { return out_.size() == 1; }
  std::string close() { return std::move(out_ += '}'); }

 private:
  std::string& open(std::string_view field) {
    if (!empty()) {
      out_ += ',';
    }
    appendJsonString(out_, field, "a property's key");
    return out_ += ':';
  }

  std::string out_ = "{";
};

/// `document` without its white space and with its keys sorted.
std::string canonicalDocument(std::string_view document, std::string_view what) {
  try {
    return parseJson(document).dump();
  } catch (Error& error) {
    error.addContext(what);
    throw;
  }
}

std::string changeJson(const Change& change) {
  ObjectText out;
  const auto* set = std::get_if<SetProperty>(&change);
  if (set != nullptr && set->key != kCommentProperty) {
    ObjectText property;
    property.text(set->key, set->value);
    out.json("set", property.close());
  } else {
    const ChangeText spelling = formatChange(change);
    out.text(spelling.option, spelling.value);
  }
  return out.close();
}

void writeLayout(ObjectText& out, const TableLayout& layout, std::string_view packedColumns) {
  if (!packedColumns.empty()) {
    out.text("columns", packedColumns);
  } else if (layout.schema.columns.empty()) {
    out.json("columns", "[]");
  } else {
    out.text("columns", formatColumns(layout.schema.columns));
  }
  out.textIfAny("primary_key", formatColumnPaths(layout.schema.primaryKey));
  out.textIfAny("partition_by", formatPartitioning(layout.partitioning));
  out.textIfAny("sort_by", formatSortOrder(layout.sortOrder));
  out.textIfAny("location", layout.location);
}

void writeLayout(ObjectText& out, const ViewLayout& layout) {
  out.json("schema", canonicalDocument(layout.schema, "the view's schema"));
  out.json("view_version", canonicalDocument(layout.version, "the view's version"));
  out.textIfAny("location", layout.location);
}

void writeProperties(ObjectText& out, const Properties& properties) {
  ObjectText set;
  std::string_view comment;
  for (const auto& [key, value] : properties) {
    if (key == kCommentProperty) {
      comment = value;
    } else {
      set.text(key, value);
    }
  }
  if (!set.empty()) {
    out.json("set", set.close());
  }
  out.textIfAny("comment", comment);
}

void writeFields(ObjectText& out, const Create& create, std::string_view packedColumns) {
  if (create.kind == Kind::table) {
    writeLayout(out, create.layout, packedColumns);
  } else if (create.kind == Kind::view) {
    writeLayout(out, create.view);
  }
  writeProperties(out, create.properties);
  out.flag("parents", create.parents);
  out.flag("if_not_exists", create.ifNotExists);
  out.flag("must_match", create.mustMatch);
  if (create.kind == Kind::table) {
    out.textsIfAny("columns_of", create.columnsOf, &Name::toString);
    out.flag("copy_layout", create.copyLayout);
    out.flag("allow_unusual", create.allowUnusual);
  }
  out.flag("refuse_case_twin", create.refuseCaseTwin);
}

void writeFields(ObjectText& out, const Alter& alter) {
  std::string changes = "[";
  for (const Change& change : alter.changes) {
    changes.append(changes.size() > 1 ? "," : "").append(changeJson(change));
  }
  out.json("changes", changes += ']');
  out.flag("allow_incompatible", alter.allowIncompatible);
  out.flag("allow_required", alter.allowRequired);
  out.flag("allow_unusual", alter.allowUnusual);
  out.flag("if_exists", alter.ifExists);
  out.textsIfAny("any_case", alter.anyCase, std::identity());
  out.flag("fit_format", alter.fitFormat);
}

void writeFields(ObjectText& out, const Rename& rename) {
  out.text("new_name", rename.newName.toString());
  out.flag("if_exists", rename.ifExists);
}

void writeFields(ObjectText& out, const Drop& drop) {
  out.flag("cascade", drop.cascade);
  out.flag("if_exists", drop.ifExists);
  out.flag("purge_files", drop.purgeFiles);
}

void writeFields(ObjectText& out, const Undrop& undrop) {
  out.numberIfAny("entity_id", undrop.id);
  if (undrop.newName) {
    out.text("as", undrop.newName->toString());
  }
}

void writeFields(ObjectText& out, const Rollback& rollback) {
  out.text("to", rollback.to);
}

void writeFields(ObjectText& out, const Register& adoption) {
  out.text("metadata_file", adoption.metadataFile);
  out.json("metadata", canonicalDocument(adoption.metadata, adoption.metadataFile));
  out.flag("parents", adoption.parents);
  out.flag("view", adoption.isView);
}

void writeFields(ObjectText& out, const Commit& commit) {
  const auto writeList = [&](std::string_view field, std::string_view list) {
    if (const std::string canonical = canonicalDocument(list, field); canonical != "[]") {
      out.json(field, canonical);
    }
  };
  writeList("requirements", commit.requirements);
  writeList("updates", commit.updates);
  out.flag("allow_incompatible", commit.allowIncompatible);
}

std::string opOf(const Operation& operation) {
  return std::visit(
      Overloaded{
          [](const Create& create) { return std::string("create-").append(toString(create.kind)); },
          [](const Alter&) { return std::string("alter"); },
          [](const Rename&) { return std::string("rename"); },
          [](const Drop&) { return std::string("drop"); },
          [](const Undrop&) { return std::string("undrop"); },
          [](const Register&) { return std::string("register"); },
          [](const Commit&) { return std::string("commit"); },
          [](const Rollback&) { return std::string("rollback"); },
      },
      operation);
}

}  // namespace

std::string canonicalJson(const Request& request, std::string_view packedColumns) {
  ObjectText out;
  out.text("op", opOf(request.operation));
  out.text("name", request.name().toString());
  std::visit(Overloaded{[&](const Create& create) { writeFields(out, create, packedColumns); },
                        [&](const auto& other) { writeFields(out, other); }},
             request.operation);
  out.numberIfAny("if_version", request.ifVersion);
  out.numberIfAny("if_id", request.ifId);
  if (request.ifKind) {
    out.text("if_kind", toString(*request.ifKind));
  }
  if (request.ifDefinition) {
    out.text("if_definition", request.ifDefinition->toString());
  }
  return out.close();
}

}  // namespace idemcat::model

namespace idemcat {

const Name& Request::name() const {
  return std::visit([](const auto& any) -> const Name& { return any.name; }, operation);
}

std::string Request::toJson() const {
  return model::canonicalJson(*this, {});
}

}  // namespace idemcat
