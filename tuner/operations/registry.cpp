#include "model/implementation.hpp"

#include <ranges>

namespace primtune {

// One line for each implementation. The first of an operation also sets its place in suites and headers.
#define PRIMTUNE_IMPLEMENTATIONS(X)                                                                                    \
  X(cub_scan)                                                                                                          \
  X(cub_encode)                                                                                                        \
  X(cub_non_trivial_runs)                                                                                              \
  X(cub_reduce_by_key)                                                                                                 \
  X(cub_scan_by_key)                                                                                                   \
  X(cub_unique)                                                                                                        \
  X(cub_unique_by_key)                                                                                                 \
  X(cub_select)                                                                                                        \
  X(cub_flagged)                                                                                                       \
  X(cub_reduce)                                                                                                        \
  X(cub_segmented_reduce)                                                                                              \
  X(cub_segmented_sort)                                                                                                \
  X(native_scan)                                                                                                       \
  X(native_encode)                                                                                                     \
  X(native_non_trivial_runs)                                                                                           \
  X(native_reduce_by_key)                                                                                              \
  X(native_scan_by_key)                                                                                                \
  X(native_unique)                                                                                                     \
  X(native_unique_by_key)                                                                                              \
  X(native_select)                                                                                                     \
  X(native_flagged)                                                                                                    \
  X(native_segmented_reduce)                                                                                           \
  X(native_segmented_sort)                                                                                             \
  X(rocprim_5_scan)                                                                                                    \
  X(rocprim_5_encode)                                                                                                  \
  X(rocprim_5_reduce_by_key)                                                                                           \
  X(rocprim_6_scan)                                                                                                    \
  X(rocprim_6_encode)                                                                                                  \
  X(rocprim_6_reduce_by_key)                                                                                           \
  X(rocprim_6_4_scan)                                                                                                  \
  X(rocprim_6_4_encode)                                                                                                \
  X(rocprim_6_4_reduce_by_key)

#define PRIMTUNE_DECLARE(NAME) OwnedImplementation NAME();
#define PRIMTUNE_MAKE(NAME) NAME(),

PRIMTUNE_IMPLEMENTATIONS(PRIMTUNE_DECLARE)

std::vector<const Implementation*>& implementations() {
  static const std::array owned{PRIMTUNE_IMPLEMENTATIONS(PRIMTUNE_MAKE)};
  static const auto pointers = std::views::transform(owned, &OwnedImplementation::get);
  static std::vector<const Implementation*> all(pointers.begin(), pointers.end());
  return all;
}

} // namespace primtune
