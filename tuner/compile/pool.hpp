#pragma once

#include "base/waiting_line.hpp"
#include "base/worker.hpp"
#include "compile/cache.hpp"

#include <future>

namespace primtune {

// $PRIMTUNE_COMPILE_TIME_LIMIT, or its default.
Seconds compile_time_limit();

// Compiles in worker processes: NVRTC does not scale across threads, and a compiler that crashes then costs one
// variant. Any number of threads may call compile(); they are served in turn, the driver's long builds first.
// A Build that failed is the fault of its source. A failure of the machine or the compiler is an Error.
class CompilerPool : NotCopied {
public:
  struct Settings {
    Strings worker_command;
    int jobs = 1;
    fs::path cache;
    std::string toolchain; // see BinaryCache::key
    Seconds time_limit = compile_time_limit();
  };

  // `fresh` is for a request that reads files which the key does not cover.
  enum class Reuse { cached, fresh };

  // Source that follows a request's own, and does not depend on the other parts.
  struct Part {
    std::string source;
    std::string kernel; // whose resources are reported
  };

  explicit CompilerPool(Settings settings);
  ~CompilerPool();

  Build compile(const CompileRequest& request, Reuse reuse = Reuse::cached);

  // Each part is cached on its own. When there are more of them than idle workers, several share a program and its
  // fixed cost. `use` gets each part's index and build as soon as that is ready, on any thread.
  void compile_parts(const CompileRequest& request, const std::vector<Part>& parts,
                     const std::function<void(std::size_t, const Build&)>& use);

  // Has every worker compile the request at once, so that none is still without its precompiled header when needed.
  void warm_up(const CompileRequest& request);

  // Whether half of the workers have nothing to do.
  bool has_spare_workers();

  // How many requests are waiting for a worker.
  std::size_t queue_length() { return line_.length(); }

private:
  struct Attempt {
    Outcome outcome;
    CompileResult result;
    double seconds = 0;
    bool is_machines_fault = false;
  };

  std::vector<Build> compile_together(const CompileRequest& request, const std::vector<Part>& parts);
  [[nodiscard]] std::string key_of(CompileRequest request, const Part& part) const;
  Attempt compile_until_sure(const CompileRequest& request);
  Attempt compile_on_sound_machine(const CompileRequest& request);
  Attempt compile_in_worker(CompileRequest request);
  std::unique_ptr<Worker> borrow_worker();
  void return_worker(std::unique_ptr<Worker> worker);

  Settings settings_;
  RunDirectory scratch_;
  BinaryCache cache_;
  BinaryCache fresh_; // for this run only
  std::mutex mutex_;
  WaitingLine line_; // for the workers
  std::vector<std::unique_ptr<Worker>> idle_;
  std::map<std::string, std::shared_future<Build>> builds_;
  std::map<CompileRequest::Product, CompileRequest> known_good_;
};

// The worker's side.
void serve_compiles(Compiler& compiler);

// As many as the cores and the free memory allow.
int default_jobs();

} // namespace primtune
