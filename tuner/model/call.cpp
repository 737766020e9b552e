#include "model/call.hpp"

#include "model/panel.hpp"

#include <cstring>

namespace primtune {
namespace {

bool is_operand(const Workload& workload, std::size_t argument) {
  const std::vector<Parameter>& parameters = workload.operation->parameters;
  return argument + 1 < parameters.size() && parameters[argument + 1].kind == ParameterKind::op;
}

Strings spelled(const Workload& workload, const std::function<std::string(const UserType&)>& spell) {
  Strings types = workload.arguments;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (const UserType* own = workload.custom->find(types[i])) {
      types[i] = spell(*own);
    } else if (i > 0 && is_operand(workload, i - 1)) {
      const bool is_array = workload.iterator(i - 1) == IteratorKind::array;
      types[i] =
          operator_type(types[i], is_array ? types[i - 1] : IteratorArgument::of(workload.arguments[i - 1]).element);
    } else {
      types[i] = IteratorArgument::of(types[i]).type();
    }
  }
  return types;
}

// The type and the count of the floating-point numbers that fill an item.
std::pair<std::string, int> reals_of_width(int bytes) {
  const int each = std::min(bytes, bytes_of("f64"));
  return {fmt::format("f{}", 8 * each), bytes / each};
}

Strings spelled(const Workload& workload, const StandIn& stand_in) {
  const std::vector<Parameter>& parameters = workload.operation->parameters;
  const bool has_values = parameters.back().kind == ParameterKind::op;
  Strings types = workload.on_arrays().arguments;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (stand_in.rounds && is_operand(workload, i)) {
      // A struct has no exact row, which would hide its class's.
      const auto [type, count] = reals_of_width(workload.bytes(i));
      types[i] = fmt::format("record<{}, {}>", type, count);
    } else if (parameters[i].kind == ParameterKind::element) {
      types[i] = fmt::format("stand_in<{}, work::{}>", workload.arguments[i],
                             has_values && !is_operand(workload, i) ? stand_in.work_on_keys : stand_in.work);
    } else if (parameters[i].kind == ParameterKind::op && !stand_in.rounds) {
      types[i] = "stand_in_op<" + types[i - 1] + ">";
    }
  }
  return types;
}

Strings types_of(const Call& call) {
  return call.stand_in == nullptr ? spelled(call.workload, &UserType::alias) : spelled(call.workload, *call.stand_in);
}

std::string with_tags(const Workload& workload, const Strings& types, const std::string& form) {
  Strings all = types;
  const Strings tags = split(form, '.');
  // The one form of a class stands for every tag.
  for (std::size_t i = 0; i < workload.library().form_parameters().size(); ++i) {
    all.push_back(tags[i % tags.size()]);
  }
  return join(all, ", ");
}

// Some hundred roundings of the coarsest member, or a few where that would be too many.
double default_tolerance(const std::vector<Member>& members) {
  static const std::map<Scalar, double> tolerances{
      {Scalar::f64, 1e-13}, {Scalar::f32, 1e-5}, {Scalar::f16, 4e-3}, {Scalar::bf16, 3e-2}};
  double tolerance = 0;
  for (const Member& member : members) {
    tolerance = std::max(tolerance, tolerances.contains(member.kind) ? tolerances.at(member.kind) : 0);
  }
  return tolerance;
}

// Each member is -1, or true: no identity of a sum or a product, and soon overtaken in a maximum.
std::vector<unsigned char> minus_ones(const BufferLayout& buffer) {
  static const std::map<Scalar, std::uint64_t> bits{{Scalar::boolean, 1},
                                                    {Scalar::f16, 0xBC00},
                                                    {Scalar::bf16, 0xBF80},
                                                    {Scalar::f32, 0xBF800000},
                                                    {Scalar::f64, 0xBFF0000000000000}};
  std::vector<unsigned char> element(static_cast<std::size_t>(buffer.element_bytes));
  for (const auto& [offset, bytes, kind] : buffer.members) {
    std::fill_n(element.begin() + offset, bytes, 0xFF);
    if (bits.contains(kind)) {
      std::memcpy(element.data() + offset, &bits.at(kind), static_cast<std::size_t>(bytes));
    }
  }
  return element;
}

} // namespace

int Workload::bytes(std::size_t argument) const {
  const UserType* own = custom->find(arguments.at(argument));
  return own != nullptr ? own->bytes : bytes_of(arguments[argument]);
}

Workload Workload::on_arrays() const {
  constexpr int widest_number = 16;
  Workload twin{operation, arguments, family, nullptr, custom};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (is_class()) {
      twin.arguments[i] =
          arguments[i] == any_argument ? "sum" : fmt::format("i{}", 8 * std::min(bytes(i), widest_number));
    } else if (iterator(i) != IteratorKind::array) {
      twin.arguments[i] = IteratorArgument::of(arguments[i]).element;
    }
  }
  return twin;
}

IteratorKind Workload::iterator(std::size_t argument) const {
  return custom->find(arguments.at(argument)) != nullptr ? IteratorKind::array
                                                         : IteratorArgument::of(arguments[argument]).kind;
}

bool Workload::has_iterators() const { return !is_class() && on_arrays().arguments != arguments; }

std::vector<Form> Workload::forms(int library_series) const {
  return is_class() ? std::vector<Form>{{any_argument}} : library().forms(library_series);
}

std::string Workload::name() const {
  return fmt::format("{}{}.{}{}", opt_in == nullptr ? "" : opt_in->name + "_", operation->prefix,
                     fmt::join(arguments, "."), is_own() ? "@" + own_name : "");
}

