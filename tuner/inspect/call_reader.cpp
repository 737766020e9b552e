// The conditions here are those of the adapters in kernels/include: a call is tunable if an exact row would reach it.
#include "inspect/call_reader.hpp"

#include "inspect/rows/spellings.hpp"
#include "inspect/type_names.hpp"

namespace primtune {
namespace {

using Role = KernelParameter::Role;

class CallReader {
public:
  CallReader(FoundCall& call, const std::vector<GivenParameter>& given)
      : call_(call), index_operator_(index_operator(*call.signature, given)),
        given_(index_operator_.empty() ? given : without_indices(given)) {
    for (const auto& [parameter, type] : given) {
      call_.types[parameter.name] = type;
    }
  }

  // The workload's arguments come first, since the other parameters are compared with them.
  void read() {
    for (const auto& [parameter, type] : given_) {
      call_.kernel_arguments.push_back(parameter.role == Role::policy ? "" : type);
      read_argument(parameter, type);
    }
    for (const auto& [parameter, type] : given_) {
      check(parameter, type);
    }
    call_.form += fmt::format("offset{}", call_.offset_bits);
  }

private:
  void object(std::string reason, std::string remedy) {
    Obstacle obstacle{std::move(reason), std::move(remedy)};
    if (std::ranges::count(call_.obstacles, obstacle) == 0) {
      call_.obstacles.push_back(std::move(obstacle));
    }
  }

  void object_for_the_plain_row(std::string reason, std::string remedy) {
    ++call_.plain_obstacles;
    object(std::move(reason), std::move(remedy));
  }

  void bar(std::string reason, std::string remedy) {
    call_.is_barred = true;
    object(std::move(reason), std::move(remedy));
  }

  void object_to_type(const KernelParameter& parameter, const std::string& type) {
    call_.other_types[parameter.name] = type;
    const std::string& other = sources_[parameter.argument];
    object(fmt::format("The {} and the {} differ in type.", other, parameter.name),
           trim(fmt::format("Give the {} the type of the {}. {}", parameter.name, other, parameter.advice)));
  }

  [[nodiscard]] bool takes_user_types() const { return call_.signature->takes_user_types && index_operator_.empty(); }

  [[nodiscard]] std::string plain(const std::string& function, const std::string& operand) const {
    return call_.signature->takes_other_spellings ? untyped(function, operand) : function;
  }

  // Keys of bool are bytes to compare. Items that an operator folds are not.
  [[nodiscard]] std::string as_measured(const KernelParameter& parameter, const std::string& element) const {
    const std::vector<Parameter>& parameters = call_.signature->operation->parameters;
    const bool is_key = parameter.argument == 0 && parameters.size() > 1 && parameters[1].kind != ParameterKind::op;
    return call_.signature->takes_other_spellings && is_key && element == "bool" ? "unsigned char" : element;
  }

  // Takes a constant or counting input, or a discarded output, where workloads have a name for that.
  bool read_iterator(const KernelParameter& parameter, const std::string& type) {
    std::optional<IteratorArgument> iterator = iterator_without_memory(type);
    const bool is_output =
        &parameter != &std::ranges::find_if(given_, [&](const GivenParameter& each) {
                         return each.parameter.role == Role::elements && each.parameter.argument == parameter.argument;
                       })->parameter;
    if (!iterator || is_output != (iterator->kind == IteratorKind::discarded) ||
        std::ranges::count(call_.signature->operation->parameters[parameter.argument].iterators, iterator->kind) == 0) {
      return false;
    }
    CallArgument& argument = call_.arguments[parameter.argument];
    const std::string element = is_output ? argument.type : iterator->element;
    iterator->element = element_name(as_measured(parameter, element)).value_or("");
    if (IteratorArgument::of(iterator->name()).kind != iterator->kind) {
      return false;
    }
    sources_.emplace(parameter.argument, parameter.name);
    argument = {element, iterator->name()};
    return true;
  }

  void read_operator(const KernelParameter& parameter, const std::string& type) {
    const CallArgument& operand = call_.arguments[parameter.argument - 1];
    const std::string name = operator_name(plain(type, operand.type), operand.type).value_or(index_operator_);
    call_.arguments[parameter.argument] = {type, name, true};
    require_nameable(parameter, name.empty() ? type : "");
  }

