// Decides at run time between a call's rows and stock, so that whatever works with stock works with the rows.
#pragma once

#include "arguments.cuh"

#include <nv/target>

namespace primtune::detail {

// A stream that will not say is taken to be captured. The launch then reports what is wrong with it.
CUB_RUNTIME_FUNCTION inline bool is_captured([[maybe_unused]] cudaStream_t stream) {
  NV_IF_TARGET(NV_IS_HOST,
               (cudaStreamCaptureStatus status{};
                return cudaStreamIsCapturing(stream, &status) != cudaSuccess || status != cudaStreamCaptureStatusNone;),
               (return false;))
}

template <class Argument> __host__ __device__ bool allows_rows(const Argument& /*argument*/) {
  return detail::is_as_measured<Argument>();
}

// With fewer items CUB leaves out launches, in ways that differ between its calls and versions.
template <class Rows, class = void> inline constexpr int fewest_items = 2;

// Rows that a call must take, or fail. Only with too few items does it run stock.
template <class Rows> inline constexpr bool is_binding = false;

// Near 2^31 items CUB starts to divide some calls into several launches, at a count that depends on the tile.
inline constexpr unsigned long long most_items_undivided = 2'000'000'000;

// Runs a call by its rows. `through_cub` is CUB's dispatch, given rows, the storage and an item count; the arguments
// are the call's others, and begin with any further values that its rows may choose by. Size classes specialise it.
template <class Rows> struct by_rows {
  template <class Cub, class Offset, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub through_cub, void* storage, size_t& bytes, Offset items,
                                              cudaStream_t /*stream*/, Arguments... /*arguments*/) {
    return through_cub(Rows{}, storage, bytes, items);
  }
};

template <int From, class Rows> struct by_rows<from_size<From, Rows>> {
  template <class Cub, class Offset, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub through_cub, void* storage, size_t& bytes, Offset items,
                                              cudaStream_t /*stream*/, Arguments... /*arguments*/) {
    return items < Offset{From} ? through_cub(rows<>{}, storage, bytes, items)
                                : through_cub(Rows{}, storage, bytes, items);
  }
};

// Programs ask for the size with one call and spend it on another, which may have other rows or none. So the size that
// is reported does for stock too, and a call that has too little for its rows runs stock.
template <class Rows, class Cub, class Offset, class... Arguments>
CUB_RUNTIME_FUNCTION cudaError_t route(Cub through_cub, void* storage, size_t& bytes, Offset items, cudaStream_t stream,
                                       Arguments... arguments) {
#ifdef PRIMTUNE_WITHOUT_FALLBACK
  // The tuner compiles stock once, and would otherwise compile it again beside every finalist.
  return by_rows<Rows>::run(through_cub, storage, bytes, items, stream, arguments...);
#else
  const bool takes_rows =
      items >= Offset{fewest_items<Rows>} && (is_binding<Rows> || (detail::allows_rows(arguments) && ...));
  if (storage == nullptr) {
    size_t for_rows = 0;
    const cudaError_t error =
        takes_rows ? by_rows<Rows>::run(through_cub, nullptr, for_rows, items, stream, arguments...) : cudaSuccess;
    const cudaError_t stocks_error = through_cub(rows<>{}, nullptr, bytes, items);
    bytes = bytes < for_rows ? for_rows : bytes;
    return error != cudaSuccess ? error : stocks_error;
  }
  if constexpr (is_binding<Rows>) {
    if (takes_rows) {
      return by_rows<Rows>::run(through_cub, storage, bytes, items, stream, arguments...);
    }
  }
  // A graph can be updated only to one with as many launches.
  const bool may_change_a_graph =
      static_cast<unsigned long long>(items) > most_items_undivided && detail::is_captured(stream);
  if (takes_rows && !may_change_a_graph) {
    // This error is how too little storage is refused, before any launch. Asking first would slow every call.
    if (const cudaError_t error = by_rows<Rows>::run(through_cub, storage, bytes, items, stream, arguments...);
        error != cudaErrorInvalidValue) {
      return error;
    }
  }
  return through_cub(rows<>{}, storage, bytes, items);
#endif
}

} // namespace primtune::detail
