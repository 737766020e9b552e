// With PRIMTUNE_REPEATABLE, a call whose fold is not exact runs a native kernel, or does not run at all.
#pragma once

#include "rows.cuh"

#define PRIMTUNE_NO_ROW "primtune: PRIMTUNE_REPEATABLE needs a native kernel for this call, and no row has one "
#ifdef PRIMTUNE_UNCONFIRMED
#define PRIMTUNE_NO_ROW_REMEDY                                                                                         \
  "Some rows were not confirmed on this CCCL: run 'primtune --confirm-only --cccl DIR', or take them as they are "     \
  "with -DPRIMTUNE_ANY_CCCL. Otherwise tune the call's class, with 'primtune --workloads classes --cccl DIR'."
#else
#define PRIMTUNE_NO_ROW_REMEDY "Tune the call's class on each, with 'primtune --arch ARCH --workloads classes'."
#endif

namespace primtune::repeatable {

template <class Job, class FixedOrder> struct guaranteed {};

template <class Job, class Exact, class Rows>
using guaranteed_t = detail::if_t<Job::is_exact, Rows, guaranteed<Job, fixed_order<Job, Exact, Rows>>>;

} // namespace primtune::repeatable

namespace primtune::detail {

template <class Job, class FixedOrder> inline constexpr bool is_binding<repeatable::guaranteed<Job, FixedOrder>> = true;

template <class Job, class FixedOrder> struct by_rows<repeatable::guaranteed<Job, FixedOrder>> {
  static_assert(Job::has_a_class,
                "primtune: PRIMTUNE_REPEATABLE needs a native kernel for this call, and its types are beyond their "
                "limits. Use an accumulator of up to 32 bytes and keys of up to 16, both trivially copy-constructible "
                "and destructible, with no deleted move, or make the call in a file without the macro.");
  static_assert(!Job::has_a_class || FixedOrder::chosen::serves_all,
                PRIMTUNE_NO_ROW "on every architecture of the build. These headers have: " PRIMTUNE_MEASURED
                                ". " PRIMTUNE_NO_ROW_REMEDY);

  // The rows are never given CUB's dispatch, so none of their ways to stock can reach it.
  template <class Cub, class Offset, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub /*through_cub*/, void* storage, size_t& bytes, Offset items,
                                              cudaStream_t stream, Arguments... arguments) {
    // A call from a kernel ends here.
    const auto refuse = [](auto /*taken*/, void* memory, size_t& /*size*/, Offset /*count*/) {
      return memory == nullptr ? cudaSuccess : cudaErrorNotSupported;
    };
    // And here, one whose own row the environment has turned to stock.
    const auto as_usual = [&](auto /*taken*/, void* memory, size_t& size, Offset count) {
      return by_rows<typename FixedOrder::usual>::run(refuse, memory, size, count, stream, arguments...);
    };
    return by_rows<typename FixedOrder::type>::run(as_usual, storage, bytes, items, stream, arguments...);
  }
};

} // namespace primtune::detail

#undef PRIMTUNE_NO_ROW
#undef PRIMTUNE_NO_ROW_REMEDY
