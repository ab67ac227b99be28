#include "warehouse/s3/libcurl.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace idemcat::warehouse::s3 {
namespace {

void* requireOfLibcurl(void* address) {
  if (address == nullptr) {
    fail(ErrorCode::storage,
         "S3 needs libcurl 7.88 or later ({}); install it, on Debian with `apt install libcurl4`",
         dlerror());
  }
  return address;
}

Libcurl loadLibcurl() {
  void* library = requireOfLibcurl(dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL));
#define IDEMCAT_LOAD(name) \
  reinterpret_cast<decltype(&::name)>(requireOfLibcurl(dlsym(library, #name))),
  const Libcurl functions{IDEMCAT_LIBCURL_FUNCTIONS(IDEMCAT_LOAD)};
#undef IDEMCAT_LOAD
  functions.curl_global_init(CURL_GLOBAL_DEFAULT);
  return functions;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl kFunctions = loadLibcurl();
  return kFunctions;
}

}  // namespace idemcat::warehouse::s3
