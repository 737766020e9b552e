#include "pipeline/class_search.hpp"

#include "pipeline/gpu_access.hpp"
#include "pipeline/standings.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace primtune {
namespace {

// The weighted sizes that leave much of the GPU idle, if there are any, and the largest. Those between are left to
// the best kernels of the two.
std::vector<Band> bands_of(const Workload& workload, std::uint64_t largest) {
  constexpr std::uint64_t fills_the_gpu = std::uint64_t{1} << 22U;
  // On this much input a kernel runs as it does on more.
  constexpr std::uint64_t enough_bytes = std::uint64_t{1} << 29U;
  const Layout layout = workload.primitive->layout(workload);
  std::vector<Cell> cells = cells_for_classes(layout.cells, Effort::race, largest, workload.custom->cells);
  std::erase_if(cells, [](const Cell& cell) { return cell.weight == 0; });
  const std::uint64_t top = cells.back().items;
  Band small{.last = std::min(fills_the_gpu, top) - 1, .is_small = true};
  Band large{.first = top, .last = top};
  for (Cell& cell : cells) {
    if (cell.items <= small.last) {
      small.screened.push_back(cell);
    } else if (cell.items == top) {
      cell.items = std::min(top, std::bit_ceil(enough_bytes / std::max<std::uint64_t>(1, layout.bytes_per_item(true))));
      cell.rounds = std::max(4, cell.rounds);
      large.screened.push_back(cell);
    }
  }
  return small.screened.empty() ? std::vector{large} : std::vector{small, large};
}

// Of each earlier row, the native kernel at the band's end.
std::vector<Policy> hints_for(const Band& band, const std::vector<Policy>& rows) {
  std::vector<Policy> hints;
  for (const Policy& row : rows) {
    const SizeClasses classes = classes_of(row);
    if (const SizeClass& end = band.is_small ? classes.front() : classes.back();
        end.kernel == SizeClass::Kernel::native) {
      hints.push_back(end.policy);
    }
  }
  return hints;
}

} // namespace

ClassSearch::ClassSearch(Session& session, Contender& contender, const SearchProblem& problem)
    : session_(session), contender_(contender), largest_(largest_size(contender.task.workload, session.device)) {
  for (const Band& band : bands_of(contender.task.workload, largest_)) {
    Part& part = parts_.emplace_back(Part{problem});
    part.problem.hints = hints_for(band, problem.hints);
    part.problem.depth = band.is_small ? Depth::brief : problem.depth;
    part.landscape =
        std::make_unique<MeasuredLandscape>(session, contender.journal, contender.task, contender.stock, band);
    part.search = make_search(session.search.kind, part.problem, *part.landscape);
  }
}

bool ClassSearch::run_round() {
  const bool goes_further = has_run_its_course();
  bool measured_any = false;
  for (Part& part : parts_) {
    if ((goes_further || !part.search->has_run_its_course()) && part.search->run_round()) {
      measured_any = true;
    }
  }
  return measured_any;
}

bool ClassSearch::has_run_its_course() const {
  return std::ranges::all_of(parts_, [](const Part& part) { return part.search->has_run_its_course(); });
}

// The plain workload's row, and the policy that raced best whatever it lost at some size.
std::vector<Policy> ClassSearch::cubs_best() const {
  const Workload plain = contender_.task.workload.plain();
  const auto is_from_here = [&](const Provenance& provenance) {
    return provenance.arch == session_.provenance.arch && provenance.card == session_.provenance.card &&
           provenance.library.series() == session_.provenance.library.series();
  };
  std::set<std::string> policies;
  if (const Decision* row =
          plain_row(session_, plain, plain.primitive->forms(session_.provenance.library.series()).front())) {
    policies.insert(row->policy);
  }
  std::vector<Sourced<Trial>> raced = session_.store.trials(plain.name);
  std::erase_if(raced, [&](const Sourced<Trial>& trial) {
    return !is_from_here(trial.provenance) || trial.record.stage != Stage::race || trial.record.score <= 1;
  });
  if (!raced.empty()) {
    policies.insert(
        std::ranges::max(raced, {}, [](const Sourced<Trial>& trial) { return trial.record.score; }).record.policy);
  }
  std::vector<Policy> best;
  std::ranges::transform(policies, std::back_inserter(best),
                         [&](const std::string& text) { return contender_.task.space.cub->parse(text); });
  return best;
}

std::vector<TimedKernel> ClassSearch::race_kernels() {
  std::vector<TimedKernel> kernels;
  const auto add = [&](const SizeClass& kernel, const Trial& trial) {
    if (trial.outcome == Outcome::measured && std::ranges::count(kernels, kernel, &TimedKernel::kernel) == 0) {
      kernels.push_back({kernel, compare(trial.samples)});
    }
  };
  for (Part& part : parts_) {
    for (const Estimate& raced : part.search->race()) {
      add({0, SizeClass::Kernel::native, raced.policy}, part.landscape->trial(raced.policy, Stage::race));
    }
  }
  const Policy stock = classes_of(contender_.stock.policy).front().policy;
  for (const Policy& policy : cubs_best()) {
    const SizeClass kernel{0, SizeClass::Kernel::cub, policy};
    add(kernel, parts_.back().landscape->race(as_policy({kernel}), [&] {
      Variant variant =
          session_.builder.variant(contender_.task.workload.plain(), policy, stock, RuntimeAxes::compiled_in);
      variant.program.policy = contender_.task.space.format(as_policy({kernel}));
      return variant;
    }));
  }
  return kernels;
}

// The best classes; then, for a form in which those fail, the best that lose nowhere, and the best of the other
// kernels.
std::vector<Estimate> ClassSearch::race() {
  std::vector<TimedKernel> kernels = race_kernels();
  std::vector<Estimate> estimates;
  const auto choose = [&](double share_of_limit) {
    const auto [classes, score] =
        choose_classes(kernels, {session_.search.max_regression, share_of_limit, last_crossover(largest_)});
    if (classes != SizeClasses{SizeClass{}} &&
        std::ranges::count(estimates, as_policy(classes), &Estimate::policy) == 0) {
      estimates.push_back({as_policy(classes), true, score, 0});
    }
    return classes;
  };
  const SizeClasses best = choose(1);
  choose(0);
  std::erase_if(kernels, [&](const TimedKernel& timed) {
    return std::ranges::count(best, timed.kernel.policy, &SizeClass::policy) != 0;
  });
  choose(0);
  return estimates;
}

} // namespace primtune
