#include "compile/pool.hpp"

#include "base/parallel.hpp"
#include "base/stop.hpp"
#include "compile/toolchain.hpp"
#include "model/json.hpp"

#include <nlohmann/json.hpp>
#include <sched.h>
#include <sys/resource.h>

#include <sstream>
#include <thread>

namespace primtune {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, product, source, options, headers, compiler, include_roots, scratch,
                                   has_spare_core, platform)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileResult, succeeded, log, binary)

namespace {

// nvcc gives one exit status whatever befell the programs that it runs, so only its log can tell of these.
bool tells_of_machine_fault(const std::string& log) {
  constexpr std::array signs{"no space left on device",
                             "disk quota exceeded",
                             "file too large",
                             "file size limit exceeded",
                             "input/output error",
                             "stale file handle",
                             "too many open files",
                             "cannot allocate memory",
                             "out of memory",
                             "memory allocation failure",
                             "resource temporarily unavailable",
                             "killed signal",
                             "due to signal 9",
                             "due to signal 15"};
  const std::string text = "\n" + lower(log) + "\n";
  const auto has = [&](const char* sign) { return text.find(sign) != std::string::npos; };
  return std::ranges::any_of(signs, has) || has("\nkilled\n");
}

// Not every pass of a compiler says why it could not write, and what it had written is gone by now.
bool is_nearly_full(const fs::path& directory) {
  constexpr std::uintmax_t room_for_a_build = std::uintmax_t{128} << 20U;
  std::error_code error;
  const fs::space_info space = fs::space(directory, error);
  rlimit file_size{};
  return (!error && space.capacity > 0 && space.available < room_for_a_build) ||
         (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < room_for_a_build);
}

Resources resources_of(const CompileRequest& request, const std::string& log, const std::string& kernel = {}) {
  const auto read = request.platform->compilers->resources_in_log;
  return read == nullptr ? Resources{} : read(log, kernel);
}

Error machine_fault(const std::string& log, const fs::path& scratch) {
  return missing("compiling fails for a cause outside the source. {}, and run the same command again:\n{}",
                 is_nearly_full(scratch) ? fmt::format("Make room in {} or set TMPDIR", scratch.parent_path().string())
                                         : "Check the toolkit and the disks, or if memory is short lower --jobs",
                 first_lines(log, 12));
}

} // namespace

Seconds compile_time_limit() {
  constexpr std::int64_t longest = std::int64_t{30} * 24 * 3600;
  const std::string text = environment_variable("PRIMTUNE_COMPILE_TIME_LIMIT").value_or("900");
  const std::int64_t seconds = parse_integer(text).value_or(0);
  if (seconds < 1 || seconds > longest) {
    throw bad_input("PRIMTUNE_COMPILE_TIME_LIMIT={} is not a number of seconds from 1 to {}", printable(text), longest);
  }
  return Seconds(seconds);
}

CompilerPool::CompilerPool(Settings settings)
    : settings_(std::move(settings)), cache_(fs::absolute(settings_.cache)), fresh_(scratch_.path()),
      line_(static_cast<std::size_t>(settings_.jobs)) {
  for (int i = 0; i < settings_.jobs; ++i) {
    idle_.push_back(std::make_unique<Worker>(settings_.worker_command));
  }
}

// Each worker has hundreds of megabytes of memory and of precompiled header, and freeing them in turn takes seconds.
CompilerPool::~CompilerPool() {
  std::vector<std::jthread> freeing;
  const auto start = [&](const auto& work) {
    try {
      freeing.emplace_back(work);
    } catch (const std::system_error&) {
      work(); // there is no memory for a thread, and an exception would abort the program here
    }
  };
  for (const std::unique_ptr<Worker>& worker : idle_) {
    start([&worker] { worker->stop(); });
  }
  freeing.clear();
  std::error_code ignored;
  for (const fs::path& path : entries_of(scratch_.path())) {
    if (fs::is_directory(path, ignored)) {
      start([path] {
        std::error_code left_for_later;
        fs::remove_all(path, left_for_later);
      });
    }
  }
}

