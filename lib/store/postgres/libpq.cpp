#include "store/postgres/libpq.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace idemcat::store::postgres {
namespace {

void* requireLoaded(void* address) {
  if (address == nullptr) {
    fail(ErrorCode::storage,
         "PostgreSQL needs its client library, libpq 14 or later ({}); install it, on Debian "
         "with `apt install libpq5`",
         dlerror());
  }
  return address;
}

Libpq loadLibpq() {
  void* library = requireLoaded(dlopen("libpq.so.5", RTLD_LAZY | RTLD_LOCAL));
#define IDEMCAT_LOAD(name) \
  reinterpret_cast<decltype(&::name)>(requireLoaded(dlsym(library, #name))),
  return {IDEMCAT_LIBPQ_FUNCTIONS(IDEMCAT_LOAD)};
#undef IDEMCAT_LOAD
}

}  // namespace

const Libpq& libpq() {
  static const Libpq kFunctions = loadLibpq();
  return kFunctions;
}

}  // namespace idemcat::store::postgres
