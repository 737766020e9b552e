#pragma once

#include "model/workload_names.hpp"

namespace primtune {

// Which row: that of a call, on an architecture and a version of its library. Signed and unsigned twins share one.
struct RowKey {
  Arch arch;
  std::string workload;
  std::string form;
  int series = 0;

  static RowKey of(Arch arch, int series, const Call& call) {
    return {arch, call.workload.row_name(), call.form.name, series};
  }
  static RowKey of(const Sourced<Decision>& decision) {
    const auto& [provenance, record] = decision;
    return {provenance.arch, canonical_name(record.workload), record.form, provenance.library.series()};
  }

  // `definition` is as in a Decision.
  [[nodiscard]] Call call(const std::string& definition) const {
    return parse_call(defined_workload(workload, family_of(arch.platform, series), definition), form);
  }
  [[nodiscard]] RowKey on(int other_series) const { return {arch, workload, form, other_series}; }
  // "sm_90, CCCL 3.0"
  [[nodiscard]] std::string target() const {
    return fmt::format("{}, {} {}", arch.name(), arch.library_name(), series_name(series));
  }
  [[nodiscard]] std::string name() const { return fmt::format("{} {} ({})", workload, form, target()); }
  auto operator<=>(const RowKey&) const = default;
};

} // namespace primtune