Build CompilerPool::compile(const CompileRequest& request, Reuse reuse) {
  // Roots whose contents are not hashed are told apart by their paths, which holds for the length of one run.
  const std::string roots = reuse == Reuse::fresh ? join(request.include_roots, "\n") : "";
  const std::string key = BinaryCache::key(request, settings_.toolchain + roots);
  std::packaged_task<Build()> task([&] {
    const BinaryCache& cache = reuse == Reuse::cached ? cache_ : fresh_;
    std::optional<Build> build = cache.find(key);
    if (!build) {
      // A fresh build is a user's own, and nothing is recorded of it.
      const Attempt attempt = reuse == Reuse::cached ? compile_until_sure(request) : compile_on_sound_machine(request);
      if (!attempt.result.succeeded) {
        return Build{attempt.outcome, attempt.result.log};
      }
      build = cache.insert(key, attempt.result.binary, resources_of(request, attempt.result.log), attempt.seconds);
    }
    const std::scoped_lock lock(mutex_);
    known_good_[request.product] = request;
    return *build;
  });
  // Threads that want the same build share the first one's.
  std::unique_lock lock(mutex_);
  const auto [entry, is_first] = builds_.try_emplace(key, task.get_future().share());
  const std::shared_future<Build> build = entry->second;
  lock.unlock();
  if (is_first) {
    task();
  }
  return build.get();
}

void CompilerPool::compile_parts(const CompileRequest& request, const std::vector<Part>& parts,
                                 const std::function<void(std::size_t, const Build&)>& use) {
  std::vector<std::size_t> absent;
  std::vector<std::pair<std::size_t, Build>> found;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const std::optional<Build> build = cache_.find(key_of(request, parts[i]))) {
      found.emplace_back(i, *build);
    } else {
      absent.push_back(i);
    }
  }
  // Past this many to a program there is little left to share, and the first of them waits longer.
  constexpr std::size_t max_together = 6;
  const std::size_t programs =
      std::max((absent.size() + max_together - 1) / max_together, std::min(absent.size(), line_.room()));
  // A thread compiles and then waits in `use`, so twice as many as there are workers keep them busy.
  parallel_for(1 + programs, 1 + (2 * static_cast<std::size_t>(settings_.jobs)), [&](std::size_t task) {
    if (task == 0) {
      std::ranges::for_each(found, [&](const auto& entry) { use(entry.first, entry.second); });
      return;
    }
    const std::size_t first = (task - 1) * absent.size() / programs;
    std::vector<Part> together;
    for (std::size_t i = first; i < task * absent.size() / programs; ++i) {
      together.push_back(parts[absent[i]]);
    }
    const std::vector<Build> builds = compile_together(request, together);
    for (std::size_t i = 0; i < builds.size(); ++i) {
      use(absent[first + i], builds[i]);
    }
  });
}

std::vector<Build> CompilerPool::compile_together(const CompileRequest& request, const std::vector<Part>& parts) {
  CompileRequest whole = request;
  for (const Part& part : parts) {
    whole.source += part.source;
  }
  const Attempt joint = parts.size() == 1 ? compile_until_sure(whole) : compile_in_worker(whole);
  std::vector<Build> builds;
  for (const Part& part : parts) {
    // One bad part fails them all, so each is then tried alone.
    whole.source = request.source + part.source;
    const auto [outcome, result, seconds, is_machines_fault] =
        joint.result.succeeded || parts.size() == 1 ? joint : compile_until_sure(whole);
    builds.push_back(result.succeeded ? cache_.insert(key_of(request, part), result.binary,
                                                      resources_of(request, result.log, part.kernel), seconds)
                                      : Build{outcome, result.log});
  }
  return builds;
}

std::string CompilerPool::key_of(CompileRequest request, const Part& part) const {
  request.source += part.source;
  return BinaryCache::key(request, settings_.toolchain);
}

void CompilerPool::warm_up(const CompileRequest& request) {
  const auto jobs = static_cast<std::size_t>(settings_.jobs);
  parallel_for(jobs, jobs, [&](std::size_t /*worker*/) { compile_in_worker(request); });
}

bool CompilerPool::has_spare_workers() { return 2 * line_.room() >= static_cast<std::size_t>(settings_.jobs); }

