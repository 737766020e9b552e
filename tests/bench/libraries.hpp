// Calls of CUB's public API, built by nvcc as they would ship.
#pragma once

#include "tune/confirming/shipped_build.hpp"

namespace primtune::benchmarks {

// One side of a comparison.
using Entrant = CallWithPolicy;

// Equal for entrants that compile to the same kernel.
std::string key_of(const Entrant& entrant);

// The calls of one library: of one primitive, each form of a workload at most once, and all stock or all tuned.
using Batch = std::vector<Entrant>;

// Each distinct entrant once. Most of a build's cost is CUB's headers, so there are no more batches than `jobs` unless
// the rules of a Batch force it.
std::vector<Batch> make_batches(const std::vector<Entrant>& entrants, std::size_t jobs);

// A library that lacks one of its rows counts as a compile error.
Build build_library(Builder& builder, const Batch& batch);

} // namespace primtune::benchmarks
