#include "rest/metadata_response.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rest/http/url.hpp"
#include "rest/protocol_names.hpp"

namespace idemcat::rest {
namespace {

/// The metadata is spliced in as it is: parsing it again would cost more than a commit.
std::string loadResult(const std::string& file, const std::string& metadata,
                       const Json& others = Json::object()) {
  const std::string head = fmt::format(R"({{"metadata-location":{},"metadata":)",
                                       (file.empty() ? Json() : Json(file)).dump());
  const std::string tail = others.empty() ? "}" : others.dump().replace(0, 1, ",");
  std::string body;
  body.reserve(head.size() + metadata.size() + tail.size());
  return std::move(body.append(head).append(metadata).append(tail));
}

}  // namespace

SnapshotScope snapshotsAskedFor(const Fields& query) {
  const std::string word = lowerCase(lookUp(query, "snapshots").value_or("all"));
  if (word != "all" && word != "refs") {
    fail(ErrorCode::invalid, "snapshots is '{}'; give all or refs", abbreviate(word));
  }
  return word == "all" ? SnapshotScope::all : SnapshotScope::refs;
}

void failOnUnreadableRow(const Entity& entity) {
  fail(ErrorCode::damaged, "the row of {} {} is unreadable", toString(entity.kind),
       entity.name.toString());
}

HttpResponse tableResponse(const Entity& table, const Json& access, SnapshotScope snapshots) {
  if (!table.table || table.table->metadata.empty()) {
    failOnUnreadableRow(table);
  }
  const std::string& file = table.table->metadataLocation;
  HttpResponse response{.status = 200, .body = loadResult(file, table.table->metadata, access)};
  if (access.contains("storage-credentials")) {
    response.headers["Cache-Control"] = "no-store";
  } else if (!file.empty()) {
    response.headers["ETag"] = entityTagOf(table, snapshots);
  }
  return response;
}

HttpResponse viewResponse(const Entity& view) {
  if (!view.view || view.view->metadata.empty()) {
    failOnUnreadableRow(view);
  }
  return {.status = 200, .body = loadResult(view.view->metadataLocation, view.view->metadata)};
}

const Entity& writtenEntity(const WriteResult& result, const Name& name, ErrorType missing) {
  if (!result.entity) {
    throw RestError(
        missing, fmt::format("the request took effect, but {} was purged since", name.toString()));
  }
  return *result.entity;
}

// Ids and versions recur in a store that was restored from a backup, but a file's name never does.
std::string entityTagOf(const Entity& table, SnapshotScope snapshots) {
  const std::string identity =
      fmt::format("{} {} {} {}", toInt(table.id), toInt(table.version),
                  snapshots == SnapshotScope::all, table.table.value().metadataLocation);
  return fmt::format(R"("{}")", Uuid::fromText(identity).toString());
}

bool namesTag(std::string_view ifNoneMatch, std::string_view tag) {
  return std::ranges::any_of(piecesOf(ifNoneMatch, ','), [&](const std::string& piece) {
    const std::string_view listed = trimmed(piece);
    return listed == "*" || listed.substr(listed.starts_with("W/") ? 2 : 0) == tag;
  });
}

}  // namespace idemcat::rest
