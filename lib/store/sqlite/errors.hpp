#pragma once

#include <string>

#include <SQLiteCpp/Exception.h>

namespace idemcat::store::sqlite {

/// Throws the Error that a failure in `file` amounts to, given that nothing was committed.
[[noreturn]] void throwTranslated(const SQLite::Exception& failure, const std::string& file);

/// Whether a COMMIT that failed like this may have taken effect all the same.
bool leavesCommitInDoubt(const SQLite::Exception& failure);

[[noreturn]] void throwNotADatabase(const std::string& file);

}  // namespace idemcat::store::sqlite
