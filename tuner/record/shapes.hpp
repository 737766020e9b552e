// From sampled lengths of runs or segments to the nearest input that primtune can make.
#pragma once

#include "model/inputs/input_kind.hpp"
#include "record/injected/protocol.hpp"

namespace primtune {

// There is at least one sample.
double mean_length(const injected::Lengths& lengths);

double mean_length(const Cell& shape);

// The members that a size has in a profile.
nlohmann::ordered_json profiled_lengths(const injected::Lengths& lengths);

// Of the distributions that `inputs` take, the one that is nearest in its mean and its spread.
Cell nearest_shape(const injected::Lengths& lengths, const InputKind& inputs);

} // namespace primtune
