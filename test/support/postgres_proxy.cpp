#include "support/postgres_proxy.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace idemcat::test {
namespace {

// As they appear on the wire.
constexpr std::string_view kCommitStatement{"COMMIT\0", 7};
constexpr std::string_view kTerminateMessage{"X\0\0\0\4", 5};

sockaddr_in loopbackAddress(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

/// Sockets that it accepts inherit the option.
int socketWithoutDelay() {
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return descriptor;
}

/// Empty once the other side has gone.
std::string receiveSome(int descriptor) {
  std::array<char, 65536> buffer;
  const ssize_t size = recv(descriptor, buffer.data(), buffer.size(), 0);
  return size > 0 ? std::string(buffer.data(), static_cast<std::size_t>(size)) : std::string();
}

bool sendWhole(int descriptor, std::string_view data) {
  return send(descriptor, data.data(), data.size(), MSG_NOSIGNAL) ==
         static_cast<ssize_t>(data.size());
}

}  // namespace

LoopbackListener::LoopbackListener() : socket_(socketWithoutDelay()) {
  sockaddr_in address = loopbackAddress(0);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(socket_, generic, size) != 0 || listen(socket_, SOMAXCONN) != 0 ||
      getsockname(socket_, generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "listening on loopback");
  }
  port_ = ntohs(address.sin_port);
}

LoopbackListener::~LoopbackListener() {
  close(socket_);
}

PostgresProxy::PostgresProxy(const std::string& url) {
  const std::size_t port = url.rfind(':') + 1;
  serverPort_ = std::stoi(url.substr(port));
  url_ = fmt::format("{}{}{}?sslmode=disable&gssencmode=disable", url.substr(0, port),
                     listener_.port(), url.substr(url.find('/', port)));
  acceptor_ = std::thread([this] { acceptClients(); });
}

PostgresProxy::~PostgresProxy() {
  shutdown(listener_.socket(), SHUT_RDWR);
  acceptor_.join();
  for (const int descriptor : sockets_) {
    shutdown(descriptor, SHUT_RDWR);
  }
  for (std::thread& thread : relays_) {
    thread.join();
  }
  for (const int descriptor : sockets_) {
    close(descriptor);
  }
}

void PostgresProxy::acceptClients() {
  for (int client = 0;
       (client = accept4(listener_.socket(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    const int server = refusing_ ? -1 : connectToServer();
    if (server < 0) {
      close(client);
      continue;
    }
    sockets_.insert(sockets_.end(), {client, server});
    relays_.emplace_back([this, client, server] {
      relay(client, server);
      shutdown(client, SHUT_RDWR);
      shutdown(server, SHUT_RDWR);
    });
  }
}

int PostgresProxy::connectToServer() const {
  const int server = socketWithoutDelay();
  const sockaddr_in address = loopbackAddress(serverPort_);
  if (connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    close(server);
    return -1;
  }
  return server;
}

void PostgresProxy::relay(int client, int server) {
  std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
  bool serverSpokeLast = false;
  while (poll(ends.data(), ends.size(), -1) > 0) {
    const bool fromServer = ends[1].revents != 0;
    const std::string data = receiveSome(fromServer ? server : client);
    if (data.empty() || (!fromServer && data == kTerminateMessage)) {
      return;
    }
    if (!fromServer && serverSpokeLast) {
      ++roundTrips_;
    }
    serverSpokeLast = fromServer;
    if (!(fromServer ? sendWhole(client, data) : forward(data, client, server))) {
      return;
    }
  }
}

bool PostgresProxy::forward(std::string_view data, int client, int server) {
  const std::size_t commit = data.find(kCommitStatement);
  const Cut cut = commit == std::string_view::npos ? Cut::never : nextCut_.exchange(Cut::never);
  if (cut == Cut::never) {
    return sendWhole(server, data);
  }
  ++cuts_;
  if (cut == Cut::beforeCommit) {
    sendWhole(server, data.substr(0, commit));
    return false;
  }
  if (cut == Cut::duringCommit) {
    shutdown(client, SHUT_RDWR);
  }
  sendWhole(server, data);
  receiveSome(server);
  return false;
}

}  // namespace idemcat::test
