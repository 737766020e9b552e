// The lengths of runs or segments, as distributions.
#include "operations/common/inputs.hpp"
#include "record/shapes.hpp"
#include "workloads/cell_section.hpp"

namespace primtune {
namespace {

Cell read_lengths(const Node& node, const InputKind& inputs) {
  std::map<std::string, Strings> parameters{
      {"uniform", {"max"}}, {"geometric", {"mean"}}, {"zipf", {"max", "exponent"}}, {"constant", {"length"}}};
  std::string choices;
  for (const std::string& name : inputs.more_distributions) {
    parameters[name] = {name == segments_in_all ? "count" : "length"};
    choices += name + ", ";
  }
  choices += "uniform, geometric, zipf and constant";
  const auto given = node.value().is_object()
                         ? node.members({"distribution", "max", "mean", "length", "count", "exponent", "weight"})
                         : std::map<std::string, Node>{};
  if (!given.contains("distribution")) {
    throw node.error(R"(an object like {"distribution": "constant", "length": 16} is wanted; the distributions are )" +
                     choices);
  }
  const Node& kind = given.at("distribution");
  const std::string name = lower(kind.text());
  if (!parameters.contains(name)) {
    throw kind.error("it is one of " + choices);
  }
  const Strings& own = parameters.at(name);
  Strings known{"distribution", "weight"};
  known.insert(known.end(), own.begin(), own.end());
  const auto entries = node.members(known, own);
  return {.max_run = static_cast<int>(entries.at(own.front()).count(1, 1U << 20U)),
          .weight = weight_in(entries),
          .runs = name == "zipf" ? fmt::format("zipf{}", static_cast<float>(entries.at("exponent").number(0.01, 10)))
                                 : (name == "uniform" ? "" : name)};
}

nlohmann::ordered_json written_lengths(const Cell& shape) {
  if (shape.runs.starts_with("zipf")) {
    return {{"distribution", "zipf"},
            {"max", shape.max_run},
            {"exponent", nlohmann::ordered_json::parse(shape.runs.substr(4))}};
  }
  if (shape.runs.empty()) {
    return {{"distribution", "uniform"}, {"max", shape.max_run}};
  }
  return {{"distribution", shape.runs}, {shape.runs == "geometric" ? "mean" : "length", shape.max_run}};
}

} // namespace

const ShapeNotation length_notation{
    .meaning = "lengths",
    .read = read_lengths,
    .written = written_lengths,
    .listed = [](const Cell& shape) -> nlohmann::ordered_json {
      return {{"lengths", (shape.runs.empty() ? "uniform:" : "") + shape.shape()}};
    },
    .title = [](const Cell& shape) { return (shape.runs.empty() ? "lengths up to " : "lengths: ") + shape.shape(); },
    .mean_length = mean_length,
    .nearest = nearest_shape,
    .profiled = profiled_lengths};

} // namespace primtune
