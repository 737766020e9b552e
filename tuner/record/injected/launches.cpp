#include "record/injected/launches.hpp"

#include <cstring>
#include <utility>

namespace primtune::injected {
namespace {

// Where the place of the count is in doubt, so is a count that does not stand out.
std::optional<std::uint64_t> count_of(const Kernel& kernel, const Arguments& arguments) {
  const WatchPlan& plan = kernel.plan;
  if (plan.counts_blocks) {
    return arguments.blocks;
  }
  std::optional<std::uint64_t> found;
  for (const Field field : plan.counts) {
    const std::optional<std::uint64_t> count = arguments.read(kernel, field);
    // The 0s and 1s that surround a count would fit a grid of one block.
    if (!count || *count > most_count ||
        (plan.tile != 0 && (*count < 2 || ((*count - 1) / plan.tile) + 1 != arguments.blocks))) {
      continue;
    }
    if (found && found != count) {
      return std::nullopt;
    }
    found = count;
  }
  return found;
}

} // namespace

const std::byte* Arguments::find(const Kernel& kernel, std::size_t parameter) const {
  if (each != nullptr) {
    return static_cast<const std::byte*>(each[parameter]);
  }
  return packed == nullptr ? nullptr : packed + kernel.parameters[parameter].offset;
}

std::optional<std::uint64_t> Arguments::read(const Kernel& kernel, Field field) const {
  std::uint64_t value = 0;
  const bool is_there = field.bytes != 0 && field.bytes <= sizeof value && field.parameter < kernel.parameters.size() &&
                        field.offset + field.bytes <= kernel.parameters[field.parameter].bytes;
  const std::byte* const start = is_there ? find(kernel, field.parameter) : nullptr;
  if (start == nullptr) {
    return std::nullopt;
  }
  std::memcpy(&value, start + field.offset, field.bytes);
  return value;
}

Launch LaunchSequence::add(Kernel& kernel, const Arguments& arguments) {
  const WatchPlan& plan = kernel.plan;
  if (!next_) {
    next_ = std::make_shared<Call>();
  }
  if (plan.is_prelude || arguments.read(kernel, plan.prelude_if).value_or(0) != 0) {
    return {&kernel, arguments.blocks, next_};
  }
  const std::optional<std::uint64_t> first_bit = arguments.read(kernel, plan.first_bit);
  const bool continues = !plan.continues.empty() && plan.continues == mark_ && (!first_bit || first_bit == next_bit_);
  if (!continues) {
    last_ = {&kernel, count_of(kernel, arguments)};
  }
  mark_ = plan.leaves;
  if (first_bit || !continues) {
    next_bit_ = first_bit ? std::optional(*first_bit + arguments.read(kernel, plan.bits).value_or(0)) : std::nullopt;
  }
  next_->kernel = last_.kernel;
  next_->count = last_.count;
  return {&kernel, arguments.blocks, std::exchange(next_, nullptr), !continues};
}

} // namespace primtune::injected
