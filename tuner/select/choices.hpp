#pragma once

#include "model/row.hpp"
#include "select/row_key.hpp"

namespace primtune {

// What a call is to run: a row that was selected or that is being confirmed, or with an empty row, stock.
struct Choice {
  Call call;
  Row row;
  std::string evidence; // one line

  [[nodiscard]] std::string row_text() const { return format_row(call.workload, row); }
};

using Choices = std::map<RowKey, Choice>;

// Every name and value is parsed on the way, so nothing but valid rows can reach a header.
Choices choices_from(const Decisions& decisions);

// Those that have a row.
Choices rows_among(Choices choices);

} // namespace primtune
