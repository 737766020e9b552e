// cost/STEP: what the tuner's own steps take. None needs a GPU.
#pragma once

#include "bench/options.hpp"

namespace primtune::benchmarks {

// Compiling, from an empty cache and from a full one.
void add_build_costs(const Options& options, Arch arch);

// Statistics, the database and the generator, on the shipped results and on samples that are drawn to match them.
void add_record_costs();

} // namespace primtune::benchmarks