std::vector<Cell> Workload::cells(Effort effort, std::uint64_t largest) const {
  return has_size_classes() ? operation->inputs.cells_for_classes(effort, largest, custom->cells)
                            : operation->inputs.cells(effort, largest, custom->cells);
}

const LibraryImplementation& Workload::library() const {
  return dynamic_cast<const LibraryImplementation&>(*plain().searched().at(0));
}

std::vector<const Implementation*> Workload::searched() const {
  std::vector<const Implementation*> own = implementations();
  std::erase_if(own, [&](const Implementation* each) {
    const Implementation::Description& its = each->description();
    return its.operation != operation || its.family != family || its.opt_in != opt_in;
  });
  return own;
}

bool rounds_by_order(const Workload& workload) {
  const std::size_t last = workload.arguments.size() - 1;
  const std::string& op = workload.arguments[last];
  if (last == 0 || !is_operand(workload, last - 1) || op == "max" || op == "min") {
    return false;
  }
  if (workload.is_class()) {
    return workload.bytes(last - 1) > 1; // it holds floating-point sums
  }
  // A user's operator on floating-point numbers is taken to round.
  const UserType* own = workload.custom->find(workload.arguments[last - 1]);
  return own != nullptr ? default_tolerance(own->members) > 0 : !is_integer(workload.on_arrays().arguments[last - 1]);
}

bool needs_a_fixed_order(const Workload& workload) {
  const std::size_t last = workload.arguments.size() - 1;
  const auto repeats = [&](const Implementation* each) {
    return each->description().operation == workload.operation && each->repeats();
  };
  if (last == 0 || !is_operand(workload, last - 1) || std::ranges::none_of(implementations(), repeats)) {
    return false;
  }
  const auto is_users = [&](std::size_t i) { return workload.custom->find(workload.arguments[i]) != nullptr; };
  return workload.is_class() || is_users(last) || is_users(last - 1) ||
         !is_integer(workload.on_arrays().arguments[last - 1]);
}

std::string Call::condition() const {
  if (other_api != nullptr) {
    return other_api->name;
  }
  return stand_in == nullptr ? "" : stand_in->name;
}

std::string Call::template_arguments() const {
  const bool has_tag = other_api != nullptr && !other_api->tag.empty();
  return with_tags(workload, types_of(*this), has_tag ? other_api->tag : form.name);
}

const std::string& Call::jit_stem() const {
  const Operation& operation = *workload.operation;
  const bool is_on_arrays = stand_in == nullptr && !workload.has_iterators();
  return is_on_arrays || operation.stand_in_stem.empty() ? operation.stem : operation.stand_in_stem;
}

const std::string& Call::consumer_stem() const {
  return other_api == nullptr || other_api->stem.empty() ? jit_stem() : other_api->stem;
}

std::string Call::jit_arguments() const {
  return form.name == workload.library().forms(0).front().name ? join(types_of(*this), ", ") : template_arguments();
}

std::string Call::tuning_key() const {
  if (const auto& own = workload.custom->own_call) {
    return fmt::format("::primtune::own::call<0x{}, 0x{}>", own->key, workload.own_name);
  }
  const auto tag = [](const UserType& type) { return fmt::format("user::{}<{}>", type.identifier(), type.bytes); };
  return with_tags(workload, spelled(workload, tag), form.name);
}

BufferLayout buffer_of(const Workload& workload, std::size_t argument, std::string name, BufferLayout::Role role) {
  const Custom& custom = *workload.custom;
  BufferLayout buffer{std::move(name), role, workload.on_arrays().bytes(argument), is_operand(workload, argument)};
  if ((workload.iterator(argument) == IteratorKind::discarded) != buffer.is_input()) {
    buffer.iterator = workload.iterator(argument);
  }
  if (const UserType* own = custom.find(workload.arguments[argument])) {
    buffer.members = own->members;
  } else if (buffer.is_folded && custom.find(workload.arguments[argument + 1]) != nullptr) {
    buffer.members = {member_of(workload.arguments[argument])};
  }
  if (role == BufferLayout::Role::input && (buffer.is_folded || argument == 0)) {
    buffer.file = buffer.is_folded ? custom.values : custom.keys;
  }
  return buffer;
}

Layout Call::layout() const {
  const Custom& custom = *workload.custom;
  Layout layout = workload.layout();
  if (const auto offsets = layout.find(BufferLayout::Role::offsets)) {
    layout.buffers[*offsets].element_bytes = form.offset_bytes();
  }
  const auto values = std::ranges::find(layout.buffers, true, &BufferLayout::is_folded);
  if (values != layout.buffers.end() && !values->members.empty()) {
    layout.tolerance = custom.tolerance < 0 ? default_tolerance(values->members) : custom.tolerance;
    layout.initial_value = custom.first_value.empty() ? minus_ones(*values) : custom.first_value;
  }
  return layout;
}

bool Call::is_only_repeated() const { return stand_in != nullptr && stand_in->rounds; }

std::vector<Member> Call::rounding() const {
  if (!rounds_by_order(workload)) {
    return {};
  }
  const std::size_t operand = workload.arguments.size() - 2;
  std::vector<Member> members;
  if (is_only_repeated()) {
    const auto [type, count] = reals_of_width(workload.bytes(operand));
    for (int i = 0; i < count; ++i) {
      append_member(members, member_of(type));
    }
  } else if (!workload.is_class() && workload.custom->types.empty() &&
             workload.iterator(operand) == IteratorKind::array) {
    members.push_back(member_of(workload.arguments[operand]));
  }
  return members;
}

} // namespace primtune
