#pragma once

#include <string>

#include <SQLiteCpp/Exception.h>

#include "store/sqlite/connection.hpp"

namespace idemcat::store::sqlite {

/// Throws the Error that a failure in `file` amounts to, given that nothing was committed.
[[noreturn]] void throwTranslated(const SQLite::Exception& failure, const std::string& file);

/// Whether a COMMIT that failed like this may have taken effect all the same.
bool leavesCommitInDoubt(const SQLite::Exception& failure);

/// Whether a file could not be made, or could not take more.
bool isFailureToWrite(const SQLite::Exception& failure);

/// Blames the folder in which SQLite makes its temporary files. `source` has `file` open.
[[noreturn]] void throwTemporaryFolderUnusable(const SQLite::Exception& failure, Connection& source,
                                               const std::string& file);

/// For a bulk load, where SQLite does not say whether `file` or the temporary folder lacks room.
void throwIfNoRoomToSort(const SQLite::Exception& failure, Connection& connection,
                         const std::string& file);

[[noreturn]] void throwNotADatabase(const std::string& file);

}  // namespace idemcat::store::sqlite
