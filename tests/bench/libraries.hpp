// Calls of CUB's public API, built by nvcc as they would ship.
#pragma once

#include "compile/builder.hpp"
#include "select/choices.hpp"

namespace primtune::benchmarks {

// Equal for sides that compile to the same kernel.
std::string key_of(const Choice& side);

// The calls of one library: of one operation and kind of build, each form of a workload at most once, and all stock or
// all tuned.
using Batch = std::vector<Choice>;

// Each distinct side once. Most of a build's cost is CUB's headers, so there are no more batches than `jobs` unless
// the rules of a Batch force it.
std::vector<Batch> make_batches(const std::vector<Choice>& sides, std::size_t jobs);

// A library that lacks one of its rows counts as a compile error.
Build build_library(Builder& builder, const Batch& batch);

} // namespace primtune::benchmarks
