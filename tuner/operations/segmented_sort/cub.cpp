// cub::DeviceSegmentedRadixSort::SortPairs and SortPairsDescending.
#include "operations/common/cub.hpp"
#include "inspect/rows/known_types.hpp"
#include "operations/common/pruning.hpp"
#include "operations/segmented_sort/operation.hpp"

#include <cmath>

namespace primtune {
namespace {

class SegmentedSort final : public CubPasses {
public:
  SegmentedSort() : CubPasses(segmented_sort_operation()) {}

  [[nodiscard]] Space space(const Workload& /*workload*/) const override {
    using Role = Axis::Role;
    Space space;
    space.axes = {numeric_axis("threads", Role::shape, 32, 1024, 32),
                  numeric_axis("items", Role::shape, 1, max_items, 1),
                  numeric_axis("bits", Role::shape, 4, 7, 1),
                  labelled_axis("rank", Role::shape, {{0, "basic"}, {memoize, "memoize"}, {match, "match"}}),
                  transfer_axis("load", Role::detail, {direct, transpose, warp_transpose}),
                  modifier_axis(true),
                  scan_axis(),
                  listed_axis("alternate_threads", Role::detail, 0, 1024, 32, {0}),
                  listed_axis("alternate_items", Role::detail, 0, max_items, 1, {0})};
    space.normalise = [](Policy& policy) {
      if (policy[rank] == match) {
        policy[load] = direct; // it loads by warps whatever this says
      }
    };
    return space;
  }

  [[nodiscard]] std::string row_lookup() const override { return "sort_rows.cuh"; }
  [[nodiscard]] Strings form_parameters() const override { return {"Order", "Offset"}; }

  [[nodiscard]] std::vector<Form> forms(int /*library_series*/) const override {
    return forms_of_either("ascending", "descending");
  }

  [[nodiscard]] std::optional<std::string> prune(const Workload& workload, const Policy& policy, int /*stock_tile*/,
                                                 int /*library_series*/) const override {
    const int digits = 1 << policy[bits];
    if (policy[threads] < digits || alternate(policy).threads < digits / 2) {
      return "a block needs a thread for each digit";
    }
    // Each thread counts each digit in a byte of its own, and except by matching, ranks it in two.
    const int counters = policy[threads] * digits * (policy[rank] == match ? 1 : 2);
    const int bytes = std::max(counters, policy[threads] * policy[items] * widest(workload));
    return bytes > max_shared_bytes ? std::optional(too_much_shared_memory(bytes)) : std::nullopt;
  }

  // Rounded from screenings of the extended suite on an H200.
  [[nodiscard]] double prior(const Workload& workload, const Policy& policy) const override {
    const double block = std::log(policy[threads] / 256.0);
    const double held = std::log(policy[items] * widest(workload) / 80.0);
    const int passes = ((8 * workload.bytes(0)) + policy[bits] - 1) / policy[bits];
    const double effort = passes * (1 + ((1 << policy[bits]) / 256.0)) / (1.6 * workload.bytes(0));
    return std::exp(-(0.08 * block * block) - (0.06 * held * held) - (policy[items] % 2 == 1 ? 0 : 0.02) -
                    (policy[rank] == match ? 0 : 0.05) - (policy[load] == warp_transpose ? 0.01 : 0) -
                    (policy[modifier] == 0 ? 0 : 0.04) - (policy[scan] == warp_scans ? 0 : 0.02)) /
           std::sqrt(effort);
  }

  [[nodiscard]] Program program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const override {
    return {.tile = policy[threads] * policy[items],
            .launches = {{"alternate_" + name, alternate(policy).threads}, {"main_" + name, policy[threads]}}};
  }

  // Passes go back and forth between the outputs and a second pair of buffers, and the last ends in the outputs.
  [[nodiscard]] LaunchPlan plan(const Program& program, const Operands& operands) const override {
    using Pair = std::array<std::byte*, 2>;
    const auto bytes = [&](std::size_t buffer) {
      return aligned(1 + (operands.items * static_cast<std::uint64_t>(operands.layout.buffers[buffer].element_bytes)));
    };
    const std::array targets{Pair{operands.buffers[3], operands.buffers[4]},
                             Pair{operands.in_storage(0), operands.in_storage(bytes(0))}};
    const int key_bits = 8 * operands.layout.buffers[0].element_bytes;
    const int digit_bits = program.values[bits];
    const int passes = (key_bits + digit_bits - 1) / digit_bits;
    LaunchPlan plan{.storage_bytes = bytes(0) + bytes(1)};
    Pair from{operands.buffers[0], operands.buffers[1]};
    for (int pass = 0, first_bit = 0; pass < passes && operands.items > 0; ++pass) {
      const bool is_alternate = pass < (passes * digit_bits) - key_bits;
      const int pass_bits = std::min(digit_bits - (is_alternate ? 1 : 0), key_bits - first_bit);
      const Pair to = targets.at(static_cast<std::size_t>(passes - 1 - pass) % 2);
      std::vector<KernelArgument> arguments{from[0], to[0], from[1], to[1]};
      std::ranges::copy(segment_bounds(operands), std::back_inserter(arguments));
      arguments.insert(arguments.end(), {first_bit, pass_bits});
      const Launch& launch = program.launches.at(is_alternate ? 0 : 1);
      plan.steps.push_back({launch.kernel, operands.segments, launch.threads, arguments});
      from = to;
      first_bit += pass_bits;
    }
    return plan;
  }