  void require_nameable(const KernelParameter& parameter, const std::string& type) {
    const std::optional<std::string> cause = why_unnameable(type);
    if (cause && parameter.role == Role::op) {
      object(fmt::format("The operator is {}.", *cause),
             "Make it a stateless functor that a header declares in a named namespace, and inspect again.");
    } else if (type == "bool") {
      object(fmt::format("The type of the {} is bool, which primtune does not measure.", parameter.name),
             "Pass the same bytes as unsigned char.");
    } else if (parameter.role != Role::op && !takes_user_types() && !element_name(type)) {
      object(fmt::format("The type of the {} is not built in, as this call's rows require.", parameter.name),
             "Pass the same bytes as a built-in type, if that gives the same result.");
    } else if (cause) {
      object(fmt::format("The type of the {} is {}.", parameter.name, *cause),
             "Declare the type in a header, in a named namespace, and inspect again.");
    }
  }

  std::optional<std::string> array_element(const KernelParameter& parameter, const std::string& iterator) {
    std::optional<std::string> element = contiguous_element(iterator);
    if (!element) {
      object(fmt::format("The iterator of the {} is {}, not a pointer.", parameter.name,
                         abridged(split_template(iterator).name)),
             "Pass arrays, by pointers or Thrust's contiguous iterators, if the extra traffic is worth it.");
    }
    return element;
  }

  void read_argument(const KernelParameter& parameter, const std::string& type) {
    const bool is_array = parameter.role == Role::elements || parameter.role == Role::lengths;
    if (!is_array && parameter.role != Role::element && parameter.role != Role::op) {
      return;
    }
    call_.arguments.resize(std::max(call_.arguments.size(), parameter.argument + 1));
    CallArgument& argument = call_.arguments[parameter.argument];
    if (parameter.role == Role::op) {
      read_operator(parameter, type);
      return;
    }
    if (parameter.role == Role::elements && read_iterator(parameter, type)) {
      return;
    }
    const std::optional<std::string> element = is_array ? array_element(parameter, type) : type;
    if (!element) {
      argument.type = argument.type.empty() ? type : argument.type;
    } else if (sources_.emplace(parameter.argument, parameter.name).second) {
      argument = {*element, element_name(as_measured(parameter, *element)).value_or("")};
      require_nameable(parameter, as_measured(parameter, *element));
    } else if (*element != argument.type) {
      object_to_type(parameter, *element);
    }
  }

  // The type that the arrays give a parameter's argument, if there are any.
  [[nodiscard]] std::optional<std::string> element_for(const KernelParameter& parameter) const {
    return sources_.contains(parameter.argument) ? std::optional(call_.arguments[parameter.argument].type)
                                                 : std::nullopt;
  }

  void check_accumulator(const KernelParameter& parameter, const std::string& type) {
    const std::optional<std::string> element = element_for(parameter);
    const int bits = integer_bits(element.value_or(""));
    const bool widens = call_.arguments[parameter.argument + 1].name == "sum" && (bits == 8 || bits == 16);
    if (!element || type == (widens ? "int" : *element)) {
      return;
    }
    if (widens && type == *element && call_.signature->takes_other_spellings) {
      call_.arguments[parameter.argument + 1].name = "std_plus";
    } else if (widens && !call_.signature->takes_other_spellings) {
      object("The sum of 8- or 16-bit integers does not accumulate in int, as that of CUB's public API does.",
             fmt::format("Call {} directly, with one type throughout.", call_.signature->api));
    } else {
      object_to_type(parameter, type);
    }
  }

  // An initial value that widens the accumulator is caught there.
  [[nodiscard]] bool starts_alike(const std::string& initial, const std::string& element) const {
    return initial == element || (call_.signature->takes_other_spellings && is_number(initial) && is_number(element));
  }

  void check_initial_value(const KernelParameter& parameter, const std::string& type) {
    const TemplateId id = split_template(type);
    call_.form = id.is("cub::NullType") ? "inclusive." : "exclusive.";
    const std::optional<std::string> element = element_for(parameter);
    if (id.is("cub::NullType") || !element) {
      return;
    }
    if (parameter.role == Role::plain_initial_value) {
      if (type != *element) {
        object_to_type(parameter, type);
      }
    } else if (!id.is("cub::detail::InputValue") || id.arguments.size() != 2 ||
               !starts_alike(id.arguments[0], *element)) {
      object_to_type(parameter, id.arguments.empty() ? type : id.arguments[0]);
    } else if (id.arguments[1] != id.arguments[0] + "*") {
      object("The initial value is a FutureValue that is not read through a plain pointer.",
             "Use cub::FutureValue<T> with its default iterator, T*.");
    }
  }

  void check_integers(const KernelParameter& parameter, const std::string& iterator) {
    const std::optional<std::string> element = array_element(parameter, iterator);
    const int bits = integer_bits(element.value_or(""));
    if (!element) {
      return;
    }
    const bool has_measured_widths = parameter.role == Role::lengths || parameter.role == Role::segment_bounds;
    if (bits == 0 || (has_measured_widths && bits != 32 && bits != 64)) {
      object(fmt::format("The type of the {} is not an integer of 32 or 64 bits.", parameter.name),
             fmt::format("Make the {} int or long.", parameter.name));
    } else if (const auto lengths = element_for(parameter);
               parameter.role == Role::like_lengths && lengths && integer_bits(*lengths) != bits) {
      object_to_type(parameter, *element);
    }
  }

