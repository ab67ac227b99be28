#pragma once

// libcurl, loaded on first use: linking it, and the libraries that it needs, would slow the start
// of every command.

#include <curl/curl.h>

#define IDEMCAT_LIBCURL_FUNCTIONS(X) \
  X(curl_easy_cleanup)               \
  X(curl_easy_escape)                \
  X(curl_easy_getinfo)               \
  X(curl_easy_header)                \
  X(curl_easy_init)                  \
  X(curl_easy_perform)               \
  X(curl_easy_reset)                 \
  X(curl_easy_setopt)                \
  X(curl_easy_strerror)              \
  X(curl_easy_unescape)              \
  X(curl_free)                       \
  X(curl_global_init)                \
  X(curl_slist_append)               \
  X(curl_slist_free_all)

namespace idemcat::warehouse::s3 {

struct Libcurl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared.
#define IDEMCAT_DECLARE(name) decltype(&::name) name;
  IDEMCAT_LIBCURL_FUNCTIONS(IDEMCAT_DECLARE)
#undef IDEMCAT_DECLARE
};

/// Throws `storage` if libcurl is missing or too old.
const Libcurl& libcurl();

}  // namespace idemcat::warehouse::s3
