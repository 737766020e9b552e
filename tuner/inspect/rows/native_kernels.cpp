// The conditions here are those of kernels/include/primtune/native/jobs.cuh and calls/.
#include "inspect/rows/native_kernels.hpp"

#include "inspect/call_reader.hpp"
#include "inspect/rows/known_rows.hpp"
#include "inspect/rows/known_types.hpp"
#include "inspect/rows/spellings.hpp"
#include "inspect/type_names.hpp"
#include "model/call.hpp"

#include <bit>
#include <ranges>

namespace primtune {

namespace {

constexpr std::string_view offset_blank = "{offset}";

const NativeKernel* native_kernel_of(const FoundCall& call) {
  for (const NativeKernel& kernel : call.signature->native_kernels) {
    if (kernel.serves == nullptr || kernel.serves(call.types)) {
      return &kernel;
    }
  }
  return nullptr;
}

// One spelling for what CUB's kernel and the native one are given.
std::string as_passed(const std::string& type) {
  const TemplateId id = split_template(type);
  const bool is_wrapper = id.is("primtune::native::BuiltIn") || id.is("as_in_cub::Iterator") ||
                          id.is("as_in_cub::Numbers") || id.is("as_in_cub::OnConstants");
  if (is_wrapper && !id.arguments.empty()) {
    return as_passed(id.arguments.back());
  }
  if (id.is("primtune::native::FromFirstItem") || id.is("primtune::native::NoValues") || id.is("cub::NullType")) {
    return "";
  }
  // A job has one predicate for flags without any, and for the identity.
  if (id.is("primtune::native::selection::IsSet") || is_identity(type)) {
    return "";
  }
  if (id.arguments.size() == 1 && (id.is("reduction::OnlyIfEmpty") || id.is("empty_problem_init_t"))) {
    return "cub::detail::reduce::empty_problem_init_t<" + id.arguments[0] + ">";
  }
  // CUB's enumerator for an order is a bool in a job.
  if (type.starts_with('(') && (is_spelt(type, "0") || is_spelt(type, "1"))) {
    return is_spelt(type, "0") ? "false" : "true";
  }
  const std::optional<std::string> element = contiguous_element(type);
  return element ? *element + "*" : unwrapped(type);
}

// Each blank of a pattern, with what a job has there.
using Blanks = std::vector<std::pair<std::string, std::string>>;

// Appends them, if the job fits.
bool read_blanks(const std::string& pattern, const std::string& job, Blanks& blanks) {
  if (pattern == "_" || pattern.starts_with('{')) {
    blanks.emplace_back(pattern, job);
    return true;
  }
  const TemplateId wanted = split_template(pattern);
  const TemplateId given = split_template(job);
  bool fits = given.is("primtune::native::" + wanted.name) && given.arguments.size() == wanted.arguments.size();
  for (std::size_t i = 0; fits && i < wanted.arguments.size(); ++i) {
    fits = read_blanks(wanted.arguments[i], given.arguments[i], blanks);
  }
  return fits;
}

Strings fill_from_job(const Blanks& blanks) {
  Strings types;
  for (const auto& [blank, type] : blanks) {
    if (blank != "_") {
      types.push_back(blank == offset_blank ? std::to_string(integer_bits(type)) : as_passed(type));
    }
  }
  return types;
}

// A job's first blanks without a name are its class types.
NamedTypes types_in_job(const NativeKernel& kernel, const Blanks& blanks) {
  NamedTypes types;
  std::size_t unnamed = 0;
  for (const auto& [blank, type] : blanks) {
    if (blank != "_") {
      const std::string passed = as_passed(type);
      types[blank.substr(1, blank.size() - 2)] = passed.empty() ? "cub::NullType" : passed;
    } else if (unnamed < kernel.class_types.size()) {
      types[kernel.class_types[unnamed++]] = type;
    }
  }
  // The job folds narrow integers as they are, where CUB's call sums them as ints.
  if (types.contains("operator") && types.at("operator") == "cuda::std::plus<void>") {
    const int bits = integer_bits(types.at("accumulator"));
    types["accumulator"] = bits == 8 || bits == 16 ? "int" : types.at("accumulator");
  }
  return types;
}

FoundCall call_with(const KernelSignature& signature, const NamedTypes& types) {
  const std::vector<int>& known = default_platform()->known_series;
  FoundCall call{.signature = &signature, .series = {known.begin(), known.end()}};
  call.offset_bits = types.contains("offset") ? integer_bits(types.at("offset")) : 0;
  std::vector<GivenParameter> given;
  for (const KernelParameter& parameter : signature.parameters) {
    const auto type = types.find(parameter.name);
    if (type != types.end() && std::ranges::count(signature.thrust_replacements, *type) != 0) {
      call.is_thrusts = true;
    } else if (type != types.end()) {
      given.push_back({parameter, type->second});
    }
  }
  read_parameters(call, given);
  // class_of() asks for types that this job may not have, and none of them is then known.
  call.types.insert(types.begin(), types.end());
  for (const char* name : {"values", "operator", "accumulator", "key"}) {
    call.types.try_emplace(name);
  }
  return call;
}

Strings fill_from_call(const std::string& pattern, const FoundCall& call) {
  Strings types;
  for (std::size_t at = pattern.find('{'); at != std::string::npos; at = pattern.find('{', at + 1)) {
    const std::string blank = pattern.substr(at, pattern.find('}', at) + 1 - at);
    types.push_back(blank == offset_blank ? std::to_string(call.offset_bits)
                                          : as_passed(call.types.at(blank.substr(1, blank.size() - 2))));
  }
  return types;
}

CallClass exact_row_by_widths(const NativeKernel& kernel, const FoundCall& call) {
  Strings arguments = mapped(call.arguments, &CallArgument::name);
  for (const std::string& name : kernel.class_types) {
    const std::string& type = call.types.at(name);
    const std::optional<int> bytes = split_template(type).is("cub::NullType") ? 4 : known_size(type);
    if (!bytes) {
      return {.unknown = "the size of " + abridged(type)};
    }
    const bool is_a_word = std::has_single_bit(static_cast<unsigned>(*bytes)) && *bytes <= 16;
    arguments.at(std::ranges::find(call.signature->parameters, name, &KernelParameter::name)->argument) =
        is_a_word ? fmt::format("i{}", 8 * *bytes) : "";
  }
  if (std::ranges::count(arguments, "") != 0) {
    return {};
  }
  const std::string prefix = opt_ins().front()->name + "_" + kernel.class_prefix;
  return {.workload = RowName::of(prefix, arguments, call.form).workload, .form = call.form};
}

} // namespace

CallClass class_of(const FoundCall& call) {
  const NativeKernel* kernel = native_kernel_of(call);
  if (kernel == nullptr) {
    return {};
  }
  const Operation& operation =
      *std::ranges::find(kernel_signatures(), kernel->class_prefix, &KernelSignature::prefix)->operation;
  if (operation.widest_classes.empty()) {
    return exact_row_by_widths(*kernel, call);
  }
  Workload workload{&operation, Strings(operation.parameters.size(), any_argument), {}, opt_ins().front()};
  std::string unknown;
  for (std::size_t i = 0; i < kernel->class_types.size(); ++i) {
    const std::string& name = kernel->class_types[i];
    const std::string& type = call.types.at(name);
    const std::optional<int> bytes = known_size(type);
    const bool is_length = operation.parameters[i].kind == ParameterKind::length;
    if (is_length && integer_bits(type) == 0) {
      return {.beyond = {fmt::format("The {} is not an integer.", name), "Make it int or long."}};
    }
    if (!bytes) {
      unknown = type.empty() ? "the type of the " + name : "the size of " + abridged(type);
    } else if (*bytes > operation.widest_classes[i]) {
      return {.beyond = {fmt::format("The {} is wider than {} bytes.", name, operation.widest_classes[i]),
                         "Make it narrower, or split the call."}};
    } else {
      workload.arguments[i] +=
          std::to_string(8 * std::bit_ceil(std::max(static_cast<unsigned>(*bytes), is_length ? 4U : 1U)));
    }
  }
  return unknown.empty() ? CallClass{.workload = workload.name()} : CallClass{.unknown = unknown};
}

std::optional<FoundCall> read_native_call(std::string_view demangled) {
  const Strings arguments = split_template(source_spelling(demangled)).arguments;
  for (const KernelSignature& signature : kernel_signatures()) {
    // Of an operation's own jobs, the later patterns are the narrower.
    for (const NativeKernel& kernel : std::views::reverse(signature.native_kernels)) {
      if (Blanks blanks; arguments.size() >= 3 && kernel.class_prefix == signature.prefix &&
                         read_blanks(kernel.job, arguments[2], blanks)) {
        return call_with(signature, types_in_job(kernel, blanks));
      }
    }
  }
  return std::nullopt;
}

// Its arguments are the architecture, the policy, the job and the build's targets.
void NativeKernels::add(std::string_view demangled) {
  const Strings arguments = split_template(source_spelling(demangled)).arguments;
  const std::int64_t arch = arguments.size() < 3 ? 0 : parse_integer(arguments[0]).value_or(0);
  if (arch < 100 || arch > 99'999) {
    return;
  }
  for (const KernelSignature& signature : kernel_signatures()) {
    for (const NativeKernel& kernel : signature.native_kernels) {
      if (Blanks blanks; read_blanks(kernel.job, arguments[2], blanks)) {
        kernels_[{&kernel, fill_from_job(blanks)}].insert(Arch{static_cast<int>(arch / 10)});
      }
    }
  }
}

std::set<Arch> NativeKernels::architectures_of(const FoundCall& call) const {
  const NativeKernel* kernel = native_kernel_of(call);
  const auto found = kernel == nullptr ? kernels_.end() : kernels_.find({kernel, fill_from_call(kernel->job, call)});
  return found == kernels_.end() ? std::set<Arch>() : found->second;
}

} // namespace primtune
