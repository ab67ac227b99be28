#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>

#include <microhttpd.h>

#include "rest/http/body_buffer.hpp"
#include "rest/http/concurrency_limit.hpp"
#include "rest/http/server.hpp"

namespace idemcat::rest {

/// What the requests of one server compete for.
struct Capacity {
  explicit Capacity(const Limits& limits)
      : writing(limits.writing), reading(limits.reading), waiting(limits.waitingBytes) {}

  ConcurrencyLimit writing;
  ConcurrencyLimit reading;
  MemoryBudget waiting;
};

/// Tells a client that nothing happened. `cause` goes on from "the server".
Refusal comeBackLater(std::string_view cause);

/// One request on a connection of libmicrohttpd, from its first line to its line in the log.
class InFlightRequest {
 public:
  /// `refusal`, if there is one, is the answer whatever the request turns out to be.
  InFlightRequest(MHD_Connection* connection, std::string_view target,
                  std::optional<Refusal> refusal, const HttpHandlers& handlers,
                  const Limits& limits, Capacity& capacity);

  /// Called for the head, then for each piece of the body, then once with no piece.
  /// False closes the connection.
  bool advance(std::string_view method, std::string_view piece);
  /// Called when the answer has gone, or can no longer go.
  void finish(MHD_RequestTerminationCode why);

 private:
  struct AwaitingHead {
    std::optional<Refusal> refusal;
  };
  struct AwaitingBody {
    AwaitingBody(ScreenedRequest screened, MemoryBudget& budget)
        : request(std::move(screened)), body(budget) {}

    ScreenedRequest request;
    BodyBuffer body;
  };
  struct Answered {
    Answered(const HttpResponse& response, MemoryBudget& budget)
        : status(response.status), note(response.note), route(response.route), body(budget) {}

    unsigned status;
    std::string note;
    std::string route;
    BodyBuffer body;
  };
  /// An answer takes the place of the request, so nothing is left that could run after it.
  using State = std::variant<AwaitingHead, AwaitingBody, Answered>;

  /// Throws std::system_error if a body cannot be buffered.
  bool advanceOrRefuse(std::string_view method, std::string_view piece);
  [[nodiscard]] ScreenedRequest admit(const AwaitingHead& awaiting) const;
  void requireRoom(std::size_t bodyBytes) const;
  bool run(AwaitingBody& whole);
  bool refuse(const Refusal& refusal, bool midBody);
  [[nodiscard]] Refusal refusalForNoRoom(const std::system_error& error) const;
  bool answer(const HttpResponse& response);
  void interrupt(const HttpResponse& response);
  [[nodiscard]] std::string logLine(MHD_RequestTerminationCode why) const;

  MHD_Connection* connection_;
  const HttpHandlers& handlers_;
  const Limits& limits_;
  Capacity& capacity_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string peer_;
  std::string method_ = "-";
  std::string target_;
  bool readWhole_ = false;
  State state_;
};

}  // namespace idemcat::rest
