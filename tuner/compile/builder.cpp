#include "compile/builder.hpp"

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "compile/device_code.hpp"
#include "compile/facts.hpp"
#include "model/panel.hpp"

#include <atomic>

namespace primtune {
namespace {

// Those of one policy, or of the only one that the binary holds.
VariantFacts facts_in(const Build& build, const Space& space, const std::optional<Policy>& policy) {
  for (const VariantFacts& facts : facts_named_in(read_file(build.path), space.axes.size())) {
    if (!policy || facts.policy == *policy) {
      return facts;
    }
  }
  throw failure("a compiled variant does not describe itself");
}

Build pruned_if_too_large(const Build& build, const Space& space, const Policy& built) {
  const int shared_bytes = build.succeeded() ? facts_in(build, space, built).shared_bytes : 0;
  if (shared_bytes <= max_shared_bytes) {
    return build;
  }
  return {.outcome = Outcome::pruned,
          .log = fmt::format("needs {} bytes of shared memory, over the limit of {}", shared_bytes, max_shared_bytes)};
}

std::string jit_source(const Call& call, const Implementation& implementation) {
  return program_source(implementation.description().sources.front(), call);
}

// One variant of those for each call of a panel. It has failed if any has.
Variant joined(const std::vector<Call>& panel, const std::vector<Variant>& parts) {
  Variant whole = parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) {
    whole.program.rest_of_panel.emplace_back(parts[i].program).condition = panel[i].condition();
    whole.build = whole.build.succeeded() && !parts[i].build.succeeded() ? parts[i].build : whole.build;
  }
  return whole;
}

std::string consumer_function(const Call& call) {
  const Strings functions = mapped(panel_of(call, Effort::confirm), [](const Call& each) {
    return fmt::format("call_{}<{}>", each.consumer_stem(), each.template_arguments());
  });
  return functions.size() == 1 ? functions.front() : "call_one_of<" + join(functions, ", ") + ">";
}

std::string cache_identity(const Toolchain& toolchain) {
  Hash hash;
  for (const auto& [name, contents] : toolchain.sources) {
    hash.add(name).add(contents);
  }
  return join({toolchain.compiler, toolchain.library_hash, hash.short_hex()}, " ");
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
    : arch_(arch), jobs_(settings.jobs), toolchain_(platform().compilers->find(arch, settings.library)),
      pool_({settings.worker_command, settings.jobs, settings.cache, cache_identity(toolchain_)}) {
  write_tree(sources_.path(), toolchain_.sources);
}

Provenance Builder::provenance(const DeviceInfo& device) const {
  return {arch_, device.card,      toolchain_.compiler, toolchain_.library, toolchain_.library_hash,
          {},    protocol_version, device.uuid,         device.driver};
}

CompileRequest Builder::module_request(const std::string& source, const Custom& custom) const {
  CompileRequest request = toolchain_.jit;
  request.source = source;
  request.include_roots.insert(request.include_roots.begin(), sources_.path() / platform().compilers->stand_ins);
  request.include_roots.push_back(sources_.path());
  if (!custom.types.empty()) {
    request.include_roots.push_back(sources_.path() / platform().compilers->user_stand_ins);
    std::ranges::copy(custom.include_paths, std::back_inserter(request.include_roots));
  }
  return request;
}

Variant Builder::finished(const Workload& workload, const Build& build, const Candidate& candidate, RuntimeAxes runtime,
                          const std::string& name) const {
  Variant variant{build, candidate, candidate.implementation->program(candidate.policy, runtime, name)};
  variant.program.path = build.path;
  variant.program.implementation = candidate.implementation;
  variant.program.values = candidate.policy;
  variant.program.library_series = series();
  if (const auto bind = platform().compilers->bind; bind != nullptr && build.succeeded()) {
    const auto [resources, why_pruned] = bind(variant.program, workload.layout(), arch_, read_file(build.path));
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

Variant Builder::stock(const Call& call, Effort effort) {
  const std::vector<Call> panel = panel_of(call, effort);
  std::vector<Variant> parts(panel.size());
  parallel_for(panel.size(), panel.size(), [&](std::size_t i) { parts[i] = stock_of_one(panel[i]); });
  return joined(panel, parts);
}

Variant Builder::stock_of_one(const Call& call) {
  const Workload& workload = call.workload;
  if (workload.opt_in != nullptr && arch_ < workload.opt_in->oldest) {
    throw bad_input("{} needs {} or later, and this is {}", workload.name(), workload.opt_in->oldest.name(),
                    arch_.name());
  }
  const Implementation& library = workload.library();
  const std::string name = "stock";
  const Build build =
      required_module(jit_source(call, library) + library.variant_source(name, std::nullopt, RuntimeAxes::compiled_in),
                      "the stock kernel of " + workload.plain().name(), *workload.custom);
  const auto [policy, shared_bytes] = facts_in(build, library.space(workload), std::nullopt);
  if (shared_bytes > max_shared_bytes) {
    throw bad_input(
        "{} cannot be tuned: its types are so large that stock needs {} bytes of shared memory, and past {} "
        "the library takes another kernel",
        workload.name(), shared_bytes, max_shared_bytes);
  }
  return finished(workload, build, {&library, policy}, RuntimeAxes::compiled_in, name);
}

fs::path Builder::fixture(const Workload& workload) {
  const std::string source = program_source(fixture_template(workload), Call::first_of(workload.on_arrays()));
  return required_module(source, "the reference of " + workload.name(), *workload.custom).path;
}

fs::path Builder::harness() { return required_module("#include \"common/harness.cuh\"\n", "the timing harness").path; }

void Builder::variants(const std::vector<Call>& panel, const Implementation& implementation,
                       const std::vector<Policy>& policies, int stock_tile, RuntimeAxes runtime,
                       const UseVariant& use) {
  std::vector parts(policies.size(), std::vector<Variant>(panel.size()));
  std::vector<std::atomic<std::size_t>> built(policies.size());
  parallel_for(panel.size(), panel.size(), [&](std::size_t place) {
    variants_of_one(panel[place], implementation, policies, stock_tile, runtime,
                    [&](std::size_t i, const Variant& part) {
                      parts[i][place] = part;
                      if (++built[i] == panel.size()) {
                        use(i, joined(panel, parts[i]));
                      }
                    });
  });
}

void Builder::variants_of_one(const Call& call, const Implementation& implementation,
                              const std::vector<Policy>& policies, int stock_tile, RuntimeAxes runtime,
                              const UseVariant& use) {
  const Workload& workload = call.workload;
  std::vector<Policy> built;
  std::map<Policy, std::vector<std::size_t>> served;
  std::vector<CompilerPool::Part> parts;
  for (std::size_t i = 0; i < policies.size(); ++i) {
    if (const auto reason = implementation.prune(workload, policies[i], stock_tile, series())) {
      use(i, {{.outcome = Outcome::pruned, .log = *reason}, {&implementation, policies[i]}, {}});
      continue;
    }
    const Policy as = implementation.built_as(policies[i], runtime);
    if (!served.contains(as)) {
      const std::string name = variant_name(as, runtime);
      built.push_back(as);
      parts.push_back({implementation.variant_source(name, as, runtime),
                       implementation.program(as, runtime, name).launches.back().kernel});
    }
    served[as].push_back(i);
  }
  const auto use_part = [&](std::size_t part, const Build& made) {
    const Build build = pruned_if_too_large(made, implementation.space(workload), built[part]);
    for (const std::size_t i : served.at(built[part])) {
      Variant variant =
          finished(workload, build, {&implementation, policies[i]}, runtime, variant_name(built[part], runtime));
      variant.program.policy = format_row(workload, Row::of(variant.candidate));
      use(i, variant);
    }
  };
  CompileRequest request = module_request(jit_source(call, implementation), *workload.custom);
  request.turn = turn_of(workload);
  pool_.compile_parts(request, parts, use_part);
}

void Builder::set_turn(const Workload& workload, std::size_t turn) {
  const std::scoped_lock lock(turns_mutex_);
  turns_[workload.name()] = turn;
}

std::size_t Builder::turn_of(const Workload& workload) {
  const std::scoped_lock lock(turns_mutex_);
  return turns_[workload.name()];
}

Variant Builder::variant(const Call& call, const Candidate& candidate, int stock_tile) {
  Variant made;
  variants(panel_of(call, Effort::race), *candidate.implementation, {candidate.policy}, stock_tile,
           RuntimeAxes::compiled_in, [&](std::size_t /*index*/, const Variant& variant) { made = variant; });
  return made;
}

void Builder::warm_up(const Workload& workload) {
  const Call call = panel_of(Call::first_of(workload), Effort::screen).front();
  pool_.warm_up(module_request(jit_source(call, *workload.searched().front()), *workload.custom));
}

Build Builder::consumer(const std::vector<Call>& calls, const ConsumerOptions& options) {
  const std::string& stem = calls.front().workload.operation->stem;
  Strings functions;
  std::set<std::string> preambles;
  for (const Call& call : calls) {
    functions.push_back(consumer_function(call));
    preambles.insert(user_preamble(*call.workload.custom));
    if (const std::string other = panel_of(call, Effort::confirm).back().consumer_stem(); other != stem) {
      preambles.insert(fmt::format("#include \"consumer/{}.cuh\"\n", other));
    }
  }
  const std::string source = fill_template(toolchain_.sources.at(platform().compilers->consumer),
                                           {{"STEM", stem},
                                            {"USER", join({preambles.begin(), preambles.end()}, "")},
                                            {"CALLS", join(functions, ",\n    ")}});
  return with_driver(source, toolchain_.shared_library_flags, options, *calls.front().workload.custom);
}

Build Builder::probe(const ConsumerOptions& options) {
  return with_driver(toolchain_.sources.at(platform().compilers->probe), toolchain_.probe_flags, options);
}

Build Builder::with_driver(const std::string& source, Strings flags, const ConsumerOptions& options,
                           const Custom& custom) {
  if (!has_driver()) {
    throw missing("there is no bin/{} beside {}, so no consumer can be built. Tuning still works, and confirms each "
                  "workload's first form on its JIT build.",
                  platform().driver, toolchain_.places);
  }
  // A flag of ours beside the user's would hide its lack in their build.
  std::ranges::copy(options.user_flags.empty() ? toolchain_.driver_flags : options.user_flags,
                    std::back_inserter(flags));
  if (options.opt_in != nullptr && options.user_flags.empty()) {
    flags.push_back("-D" + options.opt_in->macro);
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
                        .platform = arch_.platform},
                       reads_unhashed_files ? CompilerPool::Reuse::fresh : CompilerPool::Reuse::cached);
}

} // namespace primtune
