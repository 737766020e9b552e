#include "pipeline/builder.hpp"

#include "base/error.hpp"
#include "model/size_classes.hpp"
#include "pipeline/amd_variant.hpp"
#include "primitives/registry.hpp"

#include <set>

namespace primtune {
namespace {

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

// Warnings about other things may come ahead of it.
std::string from_first_error(const std::string& log) {
  const std::size_t line = log.rfind('\n', log.find("error"));
  return first_lines(log.substr(line == std::string::npos || log.find("error") == std::string::npos ? 0 : line), 12);
}

std::string variant_name(const Policy& built, RuntimeAxes runtime) {
  return fmt::format("{}_{}", runtime == RuntimeAxes::left_open ? "open" : "whole", fmt::join(built, "_"));
}

} // namespace

Builder::Builder(const BuildSettings& settings, Arch arch)
    : arch_(arch), jobs_(settings.jobs), toolchain_(find_toolchain(arch, settings.libraries)),
      pool_({settings.worker_command, settings.jobs, settings.cache,
             join({toolchain_.compiler, toolchain_.library_hash, hash_sources(toolchain_.sources)}, " ")}) {
  write_tree(sources_.path(), toolchain_.sources);
}

Provenance Builder::provenance(const DeviceInfo& device) const {
  return {arch_, device.card,      toolchain_.compiler, toolchain_.library, toolchain_.library_hash,
          {},    protocol_version, device.uuid,         device.driver};
}

CompileRequest Builder::module_request(const std::string& source, const Custom& custom) const {
  CompileRequest request = toolchain_.jit;
  request.source = source;
  request.include_roots.insert(request.include_roots.begin(), sources_.path() / toolchain_.stand_ins);
  request.include_roots.push_back(sources_.path());
  if (!custom.types.empty()) {
    request.include_roots.push_back(sources_.path() / user_stand_ins);
    std::ranges::copy(custom.include_paths, std::back_inserter(request.include_roots));
  }
  return request;
}

Variant Builder::finished(const Workload& workload, const Build& build, const Policy& policy, RuntimeAxes runtime,
                          const std::string& name) const {
  Variant variant{build, policy, make_program(*workload.primitive, policy, runtime, name, series())};
  variant.program.path = build.path;
  if (arch_.vendor == Vendor::amd && build.succeeded()) {
    const auto [resources, why_pruned] = bind_to_kernels(variant.program, workload.primitive->layout(workload), arch_,
                                                         read_code_objects(read_file(build.path)));
    variant.build.resources = resources;
    if (why_pruned) {
      variant.build = {.outcome = Outcome::pruned, .log = *why_pruned};
    }
  }
  return variant;
}

Build Builder::module(const std::string& source, const Custom& custom) {
  return pool_.compile(module_request(source, custom));
}

Build Builder::required_module(const std::string& source, std::string_view what, const Custom& custom) {
  Build build = module(source, custom);
  if (!build.succeeded() && !custom.types.empty()) {
    throw bad_input("{} does not compile:\n{}", what, from_first_error(build.log));
  }
  if (!build.succeeded()) {
    throw missing("{} does not compile for {} with {}:\n{}", what, arch_.name(), toolchain_.places,
                  first_lines(build.log, 12));
  }
  return build;
}

Variant Builder::stock(const Workload& workload) {
  if (workload.is_native()) {
    if (arch_ < oldest_native_arch) {
      throw bad_input("{} needs {} or later, and this is {}", workload.name, oldest_native_arch.name(), arch_.name());
    }
    Variant plain = stock(workload.plain());
    plain.policy = as_policy({{0, SizeClass::Kernel::cub, plain.policy}});
    return plain;
  }
  const Primitive& primitive = *workload.primitive;
  const std::string name = "stock";
  const Build build = required_module(primitive.common_source(workload) +
                                          primitive.variant_source(name, std::nullopt, RuntimeAxes::compiled_in),
                                      "the stock kernel of " + workload.name, *workload.custom);
  const auto [policy, shared_bytes] = facts_in(build, workload, std::nullopt);
  if (shared_bytes > max_shared_bytes) {
    throw bad_input(
        "{} cannot be tuned: its types are so large that stock needs {} bytes of shared memory, and past {} "
        "CUB takes another kernel",
        workload.name, shared_bytes, max_shared_bytes);
  }
  return finished(workload, build, policy, RuntimeAxes::compiled_in, name);
}

fs::path Builder::fixture(const Workload& workload) {
  const bool is_segmented = has_segments(workload.primitive->layout(workload).cells);
  const std::string& name = is_segmented ? toolchain_.segmented_fixture_template : toolchain_.fixture_template;
  const std::string source =
      fill_template(toolchain_.sources.at(name), {{"STEM", workload.primitive->description().stem},
                                                  {"USER", user_preamble(*workload.custom)},
                                                  {"ARGUMENTS", join(type_arguments(workload), ", ")}});
  return required_module(source, "the reference of " + workload.name, *workload.custom).path;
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
    if (const auto reason = primitive.prune(workload, policies[i], stock, series())) {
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
  pool_.compile_parts(module_request(primitive.common_source(workload), *workload.custom), parts,
                      [&](std::size_t part, const Build& made) {
                        const Build build = pruned_if_too_large(made, workload, built[part]);
                        for (const std::size_t i : served.at(built[part])) {
                          Variant variant =
                              finished(workload, build, policies[i], runtime, variant_name(built[part], runtime));
                          variant.program.policy = space.format(policies[i]);
                          use(i, variant);
                        }
                      });
}

Variant Builder::variant(const Workload& workload, const Policy& policy, const Policy& stock, RuntimeAxes runtime) {
  Variant made;
  variants(workload, {policy}, stock, runtime, [&](std::size_t /*index*/, const Variant& variant) { made = variant; });
  return made;
}

void Builder::warm_up(const Workload& workload) {
  pool_.warm_up(module_request(workload.primitive->common_source(workload), *workload.custom));
}

Build Builder::consumer(const std::vector<ConsumerCall>& calls, const ConsumerOptions& options) {
  const std::string& stem = calls.front().workload.primitive->description().stem;
  Strings functions;
  std::set<std::string> preambles;
  for (const ConsumerCall& call : calls) {
    functions.push_back(fmt::format("call_{}<{}>", stem, call_arguments(call.workload, call.form.name)));
    preambles.insert(user_preamble(*call.workload.custom));
  }
  const std::string source = fill_template(toolchain_.sources.at(toolchain_.consumer_template),
                                           {{"STEM", stem},
                                            {"USER", join({preambles.begin(), preambles.end()}, "")},
                                            {"CALLS", join(functions, ",\n    ")}});
  return with_driver(source, toolchain_.shared_library_flags, options, *calls.front().workload.custom);
}

Build Builder::probe(const ConsumerOptions& options) {
  // Compiled and not just preprocessed, because nvcc -E refuses several architectures. With -fgpu-rdc, only linking
  // makes AMD's code objects.
  return with_driver(toolchain_.sources.at(toolchain_.probe),
                     arch_.vendor == Vendor::amd ? toolchain_.shared_library_flags : Strings{"-c"}, options);
}

Build Builder::with_driver(const std::string& source, Strings flags, const ConsumerOptions& options,
                           const Custom& custom) {
  if (!has_driver()) {
    throw missing("there is no bin/{} beside {}, so no consumer can be built. Tuning still works, and confirms each "
                  "workload's first form on its JIT build.",
                  toolchain_.driver_name, toolchain_.places);
  }
  // A flag of ours beside the user's would hide its lack in their build.
  std::ranges::copy(options.user_flags.empty() ? toolchain_.driver_flags : options.user_flags,
                    std::back_inserter(flags));
  if (options.is_native && options.user_flags.empty()) {
    flags.emplace_back("-DPRIMTUNE_NATIVE");
  }
  if (!options.has_fallback) {
    flags.emplace_back("-DPRIMTUNE_WITHOUT_FALLBACK");
  }
  Strings roots = toolchain_.driver_roots;
  if (options.header_directory) {
    roots.insert(roots.begin(), *options.header_directory);
  }
  FileTree headers = options.headers;
  if (options.user_flags.empty()) {
    roots.push_back(sources_.path());
  } else {
    // Our copy of the files that the generated headers share would be found ahead of one under the user's -isystem.
    std::ranges::copy_if(toolchain_.sources, std::inserter(headers, headers.end()),
                         [](const auto& file) { return !file.first.starts_with("primtune/"); });
  }
  std::ranges::copy(custom.include_paths, std::back_inserter(roots));
  const bool reads_unhashed_files = options.header_directory || !options.user_flags.empty();
  return pool_.compile({.product = CompileRequest::Product::library,
                        .source = source,
                        .options = flags,
                        .headers = headers,
                        .compiler = toolchain_.driver,
                        .include_roots = roots,
                        .vendor = arch_.vendor},
                       reads_unhashed_files ? CompilerPool::Reuse::fresh : CompilerPool::Reuse::cached);
}

} // namespace primtune
