#pragma once

// libpq, loaded on first use: linking it would slow the start of every SQLite command, and stop
// those from running where it is not installed.

#include <memory>

#include <libpq-fe.h>

#define IDEMCAT_LIBPQ_FUNCTIONS(X) \
  X(PQbackendPID)                  \
  X(PQclear)                       \
  X(PQconndefaults)                \
  X(PQconnectPoll)                 \
  X(PQconnectStartParams)          \
  X(PQconnectionNeedsPassword)     \
  X(PQconninfoFree)                \
  X(PQconninfoParse)               \
  X(PQconsumeInput)                \
  X(PQenterPipelineMode)           \
  X(PQerrorMessage)                \
  X(PQfinish)                      \
  X(PQflush)                       \
  X(PQfreemem)                     \
  X(PQgetResult)                   \
  X(PQgetisnull)                   \
  X(PQgetlength)                   \
  X(PQgetvalue)                    \
  X(PQisBusy)                      \
  X(PQntuples)                     \
  X(PQpipelineSync)                \
  X(PQresultErrorField)            \
  X(PQresultStatus)                \
  X(PQsendPrepare)                 \
  X(PQsendQueryParams)             \
  X(PQsendQueryPrepared)           \
  X(PQsetErrorVerbosity)           \
  X(PQsetNoticeReceiver)           \
  X(PQsetnonblocking)              \
  X(PQsocket)                      \
  X(PQstatus)                      \
  X(PQtransactionStatus)

namespace idemcat::store::postgres {

struct Libpq {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared.
#define IDEMCAT_DECLARE(name) decltype(&::name) name;
  IDEMCAT_LIBPQ_FUNCTIONS(IDEMCAT_DECLARE)
#undef IDEMCAT_DECLARE
};

/// Throws `storage` if libpq is missing or too old.
const Libpq& libpq();

struct LibpqDeleter {
  void operator()(PGconn* connection) const { libpq().PQfinish(connection); }
  void operator()(PGresult* result) const { libpq().PQclear(result); }
  void operator()(PQconninfoOption* options) const { libpq().PQconninfoFree(options); }
  void operator()(char* text) const { libpq().PQfreemem(text); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, LibpqDeleter>;

}  // namespace idemcat::store::postgres
