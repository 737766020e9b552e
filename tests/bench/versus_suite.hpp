#pragma once

#include "bench/suite.hpp"
#include "bench/winners.hpp"

namespace primtune::benchmarks {

struct FilePair {
  Winners first;
  Winners second;
};

// versus/PAIR/WORKLOAD, for the first form of each workload that both of a pair have tuned. Pairs count from 1.
std::unique_ptr<Suite> make_versus_suite(const Machine& machine, const std::vector<FilePair>& pairs,
                                         const std::vector<Workload>& workloads);

} // namespace primtune::benchmarks
