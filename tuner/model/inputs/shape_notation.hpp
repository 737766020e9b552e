// How the shapes of one kind of input are read, written, and found in a recording.
#pragma once

#include "model/inputs/cell.hpp"

#include <nlohmann/json_fwd.hpp>

namespace primtune {

class Node;
struct InputKind;

namespace injected {
struct Lengths;
} // namespace injected

struct ShapeNotation {
  const char* meaning; // of the shapes, as in "its key for lengths"

  // From an entry of a workload file, with its weight, and back to one without it.
  Cell (*read)(const Node& entry, const InputKind& kind);
  nlohmann::ordered_json (*written)(const Cell& shape);
  // The one member by which `primtune list` gives it.
  nlohmann::ordered_json (*listed)(const Cell& shape);
  // For a person, as in "lengths up to 16".
  std::string (*title)(const Cell& shape);

  // The items for each run, segment or kept item. Shapes are taken to be alike where that is.
  double (*mean_length)(const Cell& shape);
  // These take at least one sample. The second gives the members that a size has in a profile.
  Cell (*nearest)(const injected::Lengths& sampled, const InputKind& kind);
  nlohmann::ordered_json (*profiled)(const injected::Lengths& sampled);
};

} // namespace primtune
