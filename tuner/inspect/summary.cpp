#include "base/table.hpp"
#include "inspect/listing.hpp"

#include <cmath>
#include <ranges>

namespace primtune {

namespace {

// Of the calls that share a line of the table.
struct CallCount {
  std::size_t calls = 0;
  std::size_t with_gain = 0;
  double log_gain = 0;

  [[nodiscard]] std::string text() const {
    return with_gain == 0 ? std::to_string(calls)
                          : fmt::format("{} at {:.2f}x", calls, std::exp(log_gain / static_cast<double>(with_gain)));
  }
};

// A line for exact rows and one for class rows, and then one for each other status.
const Strings& line_headings() {
  static const Strings headings{"an exact row",
                                "a class row, measured on stand-ins",
                                "a row for another CCCL version only",
                                "a row for another architecture only",
                                "no row in these results",
                                "out of any row's reach",
                                "unknown: the name does not tell"};
  return headings;
}

std::vector<CallCount> count_calls(const Inventory& inventory, const KnownRows& rows, const OptIn* opt_in) {
  std::vector<CallCount> lines(line_headings().size());
  for (const CompiledCall& call : std::views::values(inventory.calls())) {
    const Prospect prospect = prospect_of(call, rows, opt_in);
    const bool is_reached = prospect.status == Prospect::Status::reached;
    CallCount& line = lines[is_reached && !prospect.row->is_class ? 0 : 1 + static_cast<std::size_t>(prospect.status)];
    ++line.calls;
    if (is_reached) {
      ++line.with_gain;
      line.log_gain += std::log(prospect.row->gain);
    }
  }
  return lines;
}

std::string prospects_table(const Inventory& inventory, const KnownRows& rows, const OptIn* opt_in) {
  const std::vector<CallCount> without = count_calls(inventory, rows, nullptr);
  const std::vector<CallCount> with = count_calls(inventory, rows, opt_in);
  std::vector<Strings> table{{"  calls that have", "by default", "with " + opt_in->macro}};
  for (std::size_t i = 0; i < with.size(); ++i) {
    if (without[i].calls + with[i].calls != 0) {
      table.push_back({"  " + line_headings()[i], without[i].text(), with[i].text()});
    }
  }
  return format_table(table);
}

// Among the operations that have native kernels.
std::string native_reach(const Inventory& inventory, const KnownRows& rows, const OptIn* opt_in) {
  std::set<std::string> operations;
  std::size_t telling = 0;
  std::size_t reached = 0;
  for (const CompiledCall& call : std::views::values(inventory.calls())) {
    const Prospect::Status status = prospect_of(call, rows, opt_in).status;
    if (!call.signature->native_kernels.empty() && status != Prospect::Status::unknown) {
      operations.insert(call.signature->prefix);
      ++telling;
      reached += status == Prospect::Status::reached || status == Prospect::Status::other_version ? 1 : 0;
    }
  }
  if (telling == 0) {
    return "";
  }
  return fmt::format(
      "With {}, rows reach {} of the {} call(s) of {} whose names tell ({}%), leaving the CCCL version aside.\n",
      opt_in->macro, reached, telling, fmt::join(operations, ", "), 100 * reached / telling);
}

std::string what_was_found(const Inventory& inventory) {
  const auto untuned = std::ranges::count_if(
      inventory.workloads(), [](const auto& workload) { return workload.second.is_on_default_policy(); });
  std::size_t skipped = 0;
  std::size_t need_source = 0;
  std::size_t unlinked = 0;
  for (const auto& [cause, group] : inventory.skipped()) {
    skipped += group.instantiations.size();
    need_source += cause.kind == SkipCause::Kind::needs_source ? group.instantiations.size() : 0;
    unlinked += group.instantiations.empty() ? group.files.size() : 0;
  }
  return fmt::format("found {} workload(s), {} of them on CUB's default policy; skipped {} kernel(s), "
                     "{} only for want of their source{}\n",
                     inventory.workloads().size(), untuned, skipped, need_source,
                     unlinked == 0 ? "" : fmt::format("; {} object(s) cannot be read until they are linked", unlinked));
}

std::string what_was_taken(const Inventory& inventory) {
  std::size_t with_row = 0;
  std::size_t native = 0;
  for (const CompiledCall& call : std::views::values(inventory.calls())) {
    with_row += call.took_policy.empty() && call.took_native_kernel.empty() ? 0U : 1U;
    native += call.took_native_kernel.empty() ? 0U : 1U;
  }
  return fmt::format(
      "Of {} call(s) that primtune knows, {} took a row in this build, {} of them with native kernels.\n",
      inventory.calls().size(), with_row, native);
}

} // namespace

std::string inventory_summary(const Inventory& inventory, const KnownRows& rows) {
  if (inventory.workloads().empty() && inventory.skipped().empty()) {
    return "found no CUB kernels; if they are in a shared library that the program loads, name that too\n";
  }
  if (inventory.calls().empty()) {
    return what_was_found(inventory);
  }
  const std::string found = what_was_found(inventory) + what_was_taken(inventory);
  if (rows.source().empty()) {
    return found + "To see what they would gain, name results with --results FILE or --db FILE.\n";
  }
  const OptIn* opt_in = opt_ins().front();
  return fmt::format("{}With the rows in {}, and their mean gain over stock:\n{}{}", found, printable(rows.source()),
                     prospects_table(inventory, rows, opt_in), native_reach(inventory, rows, opt_in));
}

} // namespace primtune
