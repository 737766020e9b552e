// The share of its items that a selection keeps, in percent.
#include "operations/select/operation.hpp"
#include "record/injected/protocol.hpp"
#include "workloads/cell_section.hpp"

#include <cmath>

namespace primtune {
namespace {

Cell read_share(const Node& node, const InputKind& /*inputs*/) {
  const auto entries = node.value().is_object() ? node.members({"percent", "weight"}, {"percent"})
                                                : std::map<std::string, Node>{{"percent", node}};
  return keeping(static_cast<int>(entries.at("percent").count(0, 100)), weight_in(entries));
}

nlohmann::ordered_json written_share(const Cell& shape) { return {{"percent", shape.max_run}}; }

double sampled_share(const injected::Lengths& sampled) {
  return std::min(1.0, static_cast<double>(sampled.ends) / std::max(1.0, static_cast<double>(sampled.items)));
}

} // namespace

const ShapeNotation share_notation{
    .meaning = "the share that it keeps",
    .read = read_share,
    .written = written_share,
    .listed = written_share,
    .title = [](const Cell& shape) { return fmt::format("{}% kept", shape.max_run); },
    // 0% stands for any share that rounds to it.
    .mean_length = [](const Cell& shape) { return 100 / std::max<double>(0.25, shape.max_run); },
    .nearest =
        [](const injected::Lengths& sampled, const InputKind& /*inputs*/) {
          return keeping(static_cast<int>(std::lround(100 * sampled_share(sampled))));
        },
    .profiled = [](const injected::Lengths& sampled) -> nlohmann::ordered_json {
      return {{"kept", {{"samples", sampled.samples}, {"share", sampled_share(sampled)}}}};
    }};

} // namespace primtune
