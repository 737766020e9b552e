// Which rows a call of CUB's selection kernel takes. Its flags and its predicate tell which operation it is.
#pragma once

#include "../../tuning_select.cuh"
#include "../../unique.cuh"
#include "../call.cuh"

#ifdef PRIMTUNE_TRIAL
#include "../../trial/selection.cuh"
#elif PRIMTUNE_HAS_OWN_ROWS
#include "../../own/selection.cuh"
#endif

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::detail {

template <class In, class Flags, class Out, class Count, class Predicate, class Equality,
          bool HasFlags = !are_same<value_t<Flags>, cub::NullType>,
          bool HasPredicate = !are_same<Predicate, cub::NullType>>
struct selection_call {
  using plain =
      rows_if<is_integer<element_t<Count>> && !HasPredicate,
              flagged::tunings<canonical_t<compared_t<Flags>>, canonical_t<values_argument_t<In, Out>>, offset64>>;
#ifdef PRIMTUNE_NATIVE
  using job = native::flagged::job<In, Flags, Out, Count, Predicate>;
#endif
};

template <class In, class Flags, class Out, class Count, class Predicate, class Equality>
struct selection_call<In, Flags, Out, Count, Predicate, Equality, false, true> {
  using plain = rows_if<is_integer<element_t<Count>> && are_same<Predicate, no_transform>,
                        select::tunings<canonical_t<shared_element_t<In, Out>>, offset64>>;
#ifdef PRIMTUNE_NATIVE
  using job = native::select::job<In, Out, Count, Predicate>;
#endif
};

template <class In, class Flags, class Out, class Count, class Predicate, class Equality>
struct selection_call<In, Flags, Out, Count, Predicate, Equality, false, false> {
  using plain = rows_if<counts_equal_runs<Count, Equality>, unique::rows<shared_element_t<In, Out>>>;
#ifdef PRIMTUNE_NATIVE
  using job = native::unique::job<In, Out, Count, Equality>;
#endif
};

// In place CUB has another kernel, on which no policy was measured.
template <bool InPlace, class Call> struct rows_of_selection {
  using plain = rows_if<!InPlace, typename Call::plain>;
#ifdef PRIMTUNE_NATIVE
  using type = most_specific_t<typename Call::job, typename Call::job::exact_rows, plain>;
#else
  using type = plain;
#endif
};

template <bool InPlace, class In, class Flags, class Out, class Count, class Predicate, class Equality>
struct selection_lookup : rows_of_selection<InPlace, selection_call<In, Flags, Out, Count, Predicate, Equality>> {};

template <bool InPlace, class... Call> using usual_selection_rows = typename selection_lookup<InPlace, Call...>::type;

template <bool InPlace, class... Call> struct selection_with_own {
  using usual = usual_selection_rows<InPlace, Call...>;
  using type = PRIMTUNE_OWN_OR(usual, selection<InPlace ? own::in_place_api : own::select_api, Call...>);
};

template <bool InPlace, class... Call> using selection_rows = typename selection_with_own<InPlace, Call...>::type;

// Like a call in place, Thrust's own kernel for unique has no use for a plain row.
template <class In, class Out, class Count, class Equality, class None = cub::NullType,
          class Usual = usual_selection_rows<true, In, None*, Out, Count, None, Equality>>
using thrusts_unique_rows = PRIMTUNE_OWN_OR(Usual, selection<own::thrusts_api, In, None*, Out, Count, None, Equality>);

} // namespace primtune::detail
// NOLINTEND(readability-redundant-typename)
