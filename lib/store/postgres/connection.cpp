#include "store/postgres/connection.hpp"

#include <algorithm>
#include <chrono>

#include <poll.h>

#include "base/text.hpp"

namespace idemcat::store::postgres {
namespace {

using Cause = Failure::Cause;

std::string diagnostic(const PGresult* result, int field) {
  const char* text = libpq().PQresultErrorField(result, field);
  return text == nullptr ? "" : text;
}

Failure failureIn(const PGresult* result) {
  const bool survives = diagnostic(result, PG_DIAG_SEVERITY_NONLOCALIZED) == "ERROR";
  return {survives ? Cause::refused : Cause::broken, diagnostic(result, PG_DIAG_MESSAGE_PRIMARY),
          diagnostic(result, PG_DIAG_SQLSTATE), diagnostic(result, PG_DIAG_CONSTRAINT_NAME)};
}

/// Takes the code out of a verbose line, such as "FATAL:  57P03: the database is starting up".
std::string extractSqlState(std::string& line) {
  constexpr std::string_view kBefore = ":  ";
  constexpr std::size_t kLength = 5;
  const std::size_t label = line.find(kBefore);
  const std::size_t start = label + kBefore.size();
  if (label == std::string::npos || line.find(": ", start) != start + kLength) {
    return {};
  }
  std::string state = line.substr(start, kLength);
  line.erase(start - 1, kLength + 2);
  return state;
}

/// The next wait is a short one because TLS can hold data that poll() does not see.
Duration nextWaitBefore(Deadline deadline) {
  constexpr Duration kLongest{250};
  return std::min(std::chrono::ceil<Duration>(deadline - Deadline::clock::now()), kLongest);
}

Failure silence() {
  return {Cause::silent, "the server did not answer in time"};
}

}  // namespace

std::optional<Failure> Connection::open(const Settings& settings, Deadline deadline) {
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : settings) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);

  const Libpq& pq = libpq();
  handle_.reset(pq.PQconnectStartParams(keywords.data(), values.data(), /*expand_dbname=*/0));
  pq.PQsetNoticeReceiver(handle_.get(), onNotice, this);
  // The only way to learn the SQLSTATE of a refused connection.
  pq.PQsetErrorVerbosity(handle_.get(), PQERRORS_VERBOSE);

  for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK;) {
    if (state == PGRES_POLLING_FAILED || pq.PQstatus(handle_.get()) == CONNECTION_BAD) {
      Failure failure = breakage();
      if (pq.PQconnectionNeedsPassword(handle_.get()) != 0) {
        failure.cause = Cause::noPassword;
      }
      return failure;
    }
    const Duration wait = nextWaitBefore(deadline);
    if (wait <= Duration::zero()) {
      return silence();
    }
    if (isReady(state == PGRES_POLLING_READING ? POLLIN : POLLOUT, wait)) {
      state = pq.PQconnectPoll(handle_.get());
    }
  }
  if (pq.PQsetnonblocking(handle_.get(), 1) != 0 || pq.PQenterPipelineMode(handle_.get()) == 0) {
    return breakage();
  }
  return std::nullopt;
}

Reply Connection::exchange(std::span<const Statement> statements, Deadline deadline) {
  Reply reply;
  const std::size_t namesBefore = namesUsed_;
  std::optional<Failure> interruption = converse(statements, deadline, reply);
  // The server's last words say more than libpq's note that it has gone.
  const bool explained =
      reply.failure && reply.failure->cause == Cause::broken && !reply.failure->message.empty();
  if (standbyWaitCancelled_) {
    reply.failure = {Cause::unreplicated, "the wait for the synchronous standby was cancelled"};
  } else if (interruption && !explained) {
    reply.failure = std::move(interruption);
  }
  if (reply.failure) {  // The server may have stopped before it prepared them.
    std::erase_if(prepared_, [&](const auto& entry) { return entry.second >= namesBefore; });
  }
  if (reply.failure && reply.failure->cause != Cause::refused) {
    close();
  }
  return reply;
}

