// The order of the rows is that of kernels/include/primtune/detail/call.cuh.
#include "inspect/rows/prospects.hpp"

namespace primtune {
namespace {

using Status = Prospect::Status;

// Finds the row of one call in one kind of build.
class RowFinder {
public:
  RowFinder(const CompiledCall& call, const KnownRows& rows, const OptIn* opt_in)
      : call_(call), rows_(rows), opt_in_(opt_in),
        architectures_(rows.arch() ? std::set{rows.arch().value_or(Arch{})} : call.architectures) {
    const std::string& prefix = call.signature->prefix;
    if (call.is_exact_with_opt_in && opt_in != nullptr && call.is_built_in && !call.signature->native_kernels.empty()) {
      names_.push_back(RowName::of(opt_in->name + "_" + prefix, call.arguments, call.form));
    }
    if (is_exact() && !call.is_thrusts) {
      names_.push_back(RowName::of(prefix, call.arguments, call.form));
    }
    if (may_take_class() && !call.its_class.workload.empty()) {
      names_.push_back({call.its_class.workload, call.its_class.form.empty() ? any_argument : call.its_class.form});
    }
  }

  [[nodiscard]] Prospect prospect() const {
    std::optional<Prospect> best;
    for (const RowTarget target : rows_.targets()) {
      if (const KnownRow* row = row_on(target)) {
        const Prospect found{status_on(target), row->workload, row, target};
        best = !best || rank(found) < rank(*best) ? found : best;
      }
    }
    // A class row might be there for this very build.
    if ((!best || best->status != Status::reached) && may_take_class() && !call_.its_class.unknown.empty()) {
      return {.obstacle = {fmt::format("The kernel's name does not tell {}.", call_.its_class.unknown),
                           call_.took_native_kernel.empty()
                               ? fmt::format("Build with {}, and inspect again.", opt_in_->macro)
                               : "None: it took a row in this build."}};
    }
    if (!best) {
      return names_.empty() ? Prospect{.status = Status::out_of_reach, .obstacle = what_bars_it()} : without_row();
    }
    if (best->status != Status::reached) {
      best->obstacle = why_elsewhere(best->status);
    }
    return *best;
  }

private:
  [[nodiscard]] bool is_exact() const { return call_.obstacle.reason.empty(); }
  [[nodiscard]] bool may_take_class() const { return opt_in_ != nullptr && !call_.is_barred; }

  [[nodiscard]] const KnownRow* row_on(RowTarget target) const {
    for (const RowName& name : names_) {
      if (const KnownRow* row = rows_.find(name, target); row != nullptr && !row->is_stock) {
        return row;
      }
    }
    return nullptr;
  }

  // Where the binary leaves several versions open, each must have a row.
  [[nodiscard]] Status status_on(RowTarget target) const {
    if (!architectures_.contains(target.arch)) {
      return Status::other_architecture;
    }
    const auto has_row = [&](int series) { return row_on({target.arch, series}) != nullptr; };
    return call_.series.contains(target.series) && std::ranges::all_of(call_.series, has_row) ? Status::reached
                                                                                              : Status::other_version;
  }

  // The nearest version, and then the newest architecture.
  [[nodiscard]] std::tuple<Status, int, int> rank(const Prospect& found) const {
    return {found.status, std::abs(found.target.series - *call_.series.rbegin()), -found.target.arch.number};
  }

  [[nodiscard]] Obstacle why_elsewhere(Status status) const {
    if (status == Status::other_version) {
      return {call_.series.size() == 1
                  ? "The results have a row for another version of CCCL only."
                  : "The binary does not tell its version of CCCL, and the results lack the row for some.",
              fmt::format("Tune it on your version, or define {} to take the nearest one's row unmeasured.",
                          default_platform()->borrowing_macro)};
    }
    return {architectures_.empty() ? "The binary does not tell its architecture."
                                   : "The results have a row for another architecture only.",
            "Tune on your GPU, or ask about that architecture with --arch."};
  }

  [[nodiscard]] Obstacle what_bars_it() const {
    if (may_take_class() && !call_.its_class.beyond.reason.empty()) {
      return call_.its_class.beyond;
    }
    const bool flag_may_help = opt_in_ == nullptr && !call_.is_barred &&
                               !(call_.its_class.workload.empty() && call_.its_class.unknown.empty());
    const std::string flag = fmt::format("Build with {}.", opt_ins().front()->macro);
    if (opt_in_ == nullptr && call_.is_thrusts) {
      return {thrusts_own_kernel, flag};
    }
    return {call_.obstacle.reason, flag_may_help ? flag : call_.obstacle.remedy};
  }

  // The class row, if it has one, serves most calls for the time that it takes to tune.
  [[nodiscard]] Prospect without_row() const {
    const RowName& name = names_.back();
    const bool is_nameable = call_.is_built_in || name.workload == call_.its_class.workload;
    Prospect prospect{Status::no_row, is_nameable ? name.workload : ""};
    const bool was_tuned = std::ranges::any_of(rows_.targets(), [&](RowTarget target) {
      return architectures_.contains(target.arch) && call_.series.contains(target.series) &&
             rows_.find(name, target) != nullptr;
    });
    if (was_tuned) {
      prospect.obstacle = {"It was tuned, and nothing was faster than stock.", "None: it keeps CUB's policy."};
    } else {
      prospect.obstacle = {"The results have no row for it.",
                           is_nameable ? fmt::format("Tune it, with primtune --only {}.", name.workload)
                                       : "Tune it, with what is under 'add'."};
    }
    return prospect;
  }

  const CompiledCall& call_;
  const KnownRows& rows_;
  const OptIn* opt_in_;
  std::set<Arch> architectures_;
  std::vector<RowName> names_; // the most specific first
};

} // namespace

CompiledCall CompiledCall::of(const FoundCall& call) {
  return {.signature = call.signature,
          .form = call.form,
          .is_thrusts = call.is_thrusts,
          .is_in_place = call.is_in_place,
          .arguments = mapped(call.arguments,
                              [](const CallArgument& each) { return each.name.empty() ? each.type : each.name; }),
          .is_built_in = std::ranges::count(call.arguments, "", &CallArgument::name) == 0,
          .obstacle = call.all_obstacles(),
          .is_exact_with_opt_in = call.obstacles.size() == call.plain_obstacles,
          .is_barred = call.is_barred,
          .its_class = call.is_barred ? CallClass{} : class_of(call)};
}

Prospect prospect_of(const CompiledCall& call, const KnownRows& rows, const OptIn* opt_in) {
  return RowFinder(call, rows, opt_in).prospect();
}

} // namespace primtune
