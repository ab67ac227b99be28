#include "model/table/table.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "model/commit/requirements.hpp"
#include "model/commit/rollback.hpp"
#include "model/commit/updates.hpp"
#include "model/properties.hpp"
#include "model/schema/format_v3.hpp"
#include "model/schema/name_mapping.hpp"
#include "model/schema/primary_key.hpp"
#include "model/schema/schema_update.hpp"
#include "model/schema/types.hpp"
#include "model/table/canonical.hpp"
#include "model/table/column_properties.hpp"
#include "model/table/difference.hpp"
#include "model/table/logs.hpp"
#include "model/table/metadata_file.hpp"
#include "model/table/partition_edits.hpp"
#include "model/table/partition_spec.hpp"
#include "model/table/reserved_properties.hpp"
#include "model/table/sort_order.hpp"
#include "model/table/stored.hpp"
#include "model/table/unused_terms.hpp"

namespace idemcat::model {
namespace {

int formatVersionAskedBy(const Properties& properties) {
  const auto asked = properties.find(kFormatVersionProperty);
  return asked != properties.end() ? parseFormatVersion(asked->second) : kDefaultFormatVersion;
}

/// Whether it may take a column away from the name that a property knows it by.
bool mayUnname(const Change& change) {
  return std::holds_alternative<RenameColumn>(change) ||
         std::holds_alternative<DropColumn>(change) ||
         std::holds_alternative<SetColumnType>(change) ||
         std::holds_alternative<RedefineColumn>(change);
}

bool haveOneLayout(const TableMetadata& a, const TableMetadata& b) {
  return a.schemas.current() == b.schemas.current() && a.specs.current() == b.specs.current() &&
         a.orders.current() == b.orders.current();
}

void append(std::vector<Difference>& differences, std::vector<Difference> more) {
  std::ranges::move(more, std::back_inserter(differences));
}

}  // namespace

struct Table::State {
  TableMetadata table;
  /// The current schema, with any edits that are not yet filed in `table`.
  SchemaEditor columns{};
  bool hasEdits = false;
  /// Of one run of alters, during which the filed schemas stay as they are.
  DroppedColumns dropped{};

  /// The table as it was before the changes that the gate has yet to judge.
  struct Baseline {
    TableMetadata outline{};
    Properties properties{};
    Consent consent = Consent::withheld;
  };
  std::unique_ptr<Baseline> baseline{};
  /// Whether it was stored in a spelling that Java fails on; nothing until it has been respelt.
  std::optional<bool> wasMisspelt = false;
  std::vector<std::string> warnings{};
  std::vector<std::string> incompatibilities{};
  std::vector<std::string> forgottenFiles{};

  void respell() {
    if (!wasMisspelt) {
      wasMisspelt = canonicalize(table);
    }
  }

  Baseline& begin(const Properties& properties) {
    if (!baseline) {
      respell();
      baseline = std::make_unique<Baseline>(Baseline{table.outline(), properties});
    }
    return *baseline;
  }

  /// Throws for a new flaw that is at least as bad as `refused`, and warns of the others.
  void passGate(const Properties& properties, Flaw::Severity refused = Flaw::Severity::hazard) {
    for (Flaw& flaw :
         judge({baseline->outline, baseline->properties}, {table, properties}, baseline->consent)) {
      if (flaw.severity >= refused) {
        throw Error(flaw.code, flaw.message);
      }
      warnings.push_back(std::move(flaw.message));
    }
  }

  /// Ends a run of alters, or a creation.
  void settle(Properties& properties) {
    if (baseline) {
      fileEdits(properties);
      dropped = {};
      discardUnfitTerms(table);
      passGate(properties);
      baseline.reset();
    }
  }

  void reread() {
    columns = SchemaEditor(schemaFromJson(table.schemas.current()), table.lastColumnId);
  }

