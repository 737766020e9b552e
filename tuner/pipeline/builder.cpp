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

std::string compiler_name(const Toolkit& toolkit) { return "CUDA " + toolkit.version.name(); }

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

Build Builder::module(const std::string& source) {
  return pool_.compile(
      {.source = source,
       .options = {"-arch=" + arch_.name(), "-std=c++17", "-default-device", "-device-int128", "--ptxas-options=-v"},
       .compiler = toolkit_.nvrtc,
       .include_roots = {sources_.path() / "cub/stand_ins", toolkit_.cccl.include, toolkit_.include, sources_.path()}});
}

Build Builder::required_module(const std::string& source, std::string_view what) {
  Build build = module(source);
  if (!build.succeeded()) {
    throw missing("{} does not compile for {} with the CCCL in {} and the toolkit in {}:\n{}", what, arch_.name(),
                  toolkit_.cccl.include.string(), toolkit_.root.string(), first_lines(build.log, 12));
  }
  return build;
}

Variant Builder::stock(const Workload& workload) {
  const Primitive& primitive = *workload.primitive;
  const Build build = required_module(primitive.variant_source(workload, std::nullopt, RuntimeAxes::compiled_in),
                                      "the stock kernel of " + workload.name);
  const Policy policy = primitive.read_facts(workload, read_file(build.path)).policy;
  Program program = primitive.program(policy, RuntimeAxes::compiled_in);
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

Variant Builder::variant(const Workload& workload, const Policy& policy, const Policy& stock, RuntimeAxes runtime) {
  const Primitive& primitive = *workload.primitive;
  Variant variant{{}, policy, primitive.program(policy, runtime)};
  if (const auto reason = primitive.prune(workload, policy, stock)) {
    variant.build = {.outcome = Outcome::pruned, .log = *reason};
    return variant;
  }
  variant.build = module(primitive.variant_source(workload, policy, runtime));
  if (!variant.build.succeeded()) {
    return variant;
  }
  const int shared_bytes = primitive.read_facts(workload, read_file(variant.build.path)).shared_bytes;
  if (shared_bytes > max_shared_bytes) {
    variant.build = {
        .outcome = Outcome::pruned,
        .log = fmt::format("needs {} bytes of shared memory, over the limit of {}", shared_bytes, max_shared_bytes)};
  }
  variant.program.path = variant.build.path;
  variant.program.policy = primitive.space(workload).format(policy);
  return variant;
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
