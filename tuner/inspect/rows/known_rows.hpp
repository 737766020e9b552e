// The rows that some results hold, as a build would look them up.
#pragma once

#include "model/records.hpp"
#include "model/row.hpp"
#include "search/comparison.hpp"

#include <set>

namespace primtune {

// Its workload has users' types as C++ spells them, and is the same for signed and unsigned integers.
struct RowName {
  std::string workload;
  std::string form;

  // Each argument is built in, or else a user's type.
  static RowName of(const std::string& prefix, const Strings& arguments, const std::string& form);
  auto operator<=>(const RowName&) const = default;
};

struct RowTarget {
  Arch arch;
  int series = 0;

  auto operator<=>(const RowTarget&) const = default;
};

struct KnownRow {
  std::string workload;
  bool is_class = false;
  bool is_stock = false; // it was tuned, and has no row
  double gain = 1;
  Row row;
  std::vector<CellComparison> weighted_cells; // against stock, from every card that it rests on
};

class KnownRows {
public:
  KnownRows() = default;
  // `source` names the results to a reader. With `arch`, calls are taken to be built for that alone.
  KnownRows(const Decisions& decisions, std::string source, std::optional<Arch> arch = std::nullopt);

  // Null if it was not tuned there.
  [[nodiscard]] const KnownRow* find(const RowName& name, RowTarget target) const;

  // Those that are a program's own, which find() leaves out.
  [[nodiscard]] const std::multimap<RowTarget, Workload>& own_rows() const { return own_rows_; }

  [[nodiscard]] const std::set<RowTarget>& targets() const { return targets_; }
  // Empty if there are no results.
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] std::optional<Arch> arch() const { return arch_; }

private:
  std::map<std::pair<RowName, RowTarget>, KnownRow> rows_;
  std::multimap<RowTarget, Workload> own_rows_;
  std::set<RowTarget> targets_;
  std::string source_;
  std::optional<Arch> arch_;
};

} // namespace primtune
