#include "pipeline/builder.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "kernels/common/arguments.hpp"

namespace primtune {
namespace {

// The kernels share their type names and their policy type with the generated headers.
FileTree kernel_sources() {
  FileTree sources = embedded_tree("kernels/");
  for (const std::string name : {"primtune/detail/types.cuh", "primtune/detail/row.cuh"}) {
    sources[name] = embedded_files().at("tuner/codegen/templates/" + name);
  }
  return sources;
}

std::string compiler_name(const Toolkit& toolkit) {
  return (toolkit.nvcc.empty() ? "NVRTC " : "CUDA ") + toolkit.version_name();
}

// Those of one policy, or of the only one that the binary holds.
VariantFacts facts_in(const Build& build, const Workload& workload, const std::optional<Policy>& policy) {
  for (const VariantFacts& facts : workload.primitive->read_facts(workload, read_file(build.path))) {
    if (!policy || facts.policy == *policy) {
      return facts;
    }
  }
  throw failure("a compiled variant of {} does not describe itself", workload.name);
}

Build pruned_if_too_large(const Build& build, const Workload& workload, const Policy& built) {
  const int shared_bytes = build.succeeded() ? facts_in(build, workload, built).shared_bytes : 0;
  if (shared_bytes <= max_shared_bytes) {
    return build;
  }
  return {.outcome = Outcome::pruned,
          .log = fmt::format("needs {} bytes of shared memory, over the limit of {}", shared_bytes, max_shared_bytes)};
}

std::string variant_name(const Policy& built, RuntimeAxes runtime) {
  return fmt::format("{}_{}", runtime == RuntimeAxes::left_open ? "open" : "whole", fmt::join(built, "_"));
}

} // namespace

std::string kernel_hash() {
  Hash hash;
  for (const auto& [name, contents] : kernel_sources()) {
    hash.add(name).add(contents);
  }
  return hash.short_hex();
}

Builder::Builder(const BuildSettings& settings, Arch arch)
    : arch_(arch), jobs_(settings.jobs), toolkit_(find_toolkit(settings.cccl)),
      library_hash_(hash_headers(toolkit_.cccl)),
      pool_({settings.worker_command, settings.jobs, settings.cache,
             join({compiler_name(toolkit_), library_hash_, kernel_hash()}, " ")}) {
  write_tree(sources_.path(), kernel_sources());
}

Provenance Builder::provenance(const DeviceInfo& device) const {
  return {arch_,         device.card,   compiler_name(toolkit_), toolkit_.cccl.version,
          library_hash_, kernel_hash(), protocol_version,        device.uuid,
          device.driver};
}

CompileRequest Builder::module_request(const std::string& source) const {
  return {
      .source = source,
      .options = {"-arch=" + arch_.name(), "-std=c++17", "-default-device", "-device-int128", "--ptxas-options=-v"},
      .compiler = toolkit_.nvrtc,
      .include_roots = {sources_.path() / "cub/stand_ins", toolkit_.cccl.include, toolkit_.include, sources_.path()}};
}

Build Builder::required_module(const std::string& source, std::string_view what) {
  Build build = pool_.compile(module_request(source));
  if (!build.succeeded()) {
    throw missing("{} does not compile for {} with the CCCL in {} and the toolkit in {}:\n{}", what, arch_.name(),
                  toolkit_.cccl.include.string(), toolkit_.root.string(), first_lines(build.log, 12));
  }
  return build;
}

Variant Builder::stock(const Workload& workload) {
  const Primitive& primitive = *workload.primitive;
  const std::string name = "stock";
  const Build build = required_module(primitive.common_source(workload) +
                                          primitive.variant_source(name, std::nullopt, RuntimeAxes::compiled_in),
                                      "the stock kernel of " + workload.name);
  const Policy policy = facts_in(build, workload, std::nullopt).policy;
  Program program = primitive.program(policy, RuntimeAxes::compiled_in, name);
  program.path = build.path;
  return {build, policy, program};
}

fs::path Builder::fixture(const Workload& workload) {
  const std::string source = fill_template(
      embedded_files().at("kernels/fixtures/fixture.cu.in"),
      {{"STEM", workload.primitive->description().stem}, {"ARGUMENTS", join(type_arguments(workload), ", ")}});
  return required_module(source, "the reference of " + workload.name).path;
}

fs::path Builder::harness() { return required_module("#include \"common/harness.cuh\"\n", "the timing harness").path; }

void Builder::variants(const Workload& workload, const std::vector<Policy>& policies, const Policy& stock,
                       RuntimeAxes runtime, const std::function<void(std::size_t, const Variant&)>& use) {
  const Primitive& primitive = *workload.primitive;
  const Space space = primitive.space(workload);
  std::vector<Policy> built;
  std::map<Policy, std::vector<std::size_t>> served;
  std::vector<CompilerPool::Part> parts;
  for (std::size_t i = 0; i < policies.size(); ++i) {
    if (const auto reason = primitive.prune(workload, policies[i], stock)) {
      use(i, {{.outcome = Outcome::pruned, .log = *reason}, policies[i], {}});
      continue;
    }
    const Policy as = primitive.built_as(policies[i], runtime);
    if (!served.contains(as)) {
      const std::string name = variant_name(as, runtime);
      built.push_back(as);
      parts.push_back(
          {primitive.variant_source(name, as, runtime), primitive.program(as, runtime, name).launches.back().kernel});
    }
    served[as].push_back(i);
  }
  pool_.compile_parts(module_request(primitive.common_source(workload)), parts,
                      [&](std::size_t part, const Build& made) {
                        const Build build = pruned_if_too_large(made, workload, built[part]);
                        for (const std::size_t i : served.at(built[part])) {
                          Program program = primitive.program(policies[i], runtime, variant_name(built[part], runtime));
                          program.path = build.path;
                          program.policy = space.format(policies[i]);
                          use(i, {build, policies[i], program});
                        }
                      });
}

Variant Builder::variant(const Workload& workload, const Policy& policy, const Policy& stock, RuntimeAxes runtime) {
  Variant made;
  variants(workload, {policy}, stock, runtime, [&](std::size_t /*index*/, const Variant& variant) { made = variant; });
  return made;
}

void Builder::warm_up(const Workload& workload) {
  pool_.warm_up(module_request(workload.primitive->common_source(workload)));
}

Build Builder::consumer(const std::vector<ConsumerCall>& calls, const ConsumerOptions& options) {
  const std::string& stem = calls.front().workload.primitive->description().stem;
  Strings functions;
  for (const ConsumerCall& call : calls) {
    functions.push_back(fmt::format("call_{}<{}>", stem, row_key(call.workload, call.form.name)));
  }
  const std::string source = fill_template(embedded_files().at("kernels/consumer/consumer.cu.in"),
                                           {{"STEM", stem}, {"CALLS", join(functions, ",\n    ")}});
  // Hidden symbols keep each library's copy of CUB and of the runtime to itself. std::plus needs the relaxation.
  return with_nvcc(
      source, {"-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", "-Xptxas=-v", "--expt-relaxed-constexpr"}, options);
}

Build Builder::probe(const ConsumerOptions& options) {
  // Compiled and not just preprocessed, because nvcc -E refuses several architectures.
  return with_nvcc(embedded_files().at("kernels/consumer/probe.cu"), {"-c"}, options);
}

Build Builder::with_nvcc(const std::string& source, Strings flags, const ConsumerOptions& options) {
  if (!has_nvcc()) {
    throw missing(
        "the CUDA Toolkit in {} has no bin/nvcc, so no consumer can be built. Tuning still works, and confirms "
        "each workload's first form on its JIT build.",
        toolkit_.root.string());
  }
  if (options.user_flags.empty()) {
    flags.push_back("-arch=" + arch_.name());
  }
  flags.insert(flags.end(), options.user_flags.begin(), options.user_flags.end());
  Strings roots;
  if (options.header_directory) {
    roots.push_back(*options.header_directory);
  }
  if (!toolkit_.cccl.is_toolkits_own) {
    roots.push_back(toolkit_.cccl.include);
  }
  roots.push_back(sources_.path());
  const bool reads_unhashed_files = options.header_directory || !options.user_flags.empty();
  return pool_.compile({CompileRequest::Product::library, source, flags, options.headers, toolkit_.nvcc, roots, {}},
                       reads_unhashed_files ? CompilerPool::Reuse::fresh : CompilerPool::Reuse::cached);
}

} // namespace primtune