  [[nodiscard]] Json editedSchema() {
    Json schema = schemaToJson(columns.schema());
    if (!table.isBlank()) {
      carryUnknownFields(table.schemas.current(), schema);
      canonicalizeSchema(schema);
    }
    return schema;
  }

  /// A dropped column can come back only from a schema that has it, so once a table has lost one it
  /// keeps its schemas, whether or not engines know them.
  [[nodiscard]] bool hasLostAColumn() {
    FieldIndex remaining(columns.schema().columns);
    return table.schemas.items().size() > 1 ||
           std::ranges::any_of(idsIn(schemaFromJson(table.schemas.current()).columns),
                               [&](FieldId id) { return remaining.find(id) == nullptr; });
  }

  /// However many edits there were, they make one new schema.
  void fileEdits(Properties& properties) {
    if (!std::exchange(hasEdits, false)) {
      return;
    }
    checkFullNames(columns.schema().columns);
    Json schema = editedSchema();
    if (!table.isBlank()) {
      updateNameMapping(properties, table.schemas.current(), columns.schema());
    }
    if (table.isBlank() || table.isKnownToEngines() || !hasLostAColumn()) {
      table.supersede(table.schemas, std::move(schema));
    } else {
      table.schemas.setCurrent(addTo(table.schemas, std::move(schema)));
    }
    table.lastColumnId = columns.lastId();
  }

  /// What a table below v3 can take of a change.
  std::optional<Change> fitted(const Change& change) {
    V2Losses losses;
    std::optional<Change> rest = fittedToV2(change, losses);
    if (losses.defaults > 0) {
      warnings.push_back(fmt::format("skipped {}, which a v{} table does not keep",
                                     counted(losses.defaults, "default value"),
                                     table.formatVersion));
    }
    for (const std::string& type : losses.types) {
      warnings.push_back(
          fmt::format("stored {}, since it is a v{} table", type, table.formatVersion));
    }
    return rest;
  }

  std::vector<Difference> partition(const std::vector<PartitionTerm>& terms) {
    Json spec = specFor(terms, columns, table);
    const Json& current = table.specs.current();
    FieldIndex paths(columns.schema().columns);
    std::vector<Difference> differences = listed(
        differenceBetween(kPartitioningSubject, "", formatPartitioning(termsOfSpec(current, paths)),
                          formatPartitioning(termsOfSpec(spec, paths))));
    keep(differences, differenceBetween("void partition fields", "", voidFieldNames(current),
                                        voidFieldNames(spec)));
    if (!differences.empty()) {
      table.supersede(table.specs, std::move(spec));
    }
    return differences;
  }

  template <typename FieldChange>
  std::vector<Difference> repartition(const FieldChange& change) {
    FieldIndex paths(columns.schema().columns);
    return partition(termsAfter(change, termsOfSpec(table.specs.current(), paths), columns));
  }

