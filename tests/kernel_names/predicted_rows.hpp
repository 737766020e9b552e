// Made-up rows for the calls of predicted.cu.
#pragma once

#include "model/row.hpp"
#include "model/workload_names.hpp"
#include "support/made_up.hpp"

namespace primtune::testing::inspection {

// No two have the same policy, so a binary shows which of them it took.
inline std::vector<MadeUpRow> predicted_rows() {
  std::vector<MadeUpRow> rows{
      {"scan.i32.sum", "inclusive.offset32", "64 2 direct default raking none 0 11 direct"},
      {"scan.f64.max", "inclusive.offset32", "64 2 direct default raking none 0 12 direct"},
      {"scan.i16.std_plus", "inclusive.offset32", "64 2 direct default raking none 0 13 direct"},
      {"rle.discarded_i8.i32", "offset32", "64 2 direct default raking none 0 14"},
      {"rbk.i32.counting_i32.min", "offset32", "64 2 direct default raking none 0 15"},
      // Neither is taken: the exclusive scan of ints folds longs, and Thrust's kernel takes no policy.
      {"scan.i32.sum", "exclusive.offset32", "64 2 direct default raking none 0 16 direct"},
      {"rbk.i64.i32.sum", "offset64", "64 2 direct default raking none 0 17"}};
  for (const auto& [name, form] : std::map<std::string, std::string>{{"native_scan.i32.sum", "inclusive.offset32"},
                                                                     {"native_rbk.i32.f32.sum", "offset64"},
                                                                     {"native_scan.any64.any", "any"},
                                                                     {"native_scan.any16.any", "any"},
                                                                     {"native_ntr.any32.any32", "any"},
                                                                     {"native_rle.any16.any32", "any"},
                                                                     {"native_rbk.any16.any32.any", "any"},
                                                                     {"native_rbk.any64.any32.any", "any"}}) {
    const Workload workload = parse_workload(name);
    const Implementation* native = workload.searched().front();
    const int pause_ns = 50 * static_cast<int>(rows.size());
    const Policy policy{64, native->space(workload).axes[1].min, 1, 32, 0, pause_ns};
    rows.push_back({name, form, format_row(workload, Row::of({native, policy}))});
  }
  return rows;
}

} // namespace primtune::testing::inspection
