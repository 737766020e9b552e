#include "report/page/program.hpp"

#include "report/own_calls.hpp"
#include "report/page/overview.hpp"

namespace primtune::page {
namespace {

Html time_cells(double stock_us, double tuned_us) {
  return markup(R"(<td class="number">{:.1f}</td><td class="number">{:.1f}</td><td class="number">{:.2f}×</td>)",
                stock_us, tuned_us, stock_us / tuned_us);
}

} // namespace

Html program_table(const Setup& setup, const std::string& setup_id) {
  Html rows;
  CallTime all;
  for (const Evidence& evidence : setup.workloads) {
    const FormResult* result = evidence.lead();
    if (!evidence.workload.is_own() || result == nullptr || !result->comparison) {
      continue;
    }
    const CallTime time = time_of(result->decision, result->decision.is_row);
    rows +=
        markup(R"(<tr><th scope="row"><a href="#{}">{}</a> <span class="quiet">{}</span></th><td></td><td></td>{}</tr>)"
               "\n",
               anchor_of(setup_id, evidence),
               parse_definition(result->decision.definition)->own_call.value_or(OwnCall{}).title, evidence.name(),
               time_cells(time.stock_us, time.tuned_us));
    for (const auto& [items, calls, stock_us, tuned_us] : time.sizes) {
      rows += markup(R"(<tr class="quiet"><td></td><td class="number">{}</td><td class="number">{:.0f}</td>{}</tr>)"
                     "\n",
                     items, calls, time_cells(calls * stock_us, calls * tuned_us));
    }
    all.stock_us += time.stock_us;
    all.tuned_us += time.tuned_us;
  }
  return rows.empty()
             ? rows
             : from_template("program.html", {{"ROWS", rows}, {"ALL", time_cells(all.stock_us, all.tuned_us)}});
}

} // namespace primtune::page
