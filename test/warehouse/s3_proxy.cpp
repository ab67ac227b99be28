#include "warehouse/s3_proxy.hpp"

#include <array>
#include <chrono>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/http_client.hpp"

namespace idemcat::test {
namespace {

/// As libcurl spells its headers.
bool isWholeRequest(const std::string& request) {
  constexpr std::string_view kEndOfHead = "\r\n\r\n";
  constexpr std::string_view kLength = "\r\nContent-Length: ";
  const std::size_t end = request.find(kEndOfHead);
  const std::size_t length = request.find(kLength);
  return end != std::string::npos &&
         request.size() - end - kEndOfHead.size() >=
             (length < end ? std::stoul(request.substr(length + kLength.size())) : 0);
}

/// Empty if the client went away first.
std::string receiveRequest(int client) {
  std::string request;
  std::array<char, 16384> piece{};
  while (!isWholeRequest(request)) {
    const ssize_t size = recv(client, piece.data(), piece.size(), 0);
    if (size <= 0) {
      return "";
    }
    request.append(piece.data(), static_cast<std::size_t>(size));
  }
  return request;
}

}  // namespace

S3Proxy::S3Proxy(const std::string& endpoint)
    : serverPort_(static_cast<std::uint16_t>(std::stoi(endpoint.substr(endpoint.rfind(':') + 1)))),
      acceptor_([this] { acceptClients(); }) {}

S3Proxy::~S3Proxy() {
  shutdown(listener_.socket(), SHUT_RDWR);
  acceptor_.join();
  for (const int client : stalled_) {
    close(client);
  }
}

std::string S3Proxy::url() const {
  return fmt::format("http://127.0.0.1:{}", listener_.port());
}

void S3Proxy::plan(std::deque<Fate> next, Fate later) {
  const std::lock_guard guard(mutex_);
  next_ = std::move(next);
  later_ = later;
  requests_ = 0;
}

std::size_t S3Proxy::requests() const {
  const std::lock_guard guard(mutex_);
  return requests_;
}

void S3Proxy::awaitRequests(std::size_t count) const {
  std::unique_lock guard(mutex_);
  if (!arrival_.wait_for(guard, std::chrono::minutes{1}, [&] { return requests_ >= count; })) {
    throw std::runtime_error(fmt::format("{} of {} requests came", requests_, count));
  }
}

void S3Proxy::acceptClients() {
  for (int client = 0;
       (client = accept4(listener_.socket(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    if (const std::string request = receiveRequest(client); !request.empty()) {
      const Fate fate = nextFate();
      if (fate == Fate::stalled) {
        stalled_.push_back(client);
        continue;
      }
      answer(client, request, fate);
    }
    close(client);
  }
}

Fate S3Proxy::nextFate() {
  const std::lock_guard guard(mutex_);
  ++requests_;
  arrival_.notify_all();
  if (next_.empty()) {
    return later_;
  }
  const Fate fate = next_.front();
  next_.pop_front();
  return fate;
}

void S3Proxy::answer(int client, const std::string& request, Fate fate) const {
  constexpr std::string_view kError = "<Error><Code>{}</Code><Message>{}</Message></Error>";
  HttpReply reply;
  if (fate == Fate::throttled) {
    reply = {.status = 503, .body = fmt::format(kError, "SlowDown", "Less haste")};
  } else if (fate == Fate::denied) {
    reply = {.status = 403, .body = fmt::format(kError, "AccessDenied", "Not this:\n" + request)};
  } else {
    HttpClient server(serverPort_);
    server.write(request);
    reply = server.read();
  }
  if (fate != Fate::replyDropped) {
    const std::string text =
        fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}",
                    reply.status, reply.body.size(), reply.body);
    send(client, text.data(), text.size(), MSG_NOSIGNAL);
  }
}

}  // namespace idemcat::test
