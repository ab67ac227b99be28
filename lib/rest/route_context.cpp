#include "rest/route_context.hpp"

#include <charconv>
#include <limits>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "model/commit/requirements.hpp"
#include "rest/location_guard.hpp"
#include "rest/reference_phrases.hpp"

namespace idemcat::rest {
namespace {

std::size_t pageSizeOf(const Fields& query) {
  constexpr std::size_t kUsualPageSize = 1000;
  if (!query.contains("pageToken")) {
    return std::numeric_limits<std::size_t>::max();
  }
  const std::optional<std::string> text = lookUp(query, "pageSize");
  if (!text) {
    return kUsualPageSize;
  }
  std::size_t size = 0;
  const char* end = text->data() + text->size();
  if (std::from_chars(text->data(), end, size).ptr != end || size == 0) {
    fail(ErrorCode::invalid, "pageSize is '{}'; give a whole number from 1 up", abbreviate(*text));
  }
  return size;
}

using Write = std::function<WriteResult(const WriteOptions&)>;

/// Throws `keyReused` if the key is live for another request.
bool wouldReplay(const Write& write, WriteOptions options) {
  options.dryRun = true;
  try {
    return options.key && write(options).outcome == Outcome::replayed;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::keyReused || error.code() == ErrorCode::busy) {
      throw;
    }
    return false;
  }
}

void checkUnlessReplay(const RouteContext::Check& check, const Write& write,
                       const WriteOptions& options) {
  try {
    if (check) {
      check();
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::busy || !wouldReplay(write, options)) {
      throw;
    }
  }
}

/// `write` carries out `requests`.
WriteResult writeChecked(RouteContext& context, const std::vector<const Request*>& requests,
                         const RouteContext::Check& check, const Write& write) {
  for (const Request* request : requests) {
    context.store.requireRightsFor(*request);
  }
  try {
    checkUnlessReplay(check, write, context.writeOptions);
    WriteResult result = write(context.writeOptions);
    context.replayed = result.outcome == Outcome::replayed;
    context.warnings = result.warnings;
    return result;
  } catch (const model::RequirementFailed& failure) {
    throw headedBy("Requirement failed: " + failure.summary(), failure);
  } catch (const Error& error) {
    for (const Request* request : requests) {
      rephraseIfAbout(*request, error, context.store);
    }
    throw;
  }
}

/// What `key` registered, if that was this file. By now an engine may have deleted it.
std::optional<Register> earlierRegistration(const RouteContext& context,
                                            const std::optional<Key>& key, const Name& name,
                                            std::string_view file) {
  const std::optional<WindowReport> report = key ? context.store.findKey(*key) : std::nullopt;
  if (!report || !report->keys.front().live || !report->keys.front().origin) {
    return std::nullopt;
  }
  const Json request = Json::parse(report->keys.front().origin->request);
  const JsonObject first(request, "the key's first request");
  if (!first.has("metadata_file") || first.text("metadata_file") != file) {
    return std::nullopt;
  }
  return Register{name, std::string(file), first.object("metadata").dump()};
}

}  // namespace

JsonObject RouteContext::body() {
  constexpr std::string_view kWhat = "the request's body";
  try {
    parsedBody = model::parseJson(bodyText);
  } catch (Error& error) {
    error.addContext(kWhat);
    throw;
  }
  return {parsedBody, kWhat};
}

void RouteContext::requireSameIdentifier(const JsonObject& body) const {
  if (body.has("identifier")) {
    if (const Name named = identifierField(body, "identifier", name); named != name) {
      fail(ErrorCode::invalid, "`identifier` names {}, but the path names {}; make them agree",
           named.toString(), name.toString());
    }
  }
}

Entity RouteContext::require(Kind kind, const ShowOptions& options) const {
  try {
    Entity entity = store.show(name, options);
    if (entity.kind != kind) {
      fail(ErrorCode::notFound, "{} is a {}, not a {}", name.toString(), toString(entity.kind),
           toString(kind));
    }
    return entity;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::notFound) {
      throw headedBy(doesNotExist(kind, name), error);
    }
    throw;
  }
}

Entity RouteContext::load(Kind kind, SnapshotScope snapshots) const {
  // A damaged window is no loss to a reader.
  Entity entity =
      require(kind, {.withMetadata = true, .checkWindow = false, .snapshots = snapshots});
  if (!entity.damage.empty()) {
    fail(ErrorCode::damaged, "{} {} is damaged ({})", toString(kind), name.toString(),
         entity.damage.front());
  }
  return entity;
}

// The token is the last name of the page before, so it holds on any server and through any write.
HttpResponse RouteContext::page(const Name& parent, Kind kind, std::string_view field,
                                Json (*describe)(const Name&)) const {
  const std::size_t size = pageSizeOf(query);
  std::string last = lookUp(query, "pageToken").value_or("");
  Json items = Json::array();
  bool more = false;
  store.list(parent, {.after = last}, [&](const Entity& child) {
    if (child.kind != kind) {
      return true;
    }
    more = items.size() == size;
    if (!more) {
      items.push_back(describe(child.name));
      last = child.name.parts().back();
    }
    return !more;
  });
  return jsonResponse({{field, std::move(items)}, {"next-page-token", more ? Json(last) : Json()}});
}

WriteResult RouteContext::write(const Request& request, const Check& check) {
  return writeChecked(*this, {&request}, check,
                      [&](const WriteOptions& options) { return store.write(request, options); });
}

WriteResult RouteContext::write(const Request& request, const Request& asReleased,
                                const Check& check) {
  try {
    return write(request, check);
  } catch (const Error& error) {
    const auto first =
        error.code() == ErrorCode::keyReused ? store.findKey(*writeOptions.key) : std::nullopt;
    // Release 1 gave its writes no numbers.
    if (!first || !first->keys.front().origin || first->keys.front().origin->write) {
      throw;
    }
    return write(asReleased, check);
  }
}

WriteResult RouteContext::apply(std::span<const Step> steps, const Check& check) {
  std::vector<const Request*> requests;
  requests.reserve(steps.size());
  for (const Step& step : steps) {
    requests.push_back(&step.request);
  }
  return writeChecked(*this, requests, check, [&](const WriteOptions& options) {
    return std::move(store.apply(steps, options).back());
  });
}

Register registrationOf(const RouteContext& context, const std::optional<Key>& key,
                        const Name& name, std::string_view file) {
  std::optional<Register> earlier = earlierRegistration(context, key, name, file);
  return earlier ? std::move(*earlier) : context.locationGuard().readRegistration(name, file);
}

std::optional<Entity> findOfKind(const GuardedCatalog& store, const Name& name, Kind kind) {
  std::optional<Entity> entity = store.find(name);
  return entity && entity->kind == kind ? entity : std::nullopt;
}

HttpResponse jsonResponse(const Json& body) {
  return {.status = 200, .body = body.dump()};
}

}  // namespace idemcat::rest
