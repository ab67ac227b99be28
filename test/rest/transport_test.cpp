// The transport alone, with small limits. No store takes part, so these run once.

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <latch>
#include <list>
#include <mutex>
#include <thread>

#include "rest/errors.hpp"
#include "rest/http/server.hpp"
#include "served.hpp"

namespace idemcat::test {
namespace {

rest::HttpResponse echo(const rest::HttpRequest& request) {
  return {.status = 200, .body = request.body};
}

struct Transport {
  explicit Transport(
      const rest::Limits& limits, const rest::Responder& respond = echo,
      const rest::Screen& screen = [](const rest::HttpRequest&) {})
      : server(rest::Address::resolve("127.0.0.1:0"), limits),
        port(static_cast<std::uint16_t>(
            std::stoi(server.uri().substr(server.uri().rfind(':') + 1)))) {
    server.start({.screen = screen,
                  .respond = respond,
                  .explain = rest::responseToRefusal,
                  .log = [this](const std::string& line) {
                    const std::lock_guard lock(mutex);
                    log.push_back(line);
                  }});
  }

  std::mutex mutex;
  std::vector<std::string> log;
  rest::HttpServer server;
  std::uint16_t port;
};

HttpCall inChunks(const std::string& chunks, const std::string& target = "/") {
  return {"POST", target, chunks, {{"Transfer-Encoding", "chunked"}, {"Content-Length", ""}}};
}

/// While it lasts, no temporary file can be made.
class MissingTemporaryFolder {
 public:
  MissingTemporaryFolder() { setenv("TMPDIR", (parent_ / "missing").c_str(), 1); }
  MissingTemporaryFolder(const MissingTemporaryFolder&) = delete;
  MissingTemporaryFolder& operator=(const MissingTemporaryFolder&) = delete;
  ~MissingTemporaryFolder() { setenv("TMPDIR", usual_.c_str(), 1); }

 private:
  std::string usual_ = std::filesystem::temp_directory_path();
  TempDir parent_;
};

/// Keeps a handler waiting until a stop has lost patience and hung up on the client.
class Holdup {
 public:
  void wait() {
    if (arrivals_++ == 0) {
      arrived_.count_down();
    }
    hungUp_.wait();
  }

  void stopDuring(const HttpCall& call, Transport& transport) {
    HttpClient client(transport.port);
    client.write(call.toString());
    arrived_.wait();
    const std::jthread stopper([&] { transport.server.stop(); });
    CHECK(client.read().status == 0);
    hungUp_.count_down();
  }

  [[nodiscard]] int arrivals() const { return arrivals_; }

