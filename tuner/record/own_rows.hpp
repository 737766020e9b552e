// Whether the calls that have rows of their own are still as they were measured.
#pragma once

#include "inspect/rows/known_rows.hpp"
#include "record/profile.hpp"

namespace primtune {

// The same for a call's kernels under any policy, and in any build of the same source.
std::string digest_of_types(const NamedCall& call);

// Its title, with the place of any lambda that it has. Calls of one shape differ in nothing else.
std::string own_title(const RecordedCall& call);

// By that digest, those of the machine code of a call's stock kernels. There are none where the code is compressed.
using StockCode = std::map<std::string, std::set<std::string>>;

// A file that is not a binary has no calls.
StockCode stock_code_in(const std::vector<fs::path>& files, Arch arch);

// A line for each of a program's own rows. `launched` are the calls of a run, of which `files` may not hold all.
std::string own_row_notes(const KnownRows& rows, const std::vector<fs::path>& files,
                          const std::vector<RecordedCall>& launched = {});

} // namespace primtune
