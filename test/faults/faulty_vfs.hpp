#pragma once

namespace idemcat::test {

class FaultyDisk;

/// Makes a wrapper of SQLite's VFS the default. It asks `disk` before each access to its directory,
/// and so does fsync(), which the store calls itself for a replay.
void attachToSqlite(FaultyDisk& disk);
void detachFromSqlite();

}  // namespace idemcat::test
