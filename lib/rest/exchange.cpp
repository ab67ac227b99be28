#include "rest/exchange.hpp"

#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include <poll.h>

#include "base/text.hpp"
#include "idemcat/time.hpp"

namespace idemcat::rest {
namespace {

MHD_Result addHeader(void* fields, MHD_ValueKind /*kind*/, const char* name, const char* value) {
  const auto [header, isNew] = static_cast<Fields*>(fields)->try_emplace(lowerCase(name));
  header->second.append(isNew ? "" : ", ").append(trimmed(value));
  return MHD_YES;
}

/// Closing a socket that has unread input resets it, which can cost the client the answer. So this
/// discards input until the client closes, or for a moment.
void letClientFinish(int socket) {
  constexpr Duration kPatience{1000};
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  shutdown(socket, SHUT_WR);
  std::array<char, 16384> discarded{};
  pollfd input{.fd = socket, .events = POLLIN};
  while (std::chrono::steady_clock::now() < deadline && poll(&input, 1, kPatience.count()) > 0 &&
         recv(socket, discarded.data(), discarded.size(), 0) > 0) {
  }
}

}  // namespace

Exchange::Exchange(MHD_Connection* connection, std::string_view target,
                   std::optional<Refusal> refusal, const HttpHandlers& handlers,
                   const Limits& limits)
    : connection_(connection), handlers_(handlers), limits_(limits), refusal_(std::move(refusal)) {
  const auto* client = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
  request_.peer = Address(*client->client_addr).host();
  request_.method = "-";
  request_.target = target;
}

bool Exchange::advance(std::string_view method, std::string_view piece) {
  try {
    if (stage_ == Stage::head) {
      readHead(method);
    } else if (!piece.empty()) {
      requireRoom(request_.body.size() + piece.size());
      request_.body += piece;
    } else {
      readWhole_ = true;
      return answer(handlers_.respond(request_));
    }
    return true;
  } catch (const Refusal& refusal) {
    if (piece.empty()) {
      return answer(refusal.response());
    }
    interrupt(refusal.response());
    return false;
  }
}

void Exchange::finish(MHD_RequestTerminationCode why) {
  if (why == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED && stage_ != Stage::answered) {
    interrupt(Refusal(kRequestTimeout, fmt::format("the request stalled for {}; send it again",
                                                   formatDuration(limits_.idle)))
                  .response());
  }
  handlers_.log(logLine(why));
  if (stage_ == Stage::answered && !readWhole_) {
    letClientFinish(socket());
  }
}

void Exchange::readHead(std::string_view method) {
  stage_ = Stage::body;
  request_.method = method;
  if (refusal_) {
    throw Refusal(*refusal_);
  }
  MHD_get_connection_values(connection_, MHD_HEADER_KIND, addHeader, &request_.headers);
  handlers_.screen(request_);
  const std::string length = lookUp(request_.headers, "content-length").value_or("0");
  requireRoom(std::strtoull(length.c_str(), nullptr, 10));
}

void Exchange::requireRoom(std::size_t bodyBytes) const {
  if (bodyBytes > limits_.bodyBytes) {
    throw Refusal(kTooLarge, fmt::format("the body is longer than {} bytes; send less at a time",
                                         limits_.bodyBytes));
  }
}

bool Exchange::answer(HttpResponse response) {
  stage_ = Stage::answered;
  response_ = std::move(response);
  if (!response_.body.empty()) {
    response_.headers["Content-Type"] = "application/json";
  }
  // The body is not copied: this object lasts until it is sent.
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> queued(
      MHD_create_response_from_buffer(response_.body.size(), response_.body.data(),
                                      MHD_RESPMEM_PERSISTENT),
      MHD_destroy_response);
  if (!queued) {
    return false;
  }
  for (const auto& [name, value] : response_.headers) {
    MHD_add_response_header(queued.get(), name.c_str(), value.c_str());
  }
  return MHD_queue_response(connection_, response_.status, queued.get()) == MHD_YES;
}

// libmicrohttpd queues no response while it reads a request, so this one goes to the socket.
void Exchange::interrupt(HttpResponse response) {
  stage_ = Stage::answered;
  response_ = std::move(response);
  const std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\n\r\n{}",
      response_.status, MHD_get_reason_phrase_for(response_.status), response_.body.size(),
      response_.body);
  send(socket(), text.data(), text.size(), MSG_NOSIGNAL);
}

int Exchange::socket() const {
  return MHD_get_connection_info(connection_, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

std::string Exchange::logLine(MHD_RequestTerminationCode why) const {
  constexpr std::size_t kLongest = 500;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start_;
  std::string line =
      fmt::format("{} {} {} {} {} {:.1f}ms", formatTimestamp(systemNow()), request_.peer,
                  abbreviate(request_.method), abbreviate(request_.target, kLongest),
                  stage_ == Stage::answered ? std::to_string(response_.status) : "-", took.count());
  if (!response_.note.empty()) {
    line += " " + abbreviate(response_.note, kLongest);
  }
  if (stage_ != Stage::answered) {
    line += " (the request was malformed or cut short)";
  } else if (readWhole_ && why != MHD_REQUEST_TERMINATED_COMPLETED_OK) {
    line += " (the answer was not delivered)";
  }
  return printable(line);
}

}  // namespace idemcat::rest
