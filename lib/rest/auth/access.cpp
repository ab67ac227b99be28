#include "rest/auth/access.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rest/auth/access_token.hpp"
#include "rest/auth/token_route.hpp"

namespace idemcat::rest {
namespace {

/// Takes a time that depends on the length of `offered` alone. `secret` is not empty.
bool equalsSecret(std::string_view offered, std::string_view secret) {
  volatile std::size_t difference = offered.size() ^ secret.size();
  for (std::size_t i = 0; i < offered.size(); ++i) {
    difference = difference | static_cast<unsigned char>(offered[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

Refusal notAuthorized(const std::string& message) {
  return {status::kUnauthorized, message, {{"WWW-Authenticate", "Bearer"}}};
}

void requireBearer(const HttpRequest& request, std::string_view token) {
  if (!equalsSecret(credentialsOf(request, "bearer").value_or(""), token)) {
    throw notAuthorized(
        "the bearer token is missing or wrong; set the client's `token` to the one that this "
        "server was given");
  }
}

const Principal& requirePrincipal(const HttpRequest& request, const Principals& principals,
                                  Timestamp now) {
  const std::optional<Proof> proof =
      examineBearer(principals, credentialsOf(request, "bearer").value_or(""));
  if (!proof) {
    throw notAuthorized(
        "the bearer token is missing or wrong; set the client's `credential` to NAME:SECRET, or "
        "its `token` to the secret");
  }
  if (proof->expiry <= now) {
    throw notAuthorized("the access token has expired; get another from /v1/oauth/tokens");
  }
  return *proof->principal;
}

/// A stranger cannot make the server keep a large body.
void requireSmallBody(const HttpRequest& request) {
  constexpr std::size_t kLongest = 16384;
  const std::string length = lookUp(request.headers, "content-length").value_or("0");
  if (request.headers.contains("transfer-encoding") ||
      std::strtoull(length.c_str(), nullptr, 10) > kLongest) {
    throw Refusal(
        status::kTooLarge,
        fmt::format("this path takes a body only with a Content-Length of at most {}", kLongest));
  }
}

/// A page whose own name was pointed at this machine still sends that name as Host.
void requireLocalHost(const HttpRequest& request) {
  const std::string authority = lowerCase(lookUp(request.headers, "host").value_or(""));
  const std::size_t end = authority.find_last_not_of("0123456789");
  const bool hasPort = end != std::string::npos && authority[end] == ':';
  if (!isLoopback(hasPort ? authority.substr(0, end) : authority)) {
    throw Refusal(status::kForbidden,
                  fmt::format("the Host '{}' is not a loopback address; connect to 127.0.0.1 or "
                              "localhost, since this server has no token",
                              abbreviate(authority)));
  }
}

/// Browsers add these headers, and pages cannot take them away. `none` is the address bar.
void requireNoWebPage(const HttpRequest& request) {
  if (request.headers.contains("origin") ||
      lookUp(request.headers, "sec-fetch-site").value_or("none") != "none") {
    throw Refusal(status::kForbidden, "a server without a token takes no requests from web pages");
  }
}

/// A page can post a form or plain text to any server, but JSON only with that server's consent.
void requireJson(const HttpRequest& request) {
  if (const std::string type = mediaTypeOf(request); type != "application/json") {
    throw Refusal(
        status::kWrongMediaType,
        fmt::format("the Content-Type is '{}'; send JSON, as application/json", abbreviate(type)));
  }
}

}  // namespace

Access::Access(std::string_view tokenFile) {
  tokenFile = withoutByteOrderMark(tokenFile);
  requireUtf8(tokenFile, "the token");
  token_ = trimmed(tokenFile);
  const auto fits = [](unsigned char c) { return std::isgraph(c) != 0 && c != '"' && c != '\''; };
  if (token_->empty() || !std::ranges::all_of(*token_, fits)) {
    fail(ErrorCode::invalid,
         "it must hold the token alone: one line of ASCII without spaces or quotes, such as "
         "`openssl rand -hex 32` prints");
  }
}

Access::Access(Principals principals, Clock clock)
    : principals_(std::move(principals)), clock_(std::move(clock)) {}

void Access::requireSafe(const Address& address) const {
  if (!asksForCredentials() && !isLoopback(address.host())) {
    throw makeError(ErrorCode::invalid, "other machines can reach {}, and could change every table",
                    address.toString())
        .advise("add {} FILE or {} FILE, or listen on 127.0.0.1", Means::option("principals"),
                Means::option("token-file"));
  }
}

void Access::screen(const HttpRequest& request) const {
  if (openRouteOf(request)) {
    requireSmallBody(request);
    return;
  }
  std::ignore = identify(request);
  if (request.method == "POST") {
    requireJson(request);
  }
}

std::optional<OpenRoute> Access::openRouteOf(const HttpRequest& request) const {
  const std::string path = request.target.substr(0, request.target.find('?'));
  if (path == "/health" && onlyReads(request.method)) {
    return OpenRoute::health;
  }
  if (path == "/v1/oauth/tokens" && request.method == "POST" && principals_) {
    return OpenRoute::tokens;
  }
  return std::nullopt;
}

Caller Access::identify(const HttpRequest& request) const {
  if (principals_) {
    return requirePrincipal(request, *principals_, clock_()).caller;
  }
  if (token_) {
    requireBearer(request, *token_);
  } else {
    requireLocalHost(request);
    requireNoWebPage(request);
  }
  return {.name = "rest@" + request.peer, .write = {Name()}};
}

HttpResponse Access::answerTokenRequest(const HttpRequest& request) const {
  return grantToken(principals_.value(), request, clock_());
}

}  // namespace idemcat::rest
