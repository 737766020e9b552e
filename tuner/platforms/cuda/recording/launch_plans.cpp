// What to read from the launches of a kernel. Whatever its name and its parameters leave in doubt is not read.
#include "inspect/rows/known_types.hpp"
#include "inspect/rows/spellings.hpp"
#include "kernels/include/primtune/native/launch_shape.hpp"
#include "platforms/cuda/recording/kernel_rules.hpp"
#include "platforms/cuda/recording/launched_kernel.hpp"
#include "platforms/cuda/recording/recorder.hpp"

namespace primtune {
namespace {

using injected::Field;
using injected::WatchPlan;
using Sizes = std::vector<std::size_t>;

Field integer_at(int place, const Sizes& sizes) {
  const auto parameter = static_cast<std::size_t>(place);
  const bool is_there = place >= 0 && (sizes.at(parameter) == 4 || sizes.at(parameter) == 8);
  return is_there ? Field{parameter, 0, sizes[parameter]} : Field{};
}

// Thrust's contiguous iterators hold a pointer and nothing else.
Field pointer_at(int place, const Sizes& sizes) {
  const Field field = integer_at(place, sizes);
  return field.bytes == sizeof(void*) ? field : Field{};
}

// It is 0 unless the iterator is an array of a known type.
std::size_t element_bytes(const FoundCall& call, const Strings& names) {
  for (const std::string& name : names) {
    if (call.types.contains(name)) {
      return static_cast<std::size_t>(known_size(contiguous_element(call.types.at(name)).value_or("")).value_or(0));
    }
  }
  return 0;
}

// Keys are compared as bytes, which says nothing of the runs under an equality of the program's own.
std::size_t key_bytes(const FoundCall& call) {
  const TemplateId equality = split_template(call.types.contains("equality") ? call.types.at("equality") : "");
  const bool is_plain = equality.is("std::equal_to") || equality.is("thrust::equal_to");
  return is_plain && call.other == nullptr ? element_bytes(call, {"keys", "input"}) : 0;
}

bool selects(const FoundCall& call) { return call.other == nullptr && call.types.contains("predicate"); }

// It is 0 unless the call keeps just the items that have a number other than 0 in an array: their flags, or themselves.
std::size_t flag_bytes(const FoundCall& call) {
  const std::string& predicate = call.types.at("predicate");
  const std::string name = call.types.contains("flags") ? "flags" : "input";
  const bool is_plain = split_template(predicate).is("cub::NullType") || is_identity(predicate);
  return is_plain && is_number(contiguous_element(call.types.at(name)).value_or("")) ? element_bytes(call, {name}) : 0;
}

void plan_keys(WatchPlan& plan, Field keys, const FoundCall& call) {
  plan.keys = keys;
  plan.are_flags = selects(call);
  plan.element_bytes = keys.bytes == 0 ? 0 : (plan.are_flags ? flag_bytes(call) : key_bytes(call));
}

// It is 0 unless the iterator is an array of integers of up to 64 bits.
std::size_t integer_bytes(const FoundCall& call, const std::string& name) {
  const int bits = integer_bits(contiguous_element(call.types.at(name)).value_or(""));
  return bits <= 64 ? static_cast<std::size_t>(bits / 8) : 0;
}

void plan_samples(WatchPlan& plan, const KernelRule& rule, const FoundCall& call, const Sizes& sizes) {
  if (selects(call) && flag_bytes(call) == 0) {
    const std::size_t width = integer_bytes(call, "count of selected items");
    plan.kept_count = pointer_at(rule.kept_count, sizes);
    plan.element_bytes = plan.kept_count.bytes != 0 && width >= 4 ? width : 0;
  } else if (rule.keys != KernelRule::none) {
    plan_keys(plan, pointer_at(call.types.contains("flags") ? rule.flags : rule.keys, sizes), call);
  } else if (rule.offsets != KernelRule::none) {
    plan.begins = rule.is_native ? Field{0, 0, sizeof(void*)} : pointer_at(rule.offsets, sizes);
    plan.ends = rule.is_native ? Field{0, sizeof(void*), sizeof(void*)} : pointer_at(rule.offsets + 1, sizes);
    const std::size_t width = integer_bytes(call, "begin offsets");
    const bool are_arrays =
        plan.begins.bytes != 0 && plan.ends.bytes != 0 && width == integer_bytes(call, "end offsets");
    plan.element_bytes = are_arrays ? width : 0;
  }
}

Field count_field(const KernelRule& rule, const Sizes& sizes) {
  const bool has_its_shape = rule.shape_bytes != 0 && sizes.at(rule.segments.parameter) == rule.shape_bytes;
  return has_its_shape ? rule.segments : integer_at(rule.count, sizes);
}

WatchPlan plan_by_rule(const LaunchedKernel& kernel, const KernelRule& rule, const Sizes& sizes) {
  WatchPlan plan{.is_watched = true,
                 .is_prelude = rule.is_prelude,
                 .continues = rule.continues,
                 .leaves = rule.leaves,
                 .counts = {count_field(rule, sizes)},
                 .counts_blocks = rule.count == KernelRule::grid};
  if (rule.first_bit != KernelRule::none) {
    plan.first_bit = integer_at(rule.first_bit, sizes);
    plan.bits = integer_at(rule.first_bit + 1, sizes);
  }
  if (!kernel.call) {
    return plan;
  }
  plan_samples(plan, rule, *kernel.call, sizes);
  // From CCCL 3.5, a reduction may find its count on the device, or finish in one kernel.
  const NamedTypes& types = kernel.call->types;
  if (types.contains("item count") && integer_bits(types.at("item count")) == 0) {
    plan.counts.clear();
  }
  if (types.contains("stable order") && is_spelt(types.at("stable order"), "0")) {
    plan.leaves.clear();
  }
  return plan;
}

// run_tiles takes a job, its storage and a GridWork. A job's first member is its keys or flags, and its last is its
// count. No name tells how much padding follows that, so each possible place is read, and the grid says which is right.
WatchPlan plan_native(const LaunchedKernel& kernel, const Sizes& sizes) {
  WatchPlan plan{.is_watched = true};
  if (sizes.size() != 3 || sizes[0] < 2 * sizeof(void*) || sizes[2] != sizeof(native::GridWork) || !kernel.call) {
    return plan;
  }
  plan.prelude_if = {2, offsetof(native::GridWork, tiles_to_clear), sizeof(native::GridWork::tiles_to_clear)};
  // The policy begins with the threads, the items of each, and the steps.
  Strings factors = split_template(kernel.arguments[1]).arguments;
  factors.resize(3);
  plan.tile = 1;
  for (const std::string& factor : factors) {
    plan.tile *= static_cast<std::uint64_t>(std::clamp<std::int64_t>(parse_integer(factor).value_or(0), 0, 1 << 16));
  }
  const auto width = static_cast<std::size_t>(kernel.call->offset_bits == 32 ? 4 : 8);
  const bool may_hold_wide_types = !kernel.call->obstacles.empty() ||
                                   std::ranges::count(kernel.call->arguments, "", &CallArgument::name) != 0 ||
                                   kernel.arguments[2].find("__int128") != std::string::npos;
  const std::size_t alignment = may_hold_wide_types && sizes[0] % 16 == 0 ? 16 : 8;
  for (std::size_t from_end = width; plan.tile != 0 && from_end <= alignment; from_end += width) {
    plan.counts.push_back({0, sizes[0] - from_end, width});
  }
  plan_keys(plan, {0, 0, sizeof(void*)}, *kernel.call);
  return plan;
}

// In a kernel that can spill, the agent's arguments come one place later.
std::optional<KernelRule> rule_of(const LaunchedKernel& kernel, const Sizes& sizes) {
  const bool has_one_more = kernel.scope.can_spill && !sizes.empty();
  const KernelRule* found = rule_for(kernel.name, sizes.size() - (has_one_more ? 1 : 0));
  if (found == nullptr) {
    return std::nullopt;
  }
  KernelRule rule = *found;
  for (int* place : {&rule.count, &rule.keys}) {
    *place += has_one_more && *place >= 0 ? 1 : 0;
  }
  return rule;
}

} // namespace

WatchPlan plan_cuda_launch(const std::string& symbol, const Sizes& parameter_bytes) {
  const std::optional<LaunchedKernel> kernel = read_launched_kernel(symbol);
  if (!kernel) {
    return {};
  }
  const std::optional<KernelRule> rule = rule_of(*kernel, parameter_bytes);
  if (!rule) {
    return kernel->scope.is_native ? plan_native(*kernel, parameter_bytes) : WatchPlan{.is_watched = true};
  }
  WatchPlan plan = plan_by_rule(*kernel, *rule, parameter_bytes);
  if (!kernel->is_of_a_known_version()) {
    plan.counts.clear();
    plan.counts_blocks = false;
  }
  return plan;
}

} // namespace primtune
