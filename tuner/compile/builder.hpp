#pragma once

#include "compile/pool.hpp"
#include "compile/toolchain.hpp"
#include "model/row.hpp"

namespace primtune {

struct BuildSettings {
  Strings worker_command;
  std::optional<fs::path> library; // in place of the installed one
  fs::path cache;
  int jobs = 1;
};

// Where a consumer gets its tunings, and how it is compiled.
struct ConsumerOptions {
  FileTree headers;
  std::optional<fs::path> header_directory;
  Strings user_flags; // in place of the one for the architecture, and of the next
  const OptIn* opt_in = nullptr;
  bool has_fallback = true; // to stock, which takes as long again to compile
};

struct Variant {
  Build build;
  Candidate candidate; // for stock, the library's implementation with the library's own policy
  Program program;
};

// Turns workloads and policies into binaries for one architecture. Any number of threads may use it.
class Builder {
public:
  Builder(const BuildSettings& settings, Arch arch);

  [[nodiscard]] const Toolchain& toolchain() const { return toolchain_; }
  [[nodiscard]] Arch arch() const { return arch_; }
  [[nodiscard]] int series() const { return toolchain_.library.series(); }
  [[nodiscard]] Family family() const { return family_of(arch_.platform, series()); }
  [[nodiscard]] const Platform& platform() const { return *arch_.platform; }
  [[nodiscard]] int jobs() const { return jobs_; }
  [[nodiscard]] bool has_driver() const { return !toolchain_.driver.empty(); }
  bool has_spare_workers() { return pool_.has_spare_workers(); }
  // Without the kernel hash, which is each workload's own.
  [[nodiscard]] Provenance provenance(const DeviceInfo& device) const;

  // These must compile, so a failure is the set-up's, and is thrown.
  Variant stock(const Call& call, Effort effort = Effort::race);
  Variant stock(const Workload& workload) { return stock(Call::first_of(workload)); }
  fs::path fixture(const Workload& workload);
  fs::path harness();
  Build required_module(const std::string& source, std::string_view what, const Custom& custom = {});
  // One that may fail.
  Build module(const std::string& source, const Custom& custom);

  // For each call of a panel. A policy that is pruned, before or after compiling, comes back with that outcome. `use`
  // gets each policy's index and variant as soon as that is ready, on any thread.
  using UseVariant = std::function<void(std::size_t, const Variant&)>;
  void variants(const std::vector<Call>& panel, const Implementation& implementation,
                const std::vector<Policy>& policies, int stock_tile, RuntimeAxes runtime, const UseVariant& use);
  Variant variant(const Call& call, const Candidate& candidate, int stock_tile);
  // For a caller that will soon want many variants at once.
  void warm_up(const Workload& workload);
  // Its variants wait for those with lower turns, whose confirmation can then overlap its search.
  void set_turn(const Workload& workload, std::size_t turn);
  std::size_t turn_of(const Workload& workload);

  // The calls are of one operation.
  Build consumer(const std::vector<Call>& calls, const ConsumerOptions& options);

  // The toolchain's probe as an object file.
  Build probe(const ConsumerOptions& options);

private:
  Variant stock_of_one(const Call& call);
  void variants_of_one(const Call& call, const Implementation& implementation, const std::vector<Policy>& policies,
                       int stock_tile, RuntimeAxes runtime, const UseVariant& use);
  [[nodiscard]] CompileRequest module_request(const std::string& source, const Custom& custom) const;
  [[nodiscard]] Variant finished(const Workload& workload, const Build& build, const Candidate& candidate,
                                 RuntimeAxes runtime, const std::string& name) const;
  Build with_driver(const std::string& source, Strings flags, const ConsumerOptions& options,
                    const Custom& custom = {});

  Arch arch_;
  int jobs_;
  Toolchain toolchain_;
  RunDirectory sources_;
  CompilerPool pool_;
  std::mutex turns_mutex_;
  std::map<std::string, std::size_t> turns_;
};

} // namespace primtune
