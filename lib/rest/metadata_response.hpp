#pragma once

// A table or a view as routes answer with it, and the tag by which a client asks whether a table
// has changed.

#include <string>
#include <string_view>

#include "idemcat/entity.hpp"
#include "idemcat/reports.hpp"
#include "idemcat/snapshot.hpp"
#include "model/json/json.hpp"
#include "rest/errors.hpp"
#include "rest/http/message.hpp"

namespace idemcat::rest {

/// By the parameter `snapshots`. Throws `invalid`.
SnapshotScope snapshotsAskedFor(const Fields& query);

/// Throws `damaged`, for a table or a view that came without its definition.
[[noreturn]] void failOnUnreadableRow(const Entity& entity);

/// A LoadTableResult, with the members of `access`. `table` has its metadata. There is an ETag
/// unless the table is only staged, or comes with credentials, which expire.
HttpResponse tableResponse(const Entity& table, const model::Json& access,
                           SnapshotScope snapshots = SnapshotScope::all);

/// A LoadViewResult. `view` has its metadata.
HttpResponse viewResponse(const Entity& view);

/// What a write to `name` left, even if a replay finds it dropped. Throws `missing` if it is
/// purged.
const Entity& writtenEntity(const WriteResult& result, const Name& name, ErrorType missing);

/// The ETag of tableResponse(), the same on every server. It needs no metadata.
std::string entityTagOf(const Entity& table, SnapshotScope snapshots);

/// Whether the value of an If-None-Match header names `tag` (RFC 9110, section 13.1.2).
bool namesTag(std::string_view ifNoneMatch, std::string_view tag);

}  // namespace idemcat::rest
