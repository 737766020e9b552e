// The conditions here are those of kernels/include/primtune/native/jobs.cuh and calls/.
#include "inspect/rows/native_kernels.hpp"

#include "inspect/rows/known_types.hpp"
#include "inspect/rows/spellings.hpp"
#include "inspect/type_names.hpp"
#include "model/call.hpp"

#include <bit>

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
  if (id.is("primtune::native::BuiltIn") && !id.arguments.empty()) {
    return as_passed(id.arguments.back());
  }
  if (id.is("primtune::native::FromFirstItem") || id.is("cub::NullType")) {
    return "";
  }
  const std::optional<std::string> element = contiguous_element(type);
  return element ? *element + "*" : type;
}

// Appends what the job has in each blank of the pattern, if it fits.
bool fill_from_job(const std::string& pattern, const std::string& job, Strings& types) {
  if (pattern.starts_with('{')) {
    types.push_back(pattern == offset_blank ? std::to_string(integer_bits(job)) : as_passed(job));
    return true;
  }
  const TemplateId wanted = split_template(pattern);
  const TemplateId given = split_template(job);
  bool fits = given.is("primtune::native::" + wanted.name) && given.arguments.size() == wanted.arguments.size();
  for (std::size_t i = 0; fits && i < wanted.arguments.size(); ++i) {
    fits = wanted.arguments[i] == "_" || fill_from_job(wanted.arguments[i], given.arguments[i], types);
  }
  return fits;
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

} // namespace

CallClass class_of(const FoundCall& call) {
  const NativeKernel* kernel = native_kernel_of(call);
  if (kernel == nullptr) {
    return {};
  }
  const Operation& operation =
      *std::ranges::find(kernel_signatures(), kernel->class_prefix, &KernelSignature::prefix)->operation;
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

// Its arguments are the architecture, the policy, the job and the build's targets.
void NativeKernels::add(std::string_view demangled) {
  const Strings arguments = split_template(source_spelling(demangled)).arguments;
  const std::int64_t arch = arguments.size() < 3 ? 0 : parse_integer(arguments[0]).value_or(0);
  if (arch < 100 || arch > 99'999) {
    return;
  }
  for (const KernelSignature& signature : kernel_signatures()) {
    for (const NativeKernel& kernel : signature.native_kernels) {
      if (Strings types; fill_from_job(kernel.job, arguments[2], types)) {
        kernels_[{&kernel, types}].insert(Arch{static_cast<int>(arch / 10)});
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
