#include "rest/http/in_flight_request.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include <fmt/core.h>
#include <poll.h>

#include "base/text.hpp"
#include "idemcat/time.hpp"
#include "rest/http/url.hpp"

namespace idemcat::rest {
namespace {

MHD_Result addHeader(void* fields, MHD_ValueKind /*kind*/, const char* name, const char* value) {
  const auto [header, isNew] = static_cast<Fields*>(fields)->try_emplace(lowerCase(name));
  header->second.append(isNew ? "" : ", ").append(trimmed(value));
  return MHD_YES;
}

std::string peerOf(MHD_Connection* connection) {
  const auto* client = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
  return Address(*client->client_addr).host();
}

int socketOf(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/// Null on a plain connection.
gnutls_session_t tlsSessionOf(MHD_Connection* connection) {
  const auto* info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
  return info != nullptr ? static_cast<gnutls_session_t>(info->tls_session) : nullptr;
}

/// For a short text, on a connection that is about to close.
void sendDirectly(MHD_Connection* connection, std::string_view text) {
  if (gnutls_session_t session = tlsSessionOf(connection)) {
    gnutls_record_send(session, text.data(), text.size());
  } else {
    send(socketOf(connection), text.data(), text.size(), MSG_NOSIGNAL);
  }
}

/// Closing a socket that has unread input resets it, which can cost the client the answer. So this
/// discards input until the client closes, or for a moment.
void letClientFinish(MHD_Connection* connection) {
  if (gnutls_session_t session = tlsSessionOf(connection)) {
    gnutls_bye(session, GNUTLS_SHUT_WR);
  }
  const int socket = socketOf(connection);
  constexpr Duration kPatience{1000};
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  shutdown(socket, SHUT_WR);
  std::array<char, 16384> discarded{};
  pollfd input{.fd = socket, .events = POLLIN};
  while (std::chrono::steady_clock::now() < deadline && poll(&input, 1, kPatience.count()) > 0 &&
         recv(socket, discarded.data(), discarded.size(), 0) > 0) {
  }
}

ssize_t readBufferFile(void* source, std::uint64_t offset, char* buffer, std::size_t room) {
  const BodyBuffer& body = *static_cast<const BodyBuffer*>(source);
  const std::size_t size = std::min<std::size_t>(room, body.size() - offset);
  return body.readFile(offset, {buffer, size}) ? static_cast<ssize_t>(size)
                                               : MHD_CONTENT_READER_END_WITH_ERROR;
}

/// The body is not copied, and must last until it is sent.
MHD_Response* newResponseOf(BodyBuffer& body) {
  if (const std::optional<std::string_view> text = body.inMemory()) {
    return MHD_create_response_from_buffer(text->size(), const_cast<char*>(text->data()),
                                           MHD_RESPMEM_PERSISTENT);
  }
  return MHD_create_response_from_callback(body.size(), BodyBuffer::kUncountedBytes, readBufferFile,
                                           &body, nullptr);
}

}  // namespace

Refusal comeBackLater(std::string_view cause) {
  return {status::kUnavailable,
          fmt::format("the server {}; try again later", cause),
          {{"Retry-After", "1"}}};
}

InFlightRequest::InFlightRequest(MHD_Connection* connection, std::string_view target,
                                 std::optional<Refusal> refusal, const HttpHandlers& handlers,
                                 const Limits& limits, Capacity& capacity)
    : connection_(connection),
      handlers_(handlers),
      limits_(limits),
      capacity_(capacity),
      peer_(peerOf(connection)),
      target_(target),
      state_(AwaitingHead{std::move(refusal)}) {}

bool InFlightRequest::advance(std::string_view method, std::string_view piece) {
  try {
    return advanceOrRefuse(method, piece);
  } catch (const std::system_error& error) {
    return refuse(refusalForNoRoom(error), !piece.empty());
  }
}

bool InFlightRequest::advanceOrRefuse(std::string_view method, std::string_view piece) {
  try {
    if (const auto* awaiting = std::get_if<AwaitingHead>(&state_)) {
      method_ = method;
      state_.emplace<AwaitingBody>(admit(*awaiting), capacity_.waiting);
      return true;
    }
    auto* arriving = std::get_if<AwaitingBody>(&state_);
    if (arriving == nullptr) {
      // A daemon that is stopping drops an answer, reports success, and goes on with the request.
      return false;
    }
    if (piece.empty()) {
      return run(*arriving);
    }
    requireRoom(arriving->body.size() + piece.size());
    arriving->body.append(piece);
    return true;
  } catch (const Refusal& refusal) {
    return refuse(refusal, !piece.empty());
  }
}

void InFlightRequest::finish(MHD_RequestTerminationCode why) {
  if (why == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED && !std::holds_alternative<Answered>(state_)) {
    refuse({status::kRequestTimeout,
            fmt::format("the request stalled for {}; send it again", formatDuration(limits_.idle))},
           true);
  }
  if (const auto* answered = std::get_if<Answered>(&state_)) {
    handlers_.count({answered->route, answered->status, std::chrono::steady_clock::now() - start_});
  }
  handlers_.log(logLine(why));
  if (std::holds_alternative<Answered>(state_) && !readWhole_) {
    letClientFinish(connection_);
  }
}

ScreenedRequest InFlightRequest::admit(const AwaitingHead& awaiting) const {
  if (awaiting.refusal) {
    throw Refusal(*awaiting.refusal);
  }
  HttpRequest head{.peer = peer_, .method = method_, .target = target_, .headers = {}, .body = {}};
  MHD_get_connection_values(connection_, MHD_HEADER_KIND, addHeader, &head.headers);
  ScreenedRequest request(std::move(head), handlers_.screen);
  const std::string length = lookUp(request.headers, "content-length").value_or("0");
  requireRoom(std::strtoull(length.c_str(), nullptr, 10));
  return request;
}

void InFlightRequest::requireRoom(std::size_t bodyBytes) const {
  if (bodyBytes > limits_.bodyBytes) {
    throw Refusal(
        status::kTooLarge,
        fmt::format("the body is longer than {} bytes; send less at a time", limits_.bodyBytes));
  }
}

// The turn lasts from when the body leaves its buffer until the answer is in one.
bool InFlightRequest::run(AwaitingBody& whole) {
  readWhole_ = true;
  const std::lock_guard turn(onlyReads(method_) ? capacity_.reading : capacity_.writing);
  whole.request.body = whole.body.take();
  return answer(handlers_.respond(whole.request));
}

bool InFlightRequest::refuse(const Refusal& refusal, bool midBody) {
  const HttpResponse response = handlers_.explain(refusal);
  if (midBody) {
    interrupt(response);
    return false;
  }
  return answer(response);
}

Refusal InFlightRequest::refusalForNoRoom(const std::system_error& error) const {
  const std::string cause = "cannot use its temporary folder: " + error.code().message();
  if (!readWhole_ || onlyReads(method_)) {
    return comeBackLater(cause);
  }
  return {status::kServerError,
          fmt::format(
              "the request may have taken effect, but the server {}; send it again with its key",
              cause)};
}

bool InFlightRequest::answer(const HttpResponse& response) {
  BodyBuffer& body = state_.emplace<Answered>(response, capacity_.waiting).body;
  body.append(response.body);
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> queued(newResponseOf(body),
                                                                              MHD_destroy_response);
  if (!queued) {
    return false;
  }
  if (!response.body.empty() && !response.headers.contains("Content-Type")) {
    MHD_add_response_header(queued.get(), "Content-Type", "application/json");
  }
  for (const auto& [name, value] : response.headers) {
    MHD_add_response_header(queued.get(), name.c_str(), value.c_str());
  }
  return MHD_queue_response(connection_, response.status, queued.get()) == MHD_YES;
}

// libmicrohttpd queues no response while it reads a request, so this one goes to the socket.
void InFlightRequest::interrupt(const HttpResponse& response) {
  state_.emplace<Answered>(response, capacity_.waiting);
  std::string headers;
  for (const auto& [name, value] : response.headers) {
    headers += fmt::format("{}: {}\r\n", name, value);
  }
  const std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\n{}\r\n{}",
      response.status, MHD_get_reason_phrase_for(response.status), response.body.size(), headers,
      response.body);
  sendDirectly(connection_, text);
}

std::string InFlightRequest::logLine(MHD_RequestTerminationCode why) const {
  constexpr std::size_t kLongest = 500;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start_;
  const auto* response = std::get_if<Answered>(&state_);
  std::string line =
      fmt::format("{} {} {} {} {} {:.1f}ms", formatTimestamp(systemNow()), peer_,
                  abbreviate(method_), abbreviate(withoutSecrets(target_), kLongest),
                  response != nullptr ? std::to_string(response->status) : "-", took.count());
  if (response != nullptr && !response->note.empty()) {
    line += " " + abbreviate(response->note, kLongest);
  }
  if (response == nullptr) {
    line += " (the request was malformed or cut short)";
  } else if (readWhole_ && why != MHD_REQUEST_TERMINATED_COMPLETED_OK) {
    line += " (the answer was not delivered)";
  }
  return printable(line);
}

}  // namespace idemcat::rest
