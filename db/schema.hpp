#pragma once

#include "base/text.hpp"
#include "db/sqlite.hpp"

namespace primtune {

// The scripts in db/migrations, in order. A database's version is the number of them that it has had.
Strings schema_migrations();

// Brings an empty or older database up to date, in one transaction. Anything else is refused and left as it is.
void migrate(sqlite::Connection& connection, const fs::path& path, const Strings& migrations = schema_migrations());

// The database at `path`, in the newest format. A file that is not primtune's, is damaged or is newer is refused and
// left as it is. Only a writer creates or migrates a file; a reader of an older one gets a copy.
sqlite::Connection open_database(const fs::path& path, bool writable, const Strings& migrations = schema_migrations());

} // namespace primtune