// It reads while it writes: a server whose answers are not taken stops taking statements.
std::optional<Failure> Connection::converse(std::span<const Statement> statements,
                                            Deadline deadline, Reply& reply) {
  const Libpq& pq = libpq();
  if (!std::ranges::all_of(statements, [this](const Statement& each) { return send(each); }) ||
      pq.PQpipelineSync(handle_.get()) == 0) {
    return breakage();
  }
  while (true) {
    const int unsent = pq.PQflush(handle_.get());
    if (collect(reply)) {
      return std::nullopt;
    }
    if (unsent < 0 || pq.PQstatus(handle_.get()) != CONNECTION_OK) {
      return breakage();
    }
    const Duration wait = nextWaitBefore(deadline);
    if (wait <= Duration::zero()) {
      return silence();
    }
    static_cast<void>(isReady(unsent == 0 ? POLLIN : POLLIN | POLLOUT, wait));
    if (pq.PQconsumeInput(handle_.get()) == 0) {
      return breakage();
    }
  }
}

bool Connection::send(const Statement& statement) {
  constexpr int kTextFormat = 0;
  constexpr int kBinaryFormat = 1;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Parameter& parameter : statement.parameters) {
    types.push_back(static_cast<Oid>(parameter.type));
    values.push_back(parameter.bytes.data());
    lengths.push_back(static_cast<int>(parameter.bytes.size()));
  }
  const std::vector<int> formats(types.size(), kBinaryFormat);
  const Libpq& pq = libpq();
  const auto count = static_cast<int>(types.size());
  if (!ownsServerProcess_ || !statement.recurs) {
    return pq.PQsendQueryParams(handle_.get(), statement.sql.c_str(), count, types.data(),
                                values.data(), lengths.data(), formats.data(), kTextFormat) != 0;
  }
  const auto [entry, isNew] = prepared_.try_emplace(statement.sql, namesUsed_);
  namesUsed_ += isNew ? 1 : 0;
  const std::string name = "idemcat" + std::to_string(entry->second);
  return (!isNew || pq.PQsendPrepare(handle_.get(), name.c_str(), statement.sql.c_str(), count,
                                     types.data()) != 0) &&
         pq.PQsendQueryPrepared(handle_.get(), name.c_str(), count, values.data(), lengths.data(),
                                formats.data(), kTextFormat) != 0;
}

void Connection::noteServerProcess(std::int64_t id) {
  ownsServerProcess_ = id == libpq().PQbackendPID(handle_.get());
}

bool Connection::collect(Reply& reply) {
  const Libpq& pq = libpq();
  while (pq.PQstatus(handle_.get()) == CONNECTION_OK && pq.PQisBusy(handle_.get()) == 0) {
    Owned<PGresult> result(pq.PQgetResult(handle_.get()));
    if (!result) {
      continue;  // Between two statements.
    }
    const ExecStatusType status = pq.PQresultStatus(result.get());
    if (status == PGRES_PIPELINE_SYNC) {
      return true;
    }
    if (status == PGRES_TUPLES_OK) {
      reply.result = Result(std::move(result));
    } else if (status == PGRES_FATAL_ERROR && !reply.failure) {
      reply.failure = failureIn(result.get());
    }
  }
  return false;
}

// An idle server has nothing to say but goodbye.
bool Connection::isAlive() const {
  return handle_ && !isReady(POLLIN, Duration::zero());
}

bool Connection::inTransaction() const {
  return handle_ && libpq().PQtransactionStatus(handle_.get()) != PQTRANS_IDLE;
}

bool Connection::isReady(short events, Duration patience) const {
  pollfd socket{libpq().PQsocket(handle_.get()), events, 0};
  return poll(&socket, 1, static_cast<int>(patience.count())) > 0;
}

// libpq's message has a line for each host that it tried, and indented hints below those.
Failure Connection::breakage() const {
  Failure failure{Cause::broken, {}};
  for (const std::string_view text : split(libpq().PQerrorMessage(handle_.get()), '\n')) {
    if (text.empty() || text.starts_with('\t') || text.starts_with("LOCATION:")) {
      continue;
    }
    std::string line(text);
    if (std::string state = extractSqlState(line); !state.empty()) {
      failure.sqlState = std::move(state);
    }
    failure.message += (failure.message.empty() ? "" : "; ") + line;
  }
  return failure;
}

// The server reports such a commit as a success, with a warning in the language of its locale.
void Connection::onNotice(void* self, const PGresult* notice) {
  if (diagnostic(notice, PG_DIAG_SOURCE_FUNCTION) == "SyncRepWaitForLSN") {
    static_cast<Connection*>(self)->standbyWaitCancelled_ = true;
  }
}

}  // namespace idemcat::store::postgres