  void check_bounds(const KernelParameter& parameter, const std::string& iterator) {
    if (bounds_.empty()) {
      bounds_ = iterator;
      check_integers(parameter, iterator);
      call_.offset_bits = integer_bits(contiguous_element(iterator).value_or("")) > 32 ? 64 : 32;
    } else if (iterator != bounds_) {
      call_.other_types[parameter.name] = iterator;
      object("The segments' begin and end offsets differ in their iterator's type.",
             "Pass both as pointers of one type, const included.");
    }
  }

  void check_index(const std::string& type) {
    const std::optional<std::string> offset = contiguous_element(bounds_);
    // With any other obstacle, the public API may have chosen this type.
    if (call_.obstacles.empty() && type != (index_operator_.empty() ? offset : "int")) {
      object("The segments are not indexed in the type that CUB's public API gives them.",
             fmt::format("Call {} directly.", call_.signature->api));
    }
  }

  // Keys that are no array are an obstacle already, and their type is not known.
  void check_equality(const std::string& equality) {
    const Strings operands = split_template(equality).arguments;
    const std::string key = sources_.contains(0) || operands.empty() ? call_.arguments[0].type : operands[0];
    const std::string keys_own = "cuda::std::equal_to<void>";
    if (plain(equality, key) == keys_own) {
      return;
    }
    const std::string reason = "The keys are not compared by cuda::std::equal_to<>.";
    const std::string remedy = fmt::format("Give the keys an operator==, and call {}.", call_.signature->api);
    if (call_.signature->opt_in_takes_typed_equality && untyped(unwrapped(equality), key) == keys_own) {
      object_for_the_plain_row(reason, remedy);
    } else {
      object(reason, remedy);
    }
  }

  void check_predicate(Role role, const std::string& predicate) {
    if (split_template(predicate).is("cub::NullType") || (role == Role::predicate && is_identity(predicate))) {
      return;
    }
    if (is_identity(predicate)) {
      object_for_the_plain_row("The flags come with a predicate.",
                               fmt::format("Call {}, which has none.", call_.signature->api));
    } else {
      object("The predicate is the program's own.", "None without a class row, which is measured on stand-ins.");
    }
  }

  void check(const KernelParameter& parameter, const std::string& type) {
    const Role role = parameter.role;
    if (role == Role::lengths || role == Role::like_lengths || role == Role::run_count) {
      check_integers(parameter, type);
    } else if (role == Role::accumulator || role == Role::tile_state) {
      check_accumulator(parameter, type);
    } else if (role == Role::initial_value || role == Role::plain_initial_value) {
      check_initial_value(parameter, type);
    } else if (role == Role::segment_bounds) {
      check_bounds(parameter, type);
    } else if (role == Role::segment_index) {
      check_index(type);
    } else if (role == Role::order) {
      call_.form = is_spelt(type, "0") ? "ascending." : "descending.";
    } else if ((role == Role::offset && integer_bits(type) > 32) ||
               (role == Role::streaming && !split_template(type).is("cub::NullType"))) {
      call_.offset_bits = 64;
    } else if (role == Role::equality) {
      check_equality(type);
    } else if (role == Role::predicate || role == Role::flags_predicate) {
      check_predicate(role, type);
    } else if (role == Role::in_place && is_spelt(type, "1")) {
      call_.is_in_place = true;
      object_for_the_plain_row("The call may write over its input, as thrust::unique and thrust::remove_if do.",
                               fmt::format("Call {} with an output of its own.", call_.signature->api));
    } else if (role == Role::force_inclusive && type != "false") {
      call_.form = "inclusive.";
    } else if (role == Role::unset_flag && type != "false") {
      bar(fmt::format("The call asks for {}.", parameter.name), "Do without it, or leave the call to CUB's policy.");
    } else if (role == Role::policy && call_.policy_arguments.empty()) {
      bar("The call brings a policy of its own, or one from a CCCL that is not supported.",
          "Leave the policy to CUB, so that a row can take its place.");
    }
  }

  FoundCall& call_;
  std::string index_operator_;
  std::vector<GivenParameter> given_;
  std::string bounds_;                         // the iterator of the segments' offsets
  std::map<std::size_t, std::string> sources_; // the array that gave each argument its type
};

} // namespace

void read_parameters(FoundCall& call, const std::vector<GivenParameter>& given) { CallReader(call, given).read(); }

} // namespace primtune
