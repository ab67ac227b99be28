#include "base/connection_string.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::array<std::string_view, 6> kHarmlessParameters{"host",   "hostaddr", "port",
                                                              "dbname", "user",     "service"};

constexpr std::array<std::string_view, 5> kSchemes{"postgresql:", "postgres:", "postgresql//",
                                                   "postgres//", "jdbc:"};

/// In lower case and without spaces, which libpq allows around a keyword.
std::string squeezed(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (const auto byte = static_cast<unsigned char>(c); std::isspace(byte) == 0) {
      plain += static_cast<char>(std::tolower(byte));
    }
  }
  return plain;
}

bool hasPasswordKeyword(std::string_view text) {
  return squeezed(text).find("password=") != kNowhere;
}

void refuseUrlIf(bool ambiguous) {
  if (ambiguous) {
    fail(ErrorCode::invalid,
         "the PostgreSQL URL can be read in more than one way; in a user name, password or "
         "database, write @ as %40, / as %2F and ? as %3F");
  }
}

std::string harmlessQuery(std::string_view query) {
  std::string kept;
  for (const std::string_view parameter : split(query, '&')) {
    const std::string_view name = parameter.substr(0, parameter.find('='));
    refuseUrlIf(name.find('@') != kNowhere);
    if (std::ranges::count(kHarmlessParameters, name) != 0) {
      kept += kept.empty() ? '?' : '&';
      kept += parameter;
    }
  }
  return kept;
}

}  // namespace

bool isConnectionString(std::string_view text) {
  const std::string plain = squeezed(text);
  const auto isScheme = [&](std::string_view scheme) { return plain.starts_with(scheme); };
  const auto isKeyword = [&](std::string_view word) {
    const std::size_t end = word.find('=');
    return end != kNowhere && std::ranges::count(kHarmlessParameters, word.substr(0, end)) != 0;
  };
  return std::ranges::any_of(kSchemes, isScheme) || isKeyword(plain) ||
         std::ranges::any_of(split(text, ' '), isKeyword);
}

bool mayHoldPassword(std::string_view text) {
  const std::size_t colon = text.find(':');
  return hasPasswordKeyword(text) || (colon < text.find('/') && text.find('@', colon) != kNowhere);
}

std::string withoutSecrets(std::string_view url) {
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://")) {
    fail(ErrorCode::invalid,
         "a PostgreSQL URL must start with postgresql://, as in postgresql://user@host/database");
  }
  std::string shown(url.substr(0, url.find("//") + 2));
  url.remove_prefix(shown.size());

  // For libpq, the credentials end at the first @ unless a / comes before it.
  if (const std::size_t end = url.find_first_of("@/"); end != kNowhere && url[end] == '@') {
    const std::string_view credentials = url.substr(0, end);
    refuseUrlIf(hasPasswordKeyword(credentials));
    shown += credentials.substr(0, credentials.find(':'));
    shown += '@';
    url.remove_prefix(end + 1);
  }
  const std::string_view place = url.substr(0, url.find('?'));
  refuseUrlIf(place.find('@') != kNowhere);
  shown += place;
  shown += harmlessQuery(url.substr(std::min(url.size(), place.size() + 1)));
  if (hasPasswordKeyword(shown)) {
    fail(ErrorCode::invalid,
         "the PostgreSQL URL has its password out of place; put ? before the first parameter, and "
         "& before each other one");
  }
  return shown;
}

}  // namespace idemcat
