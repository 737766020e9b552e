// From the segmented sort's tunings to rows.
#pragma once

#include "rows.cuh"
#include "sort_row.cuh"

namespace primtune::detail {

template <int Arch, class Tuning> struct at<Arch, Tuning, decltype(void(Tuning::radix_bits))> {
  using type = rows<
      sort_row<Arch, Tuning::threads, Tuning::items, Tuning::radix_bits, Tuning::rank_algorithm, Tuning::load_algorithm,
               Tuning::load_modifier, Tuning::scan_algorithm, Tuning::alternate_threads, Tuning::alternate_items>>;
};

} // namespace primtune::detail