  [[nodiscard]] std::string brief(const Workload& workload, const Policy& policy) const override {
    const auto label = [&](std::size_t axis) { return label_of(workload, policy, axis); };
    std::string text = fmt::format("{}x{} {} bits {}", policy[threads], policy[items], policy[bits], label(rank));
    text += policy[rank] == match ? "" : " " + label(load);
    text += policy[modifier] == 0 ? "" : "/" + label(modifier);
    text += policy[scan] == warp_scans ? "" : " " + label(scan);
    if (policy[alternate_threads] != 0 || policy[alternate_items] != 0) {
      text += fmt::format(" alternate={}x{}", alternate(policy).threads, alternate(policy).items);
    }
    return text;
  }

  [[nodiscard]] Strings row_members(const Workload& workload, const Policy& policy) const override {
    const auto label = [&](std::size_t axis) { return label_of(workload, policy, axis); };
    return {number_member("threads", policy[threads]),
            number_member("items", policy[items]),
            number_member("radix_bits", policy[bits]),
            enumerator_member("rank_algorithm", "RADIX_RANK", label(rank)),
            enumerator_member("load_algorithm", "BLOCK_LOAD", label(load)),
            enumerator_member("load_modifier", "LOAD", label(modifier)),
            enumerator_member("scan_algorithm", "BLOCK_SCAN", label(scan)),
            number_member("alternate_threads", policy[alternate_threads]),
            number_member("alternate_items", policy[alternate_items])};
  }

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    const std::string api = "cub::DeviceSegmentedRadixSort::SortPairs";
    const std::string only_pairs = "Of radix sorts, primtune tunes only the segmented ones of pairs.";
    const OtherCall unsegmented{"cub::DeviceRadixSort", only_pairs};
    const OtherCall by_size{"cub::DeviceSegmentedSort", "This sort has kernels of its own, by the segments' sizes.",
                            "With PRIMTUNE_NATIVE it takes the size classes of " + api + "."};
    const OtherCall keys_alone{"cub::DeviceSegmentedRadixSort::SortKeys", only_pairs,
                               "With PRIMTUNE_NATIVE it takes the size classes of its keys with 32-bit values."};
    const OtherCall dispatched{api, "A segment's size is not an int, as that of CUB's public API is.",
                               "Call " + api + " directly."};
    return {.prefix = segmented_sort_operation().prefix,
            .api = api,
            .kernel = "DeviceSegmentedRadixSortKernel",
            .choosers = {{0, "radix::policy_hub"},
                         {303, "radix_sort::policy_hub"},
                         {first_series_with_selectors, "segmented_radix_sort::policy_selector_from_types"}},
            .parameters = {{policy},
                           {helper_flag},
                           {order, "order"},
                           {element, "keys", 0},
                           {element, "values", 1},
                           {segment_bounds, "begin offsets"},
                           {segment_bounds, "end offsets"},
                           {ignored, "segment size"},
                           {ignored}},
            .policy_arguments = 3,
            // One policy, scaled to the types' sizes, serves every architecture from sm_70 on.
            .stock_policy = [](const StockQuestion& /*question*/) { return StockPolicy::fallback; },
            .takes_user_types = false,
            .same_kernel = {{keys_alone, "values", {"cub::NullType"}}, {dispatched, "segment size", {}, {"int"}}},
            .relatives = {{unsegmented, "DeviceRadixSort"},
                          {unsegmented, "RadixSortScanBins"},
                          {by_size, "DeviceSegmentedSort"}},
            .native_kernels = {{"SegmentedSort<{keys}, {values}, {order}, {begin offsets}, {end offsets}>",
                                segmented_sort_operation().prefix,
                                {"values"},
                                [](const NamedTypes& call) { return known_size(call.at("keys")).value_or(0) <= 8; }}}};
  }

private:
  // The order of primtune::detail::sort_row's parameters.
  enum AxisIndex : std::size_t { threads, items, bits, rank, load, modifier, scan, alternate_threads, alternate_items };

  struct Shape {
    int threads;
    int items;
  };

  static constexpr int memoize = 1;
  static constexpr int match = 2;
  static constexpr int max_items = 48;

  [[nodiscard]] std::string row_template() const override { return "sort_row"; }

  static int widest(const Workload& workload) { return std::max(workload.bytes(0), workload.bytes(1)); }

  static Shape alternate(const Policy& policy) {
    return {policy[policy[alternate_threads] == 0 ? threads : alternate_threads],
            policy[policy[alternate_items] == 0 ? items : alternate_items]};
  }
};

} // namespace

OwnedImplementation cub_segmented_sort() { return std::make_unique<SegmentedSort>(); }

} // namespace primtune