 private:
  std::atomic<int> arrivals_ = 0;
  std::latch arrived_{1};
  std::latch hungUp_{1};
};

}  // namespace

TEST_CASE("a body past the limit is refused before it ends", "[sqlite]") {
  const Transport transport({.bodyBytes = 8});
  HttpClient client(transport.port);
  CHECK(client.send({"POST", "/", "12345678"}).body == "12345678");
  CHECK(client.send(inChunks("5\r\n12345\r\n3\r\n678\r\n0\r\n\r\n")).body == "12345678");
  for (const HttpCall& call :
       {HttpCall{"POST", "/", "", {{"Content-Length", "9"}}},
        HttpCall{"POST", "/", std::string(8'000'000, 'x')}, inChunks("5\r\n12345\r\n4\r\n6789\r\n"),
        inChunks("ffffff\r\n" + std::string(8'000'000, 'x'))}) {
    checkRefused(client.send(call), "413 BadRequestException", "8 bytes");
  }
}

TEST_CASE("a request that is refused as the server stops does not run", "[sqlite]") {
  Holdup screening;
  std::atomic<int> runs = 0;
  Transport transport(
      {.idle = std::chrono::seconds{1}},
      [&](const rest::HttpRequest& request) {
        ++runs;
        return echo(request);
      },
      [&](const rest::HttpRequest&) {
        screening.wait();
        throw rest::Refusal(rest::status::kUnauthorized, "no token");
      });
  screening.stopDuring(GENERATE(HttpCall{"POST", "/", "{}"}, HttpCall{"DELETE", "/"}), transport);
  CHECK(runs == 0);
}

TEST_CASE("a request that is answered as the server stops does not run again", "[sqlite]") {
  Holdup responding;
  Transport transport({.idle = std::chrono::seconds{1}}, [&](const rest::HttpRequest& request) {
    responding.wait();
    return echo(request);
  });
  responding.stopDuring({"POST", "/", "{}"}, transport);
  CHECK(responding.arrivals() == 1);
}

TEST_CASE("nothing runs of a refused request, or of what is sent behind it", "[sqlite]") {
  std::atomic<int> runs = 0;
  Transport transport(
      {.bodyBytes = 8, .connections = GENERATE(0U, 256U)},
      [&](const rest::HttpRequest& request) {
        ++runs;
        return echo(request);
      },
      [](const rest::HttpRequest& request) {
        if (request.target == "/private") {
          throw rest::Refusal(rest::status::kUnauthorized, "no token");
        }
      });
  const std::string welcome = HttpCall{"POST", "/", "{}"}.toString();
  const Headers expecting{{"Expect", "100-continue"}};
  for (const HttpCall& call :
       {HttpCall{"DELETE", "/private"}, HttpCall{"POST", "/private", "{}"},
        HttpCall{"POST", "/private", welcome}, HttpCall{"POST", "/private", "{}", expecting},
        inChunks("2\r\n{}\r\n0\r\n\r\n", "/private"), HttpCall{"POST", "/", welcome},
        HttpCall{"POST", "/", welcome, expecting},
        inChunks("5\r\n12345\r\n4\r\n6789\r\n0\r\n\r\n")}) {
    INFO(call.toString());
    HttpClient client(transport.port);
    client.write(call.toString() + welcome);
    CHECK(client.read().status >= 400);
    CHECK(client.read().status == 0);
  }
  transport.server.stop();
  CHECK(runs == 0);
}

TEST_CASE("a request that stalled does not run when the rest of it comes", "[sqlite]") {
  std::atomic<int> runs = 0;
  Transport transport({.idle = std::chrono::seconds{1}}, [&](const rest::HttpRequest& request) {
    ++runs;
    return echo(request);
  });
  {
    HttpClient client(transport.port);
    client.write(HttpCall{"POST", "/", "{", {{"Content-Length", "2"}}}.toString());
    CHECK(client.read().status == 408);
    client.write("}");
  }
  transport.server.stop();
  CHECK(runs == 0);
}

TEST_CASE("bodies that find no room in memory arrive whole, both ways", "[sqlite]") {
  const Transport transport({.waitingBytes = GENERATE(0U, 200'000U, 10'000'000U)});
  std::string body;
  while (body.size() < 1'000'000) {
    body += std::to_string(body.size());
  }
  HttpClient client(transport.port);
  CHECK((client.send({"POST", "/", body}).body == body));
  CHECK((client.send(inChunks(fmt::format("{:x}\r\n{}\r\n0\r\n\r\n", body.size(), body))).body ==
         body));
}

// With no folder to spill to, the answers show what the budget holds.
TEST_CASE("unread answers share a budget, and past it no write is said to have failed",
          "[sqlite]") {
  constexpr std::size_t kLong = 16'000'000;
  const MissingTemporaryFolder missing;
  Transport transport({.waitingBytes = kLong}, [](const rest::HttpRequest& request) {
    return rest::HttpResponse{200, std::string(request.target == "/long" ? kLong : 1000, 'x')};
  });
  HttpClient slow(transport.port);
  slow.write(HttpCall{"GET", "/long"}.toString());
  slow.awaitReply();

  HttpClient other(transport.port);
  CHECK(other.send({"GET", "/short"}).status == 200);
  checkRefused(other.send({"GET", "/long"}), "503 ServiceUnavailableException", "temporary folder");
  checkRefused(other.send({"POST", "/long"}), "500 CommitStateUnknownException", "may have");
  const HttpReply unheard = other.send({"POST", "/short", std::string(1'000'000, 'x')});
  checkRefused(unheard, "503 ServiceUnavailableException", "temporary folder");
  CHECK(unheard.headers.at("retry-after") == "1");

  CHECK(slow.read().body.size() == kLong);
  CHECK(slow.send({"GET", "/long"}).body.size() == kLong);
}

TEST_CASE("clients that never read keep no one else from an answer", "[sqlite]") {
  constexpr std::size_t kLong = 8'000'000;
  const Transport transport({.writing = 1, .reading = 1, .waitingBytes = kLong},
                            [](const rest::HttpRequest&) {
                              return rest::HttpResponse{200, std::string(kLong, 'x')};
                            });
  std::list<HttpClient> slow;
  for (int number = 0; number < 3; ++number) {
    slow.emplace_back(transport.port).write(HttpCall{"GET", "/"}.toString());
    slow.back().awaitReply();
  }
  CHECK(HttpClient(transport.port).send({"POST", "/"}).body.size() == kLong);
  for (HttpClient& client : slow) {
    CHECK(client.read().body.size() == kLong);
  }
}

TEST_CASE("a head past the limit is refused", "[sqlite]") {
  const Transport transport({.headBytes = 4096});
  CHECK(HttpClient(transport.port).send({"GET", "/" + std::string(5000, 'x')}).status == 414);
  CHECK(HttpClient(transport.port).send({"GET", "/", "", {{"X", std::string(5000, 'x')}}}).status ==
        431);
}

TEST_CASE("a connection past the limit is told to come back", "[sqlite]") {
  const Transport transport({.connections = 2});
  HttpClient first(transport.port);
  {
    const HttpClient second(transport.port);
    const HttpReply reply = HttpClient(transport.port).send({"GET", "/"});
    checkRefused(reply, "503 ServiceUnavailableException", "2 connections");
    CHECK(reply.headers.at("retry-after") == "1");
    CHECK(first.send({"GET", "/"}).status == 200);
  }
  int status = 0;
  for (int attempt = 0; attempt < 1000 && status != 200; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
    status = HttpClient(transport.port).send({"GET", "/"}).status;
  }
  CHECK(status == 200);
}

TEST_CASE("only so many requests are worked on at once", "[sqlite]") {
  std::atomic<int> working = 0;
  const std::string method = GENERATE("GET", "POST");
  const Transport transport(
      method == "GET" ? rest::Limits{.reading = 2} : rest::Limits{.writing = 2},
      [&](const rest::HttpRequest&) {
        const unsigned status = ++working <= 2 ? 200 : 500;
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
        --working;
        return rest::HttpResponse{status};
      });
  std::vector<std::future<int>> statuses(8);
  for (std::future<int>& status : statuses) {
    status = std::async(std::launch::async, [&] {
      return HttpClient(transport.port).send({method, "/"}).status;
    });
  }
  for (std::future<int>& status : statuses) {
    CHECK(status.get() == 200);
  }
}

TEST_CASE("a read is answered while every turn to write is taken", "[sqlite]") {
  std::promise<void> writing;
  std::promise<void> read;
  const Transport transport({.writing = 1}, [&](const rest::HttpRequest& request) {
    if (request.method == "POST") {
      writing.set_value();
      read.get_future().wait();
    }
    return rest::HttpResponse{200};
  });
  HttpClient writer(transport.port);
  writer.write(HttpCall{"POST", "/"}.toString());
  writing.get_future().wait();
  CHECK(HttpClient(transport.port).send({"GET", "/"}).status == 200);
  read.set_value();
  CHECK(writer.read().status == 200);
}

TEST_CASE("silent clients are sent away, but a slow answer is waited for", "[sqlite]") {
  const Transport transport({.idle = std::chrono::seconds{1}},
                            [](const rest::HttpRequest& request) {
                              std::this_thread::sleep_for(std::chrono::milliseconds{1500});
                              return echo(request);
                            });
  HttpClient idle(transport.port);
  HttpClient stalledInHead(transport.port);
  HttpClient stalledInBody(transport.port);
  stalledInHead.write("GET / HTTP/1.1\r\nHost: 127");
  stalledInBody.write(HttpCall{"POST", "/", "{", {{"Content-Length", "2"}}}.toString());
  CHECK(HttpClient(transport.port).send({"GET", "/"}).status == 200);
  checkRefused(stalledInHead.read(), "408 BadRequestException", "1s");
  checkRefused(stalledInBody.read(), "408 BadRequestException", "1s");
  CHECK(idle.read().status == 0);
}

TEST_CASE("each request is one line of the log, whatever it holds", "[sqlite]") {
  Transport transport({}, [](const rest::HttpRequest&) -> rest::HttpResponse {
    throw rest::Refusal(400, "two\nlines");
  });
  HttpClient(transport.port).send({"GET", "/a%0A\x1b[2J\xff"});
  transport.server.stop();
  REQUIRE(transport.log.size() == 1);
  CHECK_THAT(transport.log[0],
             Catch::Matches(R"([-0-9]+T[0-9:.]+Z 127\.0\.0\.1 GET /a%0A\\u001b\[2J\\xff 400 )"
                            R"([0-9.]+ms BadRequestException: two\\nlines)"));
}

TEST_CASE("what is not HTTP harms no one", "[sqlite]") {
  Transport transport({});
  for (const char* noise :
       {"hello\r\n\r\n", "GET \r\n\r\n", "GET / HTTP/9.9\r\n\r\n",
        "GET / HTTP/1.1\r\nno colon\r\n\r\n", "GET / HTTP/1.1\r\nContent-Length: x\r\n\r\n",
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"}) {
    INFO(noise);
    HttpClient client(transport.port);
    client.write(noise);
    CHECK(client.read().status != 200);
  }
  CHECK(HttpClient(transport.port).send({"GET", "/"}).status == 200);
}

}  // namespace idemcat::test
