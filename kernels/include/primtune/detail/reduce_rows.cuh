// From the reductions' tunings to rows.
#pragma once

#include "reduce_row.cuh"
#include "rows.cuh"

namespace primtune::detail {

template <int Arch, class Tuning> struct at<Arch, Tuning, decltype(void(Tuning::reduce_algorithm))> {
  using type = rows<reduce_row<Arch, Tuning::threads, Tuning::items, Tuning::vector_length, Tuning::load_modifier,
                               Tuning::reduce_algorithm>>;
};

} // namespace primtune::detail
