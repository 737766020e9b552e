// Finds the most specific rows for a call. PRIMTUNE_ROWS takes an operation and the types of its call, which it gives
// to the operation's `exact_rows`, and with PRIMTUNE_NATIVE to its native `job` too. The program's own rows come first.
#pragma once

#include "redirect.cuh"

#ifdef PRIMTUNE_NATIVE
#include "../native/calls.cuh"

namespace primtune::detail {

// Exact size classes hide the plain row, and either hides the class row.
template <class Job, class Classes, class Plain>
using most_specific_t = if_t<has_rows<Classes> || has_rows<Plain>, classed_t<Job, Classes, Plain>,
                             classed_t<typename Job::in_its_class, typename Job::class_rows, rows<>>>;

} // namespace primtune::detail

#define PRIMTUNE_USUAL_ROWS(OPERATION, ...)                                                                            \
  detail::most_specific_t<native::OPERATION::job<__VA_ARGS__>,                                                         \
                          OPERATION::exact_rows<native::OPERATION::tunings, __VA_ARGS__>,                              \
                          OPERATION::exact_rows<OPERATION::tunings, __VA_ARGS__>>
#else
#define PRIMTUNE_USUAL_ROWS(OPERATION, ...) OPERATION::exact_rows<OPERATION::tunings, __VA_ARGS__>
#endif

#if PRIMTUNE_HAS_OWN_ROWS || defined(PRIMTUNE_TRIAL)
#include "../own/rows.cuh"

#define PRIMTUNE_OWN_OR(USUAL, ...) typename own::rows_of<typename own::__VA_ARGS__::type, USUAL>::type
#else
#define PRIMTUNE_OWN_OR(USUAL, ...) USUAL
#endif

#define PRIMTUNE_ROWS(OPERATION, ...)                                                                                  \
  PRIMTUNE_OWN_OR(PRIMTUNE_USUAL_ROWS(OPERATION, __VA_ARGS__), OPERATION<__VA_ARGS__>)

// A scan or a reduction by key takes PRIMTUNE_FOLD_ROWS, since it may have to repeat.
#ifdef PRIMTUNE_NATIVE
#include "../repeatable/rows.cuh"
#endif

#define PRIMTUNE_JOB_AND_ROWS(OPERATION, ...)                                                                          \
  native::OPERATION::job<__VA_ARGS__>, OPERATION::exact_rows<native::OPERATION::tunings, __VA_ARGS__>,                 \
      PRIMTUNE_ROWS(OPERATION, __VA_ARGS__)

#ifdef PRIMTUNE_REPEATABLE
#include "../repeatable/guarantee.cuh"

#define PRIMTUNE_FOLD_ROWS(...) repeatable::guaranteed_t<PRIMTUNE_JOB_AND_ROWS(__VA_ARGS__)>
#else
#define PRIMTUNE_FOLD_ROWS PRIMTUNE_ROWS
#endif
