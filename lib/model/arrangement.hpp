#pragma once

// How a table's rows are arranged: its partition specs and sort orders, in Iceberg's JSON.

#include <vector>

#include "model/columns.hpp"
#include "model/table_metadata.hpp"

namespace idemcat::model {

/// Each throws `invalid` for a malformed term, or one whose column `paths` cannot find.
/// The fields that a v1 table has dropped are left out.
std::vector<PartitionTerm> termsOfSpec(const Json& spec, PathFinder& paths);
std::vector<SortTerm> termsOfOrder(const Json& order, PathFinder& paths);

/// The spec that partitions `table` by `terms`. A term that the table has had keeps its field id;
/// the others raise `lastPartitionId`. Throws `invalid` or `notFound`.
Json specFor(const std::vector<PartitionTerm>& terms, Columns& columns, TableMetadata& table);
Json orderFor(const std::vector<SortTerm>& terms, Columns& columns);

/// Gives ids to the fields that lack them, as v1 specs may, and raises `lastPartitionId`.
void numberPartitionFields(Json& spec, int& lastPartitionId);

/// Throws `invalid` for a malformed term.
void checkSortFields(const Json& order);

/// Throws `invalid` unless the current spec and order make sense for these columns.
void checkArrangement(const TableMetadata& table, Columns& columns);

/// Whether a term of a spec or an order reads one of these columns.
bool readsAny(const Json& specOrOrder, const std::vector<FieldId>& ids);

/// Throws `invalid` if a partition field other than the column's own identity is called `name`.
void requireNoPartitionNamed(const TableMetadata& table, const std::string& name, FieldId column);

/// What a reader is told of the table, given its current schema.
TableInfo infoOf(const TableMetadata& table, BoundSchema schema);
TableInfo infoOf(const TableMetadata& table);

}  // namespace idemcat::model
