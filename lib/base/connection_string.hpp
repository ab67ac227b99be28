#pragma once

// Keeps the passwords of PostgreSQL connection strings out of messages.

#include <string>
#include <string_view>

namespace idemcat {

/// `url` fit for a message: without its password, and with only those parameters that say where
/// it leads. Throws `invalid` if libpq would take a piece of the password for something else,
/// which it might then quote.
std::string withoutSecrets(std::string_view url);

/// Whether `text` is meant to name a server: a PostgreSQL or JDBC URL, even a mistyped one, or
/// libpq's keywords and values.
bool isConnectionString(std::string_view text);
/// Whether `text` has a `password=` or begins like `user:password@`, with or without a scheme.
bool mayHoldPassword(std::string_view text);

}  // namespace idemcat