// A failure is the source's only if it comes back after the compiler has been seen to work, so that one bad spell of
// the machine cannot cause both.
CompilerPool::Attempt CompilerPool::compile_until_sure(const CompileRequest& request) {
  if (Attempt first = compile_on_sound_machine(request); first.result.succeeded) {
    return first;
  }
  std::unique_lock lock(mutex_);
  const auto control =
      known_good_.contains(request.product) ? std::optional(known_good_.at(request.product)) : std::nullopt;
  lock.unlock();
  if (control) {
    if (const CompileResult result = compile_on_sound_machine(*control).result; !result.succeeded) {
      throw machine_fault(result.log, scratch_.path());
    }
  }
  return compile_on_sound_machine(request);
}

// A fault that is plainly the machine's gets one more try, and is then an Error.
CompilerPool::Attempt CompilerPool::compile_on_sound_machine(const CompileRequest& request) {
  Attempt attempt = compile_in_worker(request);
  if (attempt.is_machines_fault) {
    attempt = compile_in_worker(request);
  }
  if (attempt.is_machines_fault) {
    throw machine_fault(attempt.result.log, scratch_.path());
  }
  return attempt;
}

CompilerPool::Attempt CompilerPool::compile_in_worker(CompileRequest request) {
  request.scratch = scratch_.path().string();
  // A cohort's decisions wait for up to three of the driver's builds in a row, so those go first.
  const WaitingLine::Admission admission(line_,
                                         request.product == CompileRequest::Product::module ? 1 + request.turn : 0);
  const auto give_back = [this](Worker* worker) { return_worker(std::unique_ptr<Worker>(worker)); };
  const std::unique_ptr<Worker, decltype(give_back)> worker(borrow_worker().release(), give_back);
  throw_if_stopping();
  request.has_spare_core = has_spare_workers();
  const Clock::time_point started = Clock::now();

  nlohmann::json answer;
  const Delivery delivery = worker->request(request, answer, settings_.time_limit);
  Attempt attempt{Outcome::compile_error, {}, Seconds(Clock::now() - started).count()};
  if (delivery == Delivery::answered) {
    attempt.result = answer.get<CompileResult>();
  } else if (delivery == Delivery::timed_out) {
    attempt.outcome = Outcome::timeout;
    attempt.result.log = fmt::format("compiling took over {} s", settings_.time_limit.count());
  } else {
    attempt.is_machines_fault = was_ended_from_outside(worker->last_exit_status());
    attempt.result.log = fmt::format("the compiler {} with status {}",
                                     attempt.is_machines_fault ? "was killed" : "crashed", worker->last_exit_status());
  }
  if (attempt.result.succeeded) {
    attempt.outcome = Outcome::measured;
  } else if (tells_of_machine_fault(attempt.result.log) || is_nearly_full(scratch_.path())) {
    attempt.is_machines_fault = true;
  }
  return attempt;
}

std::unique_ptr<Worker> CompilerPool::borrow_worker() {
  const std::scoped_lock lock(mutex_);
  // The last one returned is the likeliest to have its precompiled header.
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void CompilerPool::return_worker(std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}

void serve_compiles(Compiler& compiler) {
  // The measuring worker wakes for every sample, and must not wait for a core.
  setpriority(PRIO_PROCESS, 0, 10);
  serve([&](const nlohmann::json& request) { return nlohmann::json(compiler.compile(request.get<CompileRequest>())); });
}

int default_jobs() {
  cpu_set_t cores;
  const int core_count = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  // A worker's NVRTC and the nvcc that it may start, together.
  constexpr std::int64_t kibibytes_per_job = std::int64_t{1200} * 1024;
  const std::string memory = read_file_if_present("/proc/meminfo").value_or("");
  constexpr std::string_view label = "MemAvailable:";
  const std::size_t at = memory.find(label);
  std::int64_t available = kibibytes_per_job * core_count;
  if (at != std::string::npos) {
    std::istringstream(memory.substr(at + label.size())) >> available;
  }
  return static_cast<int>(std::clamp<std::int64_t>(available / kibibytes_per_job, 1, core_count));
}

} // namespace primtune
