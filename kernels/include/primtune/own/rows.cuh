// Sends a call to the row that `primtune optimize` measured on it, and the other calls of its key to their usual rows.
#pragma once

#include "../detail/route.cuh"
#include "../tuning_own.cuh"
#include "calls.cuh"

#include <cstdlib>

namespace primtune::own {

template <u64 Key, u32 Name> using plain_rows = tunings<call<Key, Name>>;

#ifdef PRIMTUNE_NATIVE
template <u64 Key, u32 Name, class Job>
using rows_named = detail::classed_t<Job, native::own::tunings<call<Key, Name>>, plain_rows<Key, Name>>;
#else
template <u64 Key, u32 Name, class Job> using rows_named = plain_rows<Key, Name>;
#endif

template <u32 Name, class Rows> struct named {};

// The rows of a call whose key has some of its own in this build.
template <class Call, class Otherwise, class... Named> struct by_name {};

template <class Call, class Otherwise, class Names = typename names_of<Call::key>::type> struct rows_of;
template <class Call, class Otherwise, u32... Names> struct rows_of<Call, Otherwise, names<Names...>> {
  template <u32 Name> using its = typename sizing<Call>::template rows<rows_named<Call::key, Name, typename Call::job>>;
#ifdef PRIMTUNE_TRIAL
  static constexpr bool are_any = true;
#else
  static constexpr bool are_any = (detail::has_rows<its<Names>> || ...);
#endif
  using type = detail::if_t<are_any, by_name<Call, Otherwise, named<Names, its<Names>>...>, Otherwise>;
};

// The environment can turn these rows off, so that one binary can be timed with and without them.
enum class Setting { on, off, stock };

inline Setting setting() {
  static const Setting chosen = [] {
    const char* const text = ::std::getenv("PRIMTUNE_OWN_ROWS");
    const auto is = [&](const char* word) { return text != nullptr && ::std::strcmp(text, word) == 0; };
    if (is("stock")) {
      return Setting::stock;
    }
    return is("off") ? Setting::off : Setting::on;
  }();
  return chosen;
}

template <class Call, class Otherwise, class... Given>
cudaError_t run_named(by_name<Call, Otherwise>, Given&... given) {
  return detail::by_rows<Otherwise>::run(given...);
}

template <class Call, class Otherwise, u32 Name, class Rows, class... Rest, class... Given>
cudaError_t run_named(by_name<Call, Otherwise, named<Name, Rows>, Rest...> /*rows*/, Given&... given) {
  if (!detail::has_rows<Rows> || own::name_of<Call>() != Name || setting() == Setting::off) {
    return own::run_named(by_name<Call, Otherwise, Rest...>{}, given...);
  }
  return setting() == Setting::stock ? detail::by_rows<detail::rows<>>::run(given...)
                                     : detail::by_rows<Rows>::run(given...);
}

// A trial build has a kind of rows of its own, with an overload of run_named().
template <class Rows, class Otherwise> struct on_the_host {
  _CCCL_EXEC_CHECK_DISABLE
  template <class Cub, class Offset, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub through_cub, void* storage, size_t& bytes, Offset items,
                                              cudaStream_t stream, Arguments... arguments) {
#ifdef CUB_RDC_ENABLED
    // A call from a kernel takes its usual rows. Both passes see both ways, so that they agree on the kernels.
    bool is_in_a_kernel = false;
    NV_IF_TARGET(NV_IS_DEVICE, (is_in_a_kernel = true;))
    if (is_in_a_kernel) {
      return detail::by_rows<Otherwise>::run(through_cub, storage, bytes, items, stream, arguments...);
    }
#endif
    return run_named(Rows{}, through_cub, storage, bytes, items, stream, arguments...);
  }
};

} // namespace primtune::own

namespace primtune::detail {

// The other calls of a key keep their usual rows at every size.
template <class Call, class Otherwise, class... Named>
inline constexpr int fewest_items<own::by_name<Call, Otherwise, Named...>> = fewest_items<Otherwise>;

template <class Call, class Otherwise, class... Named>
struct by_rows<own::by_name<Call, Otherwise, Named...>>
    : own::on_the_host<own::by_name<Call, Otherwise, Named...>, Otherwise> {};

} // namespace primtune::detail
