#pragma once

#include "bench/suite.hpp"
#include "bench/winners.hpp"

namespace primtune::benchmarks {

// api/WORKLOAD/FORM/CELL/{stock,tuned}, for every form with a row.
std::unique_ptr<Suite> make_api_suite(const Machine& machine, const Winners& winners,
                                      const std::vector<Workload>& workloads, const std::string& chart);

} // namespace primtune::benchmarks
