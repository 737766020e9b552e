#include "primitives/native.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "kernels/native/launch_shape.hpp"
#include "primitives/facts.hpp"
#include "primitives/pruning.hpp"

#include <algorithm>
#include <bit>

namespace primtune {
namespace {

using Kernel = SizeClass::Kernel;

constexpr int native_chunk_bytes = 16;

int narrowest_input(const Layout& layout) {
  int bytes = native_chunk_bytes;
  for (const BufferLayout& buffer : layout.buffers) {
    bytes = buffer.role == BufferLayout::Role::input ? std::min(bytes, buffer.element_bytes) : bytes;
  }
  return bytes;
}

} // namespace

NativePrimitive::NativePrimitive(const Primitive& plain, Traits traits)
    : plain_(plain), traits_(traits), description_(plain.description()) {
  description_.prefix.insert(0, native_prefix);
  description_.header = "tuning_native.cuh";
  description_.standard_workloads.clear();
  description_.sources = {"native/*", "*/native_op.cuh"};
  description_.plain = &plain;
}

Space NativePrimitive::space(const Workload& workload) const {
  using Role = Axis::Role;
  const Layout buffers = layout(workload);
  // A thread's items are whole chunks of each input, and its keys are the bits of a word.
  const int per_chunk = native_chunk_bytes / narrowest_input(buffers);
  const int max_items = buffers.cells == CellKind::runs ? 32 : 23 * per_chunk;
  Space space;
  space.axes = {searching(numeric_axis("threads", Role::shape, 32, 1024, 32), {64, 96, 128, 192, 256, 384, 512}),
                numeric_axis("items", Role::shape, per_chunk, max_items, per_chunk),
                numeric_axis("steps", Role::shape, 1, traits_.takes_steps ? 12 : 1, 1),
                searching(numeric_axis("entry_bytes", Role::detail, 32, 256, 32), {32, 128}),
                searching(numeric_axis("first_pause_ns", Role::detail, 0, 4000, 1), {0, 400, 800, 1500, 3000}),
                searching(numeric_axis("pause_ns", Role::detail, 0, 4000, 1), {50, 200, 600})};
  space.cub = std::make_shared<const Space>(plain_.space(workload.plain()));
  return space;
}

std::optional<std::string> NativePrimitive::prune(const Workload& workload, const Policy& policy, const Policy& stock,
                                                  int library_series) const {
  const SizeClass cubs_own = classes_of(stock).front();
  for (const SizeClass& each : classes_of(policy)) {
    if (each.kernel == Kernel::stock) {
      continue;
    }
    if (auto reason = each.kernel == Kernel::cub
                          ? plain_.prune(workload.plain(), each.policy, cubs_own.policy, library_series)
                          : prune_kernel(workload, each.policy, tile_of(cubs_own))) {
      return reason;
    }
  }
  return std::nullopt;
}

std::optional<std::string> NativePrimitive::known_fault(const Workload& workload, const Policy& policy,
                                                        int library_series) const {
  for (const SizeClass& each : classes_of(policy)) {
    if (auto fault = each.kernel == Kernel::cub ? plain_.known_fault(workload.plain(), each.policy, library_series)
                                                : std::nullopt) {
      return fault;
    }
  }
  return std::nullopt;
}

std::optional<std::string> NativePrimitive::prune_kernel(const Workload& workload, const Policy& kernel,
                                                         int stock_tile) const {
  // The tile's inputs, and a list of the places of one step.
  const int bytes = (tile_of(kernel) * static_cast<int>(layout(workload).bytes_per_item(true))) +
                    (traits_.lists_beside_keys ? 2 * kernel[threads] * kernel[items] : 0);
  if (bytes >= max_shared_bytes) {
    return too_much_shared_memory(bytes + 1);
  }
  return why_less_repeatable(workload, tile_of(kernel), stock_tile);
}

std::string NativePrimitive::common_source(const Workload& workload) const {
  return fill_template(embedded_files().at("kernels/native/jit/variant.cu.in"),
                       {{"STEM", description_.stem}, {"ARGUMENTS", join(type_arguments(workload), ", ")}});
}

std::string NativePrimitive::variant_source(const std::string& name, const std::optional<Policy>& policy,
                                            RuntimeAxes /*runtime*/) const {
  if (!policy || !is_one_kernel(*policy)) {
    throw std::logic_error("only a lone native kernel has a JIT build");
  }
  return fmt::format("PRIMTUNE_VARIANT({}, {})\n", name, fmt::join(*policy, ", "));
}

std::vector<VariantFacts> NativePrimitive::read_facts(const Workload& /*workload*/, const std::string& binary) const {
  return facts_named_in(binary, axis_count);
}

int NativePrimitive::tile_of(const SizeClass& each) const {
  if (each.kernel == Kernel::stock) {
    return 0;
  }
  return each.kernel == Kernel::cub ? plain_.program(each.policy, RuntimeAxes::compiled_in, {}).tile
                                    : tile_of(each.policy);
}

Program NativePrimitive::program(const Policy& policy, RuntimeAxes /*runtime*/, const std::string& name) const {
  Program program;
  if (is_one_kernel(policy)) {
    program.tile = tile_of(policy);
    program.launches = {{"clear_" + name, native::clearing_threads}, {"main_" + name, policy[threads]}};
    return program;
  }
  for (const SizeClass& each : classes_of(policy)) {
    program.classes.push_back({static_cast<std::uint64_t>(each.from), tile_of(each)});
    program.tile = program.tile == 0 ? tile_of(each) : program.tile;
  }
  program.tile = std::max(1, program.tile);
  return program;
}

LaunchPlan NativePrimitive::plan(const Program& program, const Operands& operands) const {
  const auto entry = static_cast<std::uint64_t>(program.values.at(entry_bytes));
  const auto tiles = static_cast<unsigned>(native::tiles_for(operands.items, static_cast<std::uint64_t>(program.tile)));
  std::byte* const entries =
      operands.in_storage(native::gap_before_entries(std::bit_cast<std::uintptr_t>(operands.storage), entry));
  const native::LaunchShape shape = native::launch_shape(tiles, operands.arch.macro_value());
  const Launch& clearing = program.launches.front();
  const Launch& main = program.launches.back();
  LaunchPlan plan{.storage_bytes = native::storage_for(tiles, entry)};
  if (shape.clearing_blocks > 0) {
    plan.steps.push_back({clearing.kernel, shape.clearing_blocks, clearing.threads, {entries, tiles}});
  }
  const Start unclustered = shape.overlaps_clearing ? Start::beside_the_last : Start::after_the_last;
  plan.steps.push_back({main.kernel,
                        tiles,
                        main.threads,
                        {operands.buffers, static_cast<unsigned>(operands.items), entries, shape.is_one_cluster},
                        shape.is_one_cluster ? Start::as_one_cluster : unclustered});
  return plan;
}

std::string NativePrimitive::brief(const Workload& workload, const Policy& policy) const {
  Strings parts;
  for (const auto& [from, kernel, values] : classes_of(policy)) {
    std::string& part =
        parts.emplace_back(from == 0 ? "" : "from " + Cell{static_cast<std::uint64_t>(from)}.name() + " ");
    if (kernel == Kernel::native) {
      part += fmt::format("native {}x{}{}/{}({},{})", values[threads], values[items],
                          values[steps] == 1 ? "" : fmt::format("x{}", values[steps]), values[entry_bytes],
                          values[first_pause_ns], values[pause_ns]);
    } else {
      part += kernel == Kernel::cub ? "cub " + plain_.brief(workload.plain(), values) : "stock";
    }
  }
  return join(parts, "; ");
}

std::string NativePrimitive::row_signature(Arch arch, const Policy& policy) const {
  // primtune::detail::row has this many values, whether or not the primitive has an axis for how it stores.
  constexpr std::size_t row_values = 9;
  std::vector<int> numbers{arch.macro_value()};
  for (auto [from, kernel, values] : classes_of(policy)) {
    values.resize(kernel == Kernel::cub ? row_values : values.size());
    numbers.push_back(from);
    numbers.insert(numbers.end(), values.begin(), values.end());
  }
  return fmt::format("13classes_takenIJLi{}EEE", fmt::join(numbers, "ELi"));
}

Strings NativePrimitive::row_members(const Workload& workload, const Policy& policy) const {
  const std::vector<Axis> axes = space(workload).axes;
  Strings lines;
  Strings names;
  for (const auto& [from, kernel, values] : classes_of(policy)) {
    Strings members = kernel == Kernel::cub ? plain_.row_members(workload.plain(), values) : Strings{};
    for (std::size_t i = 0; kernel == Kernel::native && i < axes.size(); ++i) {
      members.push_back(fmt::format("static constexpr int {} = {};", axes[i].name, values[i]));
    }
    names.push_back(fmt::format("{}_{}", name_of(kernel), names.size() + 1));
    lines.push_back(fmt::format("struct {} {{", names.back()));
    lines.push_back(fmt::format("  static constexpr int from = {};", from));
    std::ranges::transform(members, std::back_inserter(lines), [](const std::string& member) { return "  " + member; });
    lines.emplace_back("};");
  }
  lines.push_back(fmt::format("using classes = detail::rows<{}>;", join(names, ", ")));
  return lines;
}

} // namespace primtune
