// One ending, with one message, for every way in which the host's memory runs out.
#pragma once

#include "base/error.hpp"

namespace primtune {

Error out_of_memory();

// Makes a failed `new` end the process with that Error's status, and its message unless this is a worker. An exception
// would abort where a destructor allocates, as JSON's does, or be taken for a fault of the file that was being read.
void exit_when_memory_runs_out(bool is_worker);

// Any exception, as the Error that ends the command.
Error as_error(const std::exception& thrown);

} // namespace primtune