  std::vector<Difference> sort(const std::vector<SortTerm>& terms) {
    Json order = orderFor(terms, columns);
    FieldIndex paths(columns.schema().columns);
    auto difference = differenceBetween(
        kSortOrderSubject, "", formatSortOrder(termsOfOrder(table.orders.current(), paths)),
        formatSortOrder(termsOfOrder(order, paths)));
    if (difference) {
      table.supersede(table.orders, std::move(order));
    }
    return listed(std::move(difference));
  }
};

Table::Table(TableMetadata table) : state_(std::make_unique<State>(State{std::move(table)})) {}
Table::Table(Table&& other) noexcept = default;
Table& Table::operator=(Table&& other) noexcept = default;
Table::~Table() = default;

Table Table::create(const TableLayout& layout, Properties& properties, const Uuid& uuid,
                    const Allowances& allowances) {
  checkColumns(layout.schema.columns);
  Table made({.uuid = uuid,
              .formatVersion = formatVersionAskedBy(properties),
              .location = canonicalLocation(layout.location)});
  State& state = *made.state_;
  dropReservedProperties(properties, state.warnings);
  state.begin({});
  state.columns.allow(allowances);
  state.columns.add(nullptr, layout.schema.columns);
  state.hasEdits = true;
  for (Field* field : fieldsBehind(layout.schema.primaryKey, state.columns)) {
    field->required = true;
  }
  setPrimaryKey(layout.schema.primaryKey, state.columns);
  TableMetadata& table = state.table;
  table.supersede(table.specs, specFor(layout.partitioning, state.columns, table));
  table.supersede(table.orders, orderFor(layout.sortOrder, state.columns));
  state.fileEdits(properties);
  return made;
}

Table Table::blank(const Uuid& uuid) {
  return Table({.uuid = uuid});
}

Table::Adopted Table::adopt(const Register& request, Properties& properties, const Uuid& uuid) {
  try {
    MetadataFile file = MetadataFile::read(request.metadata, uuid);
    Table adopted = blank(uuid);
    State& state = *adopted.state_;
    state.begin({});
    state.table = std::move(file.table);
    state.table.metadataLocation = request.metadataFile;
    properties = std::move(file.properties);
    dropReservedProperties(properties, state.warnings);
    state.passGate(properties, Flaw::Severity::fatal);
    state.baseline.reset();
    state.reread();
    return {std::move(adopted), file.isReadable};
  } catch (Error& error) {
    error.addContext(request.metadataFile);
    throw;
  }
}

Table Table::load(const StoredTable& stored) {
  return readingStored([&] {
    Table loaded(TableMetadata::fromStored(stored));
    loaded.state_->wasMisspelt.reset();
    loaded.state_->reread();
    // So that a key, spec or order that cannot be read is found now, as damage.
    static_cast<void>(infoWithoutColumns(loaded.state_->table, loaded.state_->columns.schema()));
    return loaded;
  });
}

std::string Table::metadataOf(const StoredTable& stored, const Properties& properties,
                              SnapshotScope scope) {
  return readingStored(
      [&] { return TableMetadata::fromStored(stored, scope).toDocument(properties); });
}

TableInfo Table::summarize(std::string_view definition) {
  return readingStored([&] { return readDefinition(definition); });
}

std::vector<Difference> Table::alter(const Change& change, Properties& properties,
                                     const Allowances& allowances) {
  State& state = *state_;
  if (allowances.fitFormat && state.table.formatVersion < kFormatV3) {
    Allowances asItIs = allowances;
    asItIs.fitFormat = false;
    const std::optional<Change> fitted = state.fitted(change);
    return fitted ? alter(*fitted, properties, asItIs) : std::vector<Difference>();
  }
  if (State::Baseline& baseline = state.begin(properties); allowances.incompatible) {
    baseline.consent = Consent::given;
  }
  state.columns.allow(allowances);
  const Properties followers = mayUnname(change) ? columnPropertiesOf(properties) : Properties();
  const std::vector<Field> before =
      followers.empty() ? std::vector<Field>() : state.columns.schema().columns;
  std::vector<Difference> differences = std::visit(
      Overloaded{
          [&](const SetProperty& set) {
            return listed(setTableProperty(state.table, properties, set, state.warnings));
          },
          [&](const UnsetProperty& unset) { return listed(unsetProperty(properties, unset)); },
          [&](const SetPartitioning& set) { return state.partition(set.terms); },
          [&](const AddPartitionField& add) { return state.repartition(add); },
          [&](const DropPartitionField& drop) { return state.repartition(drop); },
          [&](const ReplacePartitionField& replace) { return state.repartition(replace); },
          [&](const SetSortOrder& set) { return state.sort(set.terms); },
          [&](const auto& edit) {
            auto changed = SchemaUpdate(state.columns, state.table, state.dropped,
                                        state.incompatibilities, state.warnings)(edit);
            state.hasEdits = state.hasEdits || !changed.empty();
            return changed;
          }},
      change);
  state.columns.allow({});
  if (!followers.empty()) {
    append(differences,
           followColumns(properties, followers, before, state.columns.schema().columns));
  }
  return differences;
}

std::vector<std::string> Table::takeIncompatibilities() {
  return std::exchange(state_->incompatibilities, {});
}

std::vector<Difference> Table::rollBack(const Rollback& rollback, Properties& properties,
                                        Timestamp now) {
  state_->settle(properties);
  return commit(commitFor(rollback, state_->table, now, state_->warnings), properties, now);
}

bool Table::creates(const Commit& commit) {
  return requiresCreation(listOfCommit(commit.requirements, "requirements"));
}

std::vector<Difference> Table::commit(const Commit& commit, Properties& properties, Timestamp now) {
  State& state = *state_;
  TableMetadata& table = state.table;
  state.settle(properties);
  checkRequirements(listOfCommit(commit.requirements, "requirements"), table);
  State::Baseline& before = state.begin(properties);
  before.consent = commit.allowIncompatible ? Consent::given : Consent::withheld;
  std::vector<Difference> others =
      applyUpdates(listOfCommit(commit.updates, "updates"), table, properties, now, state.warnings);
  const bool isReshaped = before.outline.isBlank() || !haveOneLayout(before.outline, table);
  if (isReshaped) {
    const std::vector<Field> columnsBefore = state.columns.schema().columns;
    state.reread();
    append(others, followColumns(properties, columnPropertiesOf(before.properties), columnsBefore,
                                 state.columns.schema().columns));
  } else if (table.lastColumnId != before.outline.lastColumnId) {
    state.reread();
  }
  state.passGate(properties);
  discardOrphanedTerms(table);

  std::vector<Difference> differences;
  if (isReshaped) {
    differences = before.outline.isBlank() ? describeNewTable(info())
                                           : describeChanges(infoOf(before.outline), info());
  }
  append(differences, std::move(others));
  state.baseline.reset();
  return differences;
}

void Table::seal(Properties& properties, Timestamp now, const std::string& defaultLocation,
                 const std::string& metadataLocation) {
  TableMetadata& table = state_->table;
  state_->respell();
  state_->settle(properties);
  if (table.location.empty()) {
    table.location = defaultLocation;
  }
  state_->forgottenFiles = stamp(table, properties, now, metadataLocation);
}

void Table::moveTo(std::string metadataLocation) {
  state_->table.metadataLocation = std::move(metadataLocation);
}

const std::vector<std::string>& Table::forgottenFiles() const {
  return state_->forgottenFiles;
}

std::vector<std::string> Table::takeWarnings() {
  return std::exchange(state_->warnings, {});
}

bool Table::tidy() {
  State& state = *state_;
  state.respell();
  return (!state.hasEdits && discardOrphanedTerms(state.table)) || *state.wasMisspelt;
}

std::vector<Flaw> Table::flaws(const Properties& properties) const {
  return judge({TableMetadata(), {}}, {state_->table, properties}, Consent::withheld);
}

int Table::nextMetadataNumber() const {
  return metadataNumberAfter(state_->table.metadataLocation);
}

Uuid Table::uuid() const {
  return state_->table.uuid;
}

int Table::formatVersion() const {
  return state_->table.formatVersion;
}

std::optional<FieldId> Table::idOf(const ColumnPath& column) {
  const std::optional<SchemaEditor::Place> place = state_->columns.tryFind(column);
  return place ? std::optional(place->field.id) : std::nullopt;
}

TableInfo Table::info() const {
  return infoOf(state_->table, state_->columns.schema());
}

const TableMetadata& Table::contents() const {
  return state_->table;
}

Json Table::currentSchema() const {
  return state_->hasEdits ? state_->editedSchema() : state_->table.schemas.current();
}

std::string Table::metadata(const Properties& properties) const {
  return state_->table.toDocument(properties);
}

StoredTable Table::store() const {
  return state_->table.toStored();
}

}  // namespace idemcat::model
