// Makes rows of a call's native kernels alone, which fold in a fixed order, so that it repeats at every size.
#pragma once

#include "../detail/size_classes.cuh"

#if PRIMTUNE_HAS_OWN_ROWS && !defined(PRIMTUNE_TRIAL)
#include "../own/rows.cuh"
#endif

namespace primtune::repeatable {

using detail::class_table;
using detail::rows;
using detail::size_class;

// A size that had stock or a CUB policy so goes to the nearest native kernel below it, or else to the first.
template <int Arch, int By, class Classes> struct table_of {
  using type = rows<>;
};
template <int Arch, int By, int From, class Kernel, class... Rest>
struct table_of<Arch, By, rows<size_class<From, Kernel>, Rest...>> {
  using type = rows<class_table<Arch, By, size_class<0, Kernel>, Rest...>>;
};

template <int Arch, class Table> struct native_part {
  using type = rows<>;
};
template <int Arch, int By, int... From, class... Kernels>
struct native_part<Arch, class_table<Arch, By, size_class<From, Kernels>...>>
    : table_of<Arch, By,
               typename detail::join<
                   detail::if_t<detail::is_cubs<Kernels>, rows<>, rows<size_class<From, Kernels>>>...>::type> {};

template <class Tables> struct first_of {
  using type = rows<>;
};
template <class First, class... Rest> struct first_of<rows<First, Rest...>> {
  using type = rows<First>;
};

// For each architecture of the build, the first of the tables that has a native kernel.
template <class Tables, int... Architectures> struct choice;
template <class... Tables, int... Architectures> struct choice<rows<Tables...>, Architectures...> {
  template <int Arch>
  using on = typename first_of<typename detail::join<typename native_part<Arch, Tables>::type...>::type>::type;

  using tables = typename detail::join<on<Architectures>...>::type;
  static constexpr bool serves_all = (detail::has_rows<on<Architectures>> && ...);
};
template <class... Lists> using choice_of = choice<typename detail::join<Lists...>::type, __CUDA_ARCH_LIST__>;

// `Exact` has the call's exact size classes, and `Rows` is what it takes when it need not repeat. `usual` does not
// depend on the call's name. Where no native kernel serves, either is left with stock.
template <class Job, class Exact, class Rows, class... Further> struct fixed_order {
  using chosen = choice_of<Exact, typename Job::class_rows, Further...>;
  using usual = detail::classed_t<Job, typename chosen::tables, rows<>>;
  using type = usual;
};

// A trial build has candidates in the place of own rows, and would run the call as stock, so it passes these calls by.
#if PRIMTUNE_HAS_OWN_ROWS && !defined(PRIMTUNE_TRIAL)
template <class Rows> struct tables_in {
  using type = rows<>;
};
template <class Job, class Tables, class Otherwise> struct tables_in<detail::classed<Job, Tables, Otherwise>> {
  using type = Tables;
};

// An own row suits every call of its key, so it also serves those of them that have no other.
template <class Job, class Exact, class Call, class Otherwise, u32... Names, class... Own>
struct fixed_order<Job, Exact, own::by_name<Call, Otherwise, own::named<Names, Own>...>> {
  using unnamed = fixed_order<Job, Exact, void, typename tables_in<Own>::type...>;
  using chosen = typename unnamed::chosen;
  using usual = typename unnamed::usual;

  template <class Its>
  using with =
      detail::classed_t<Job, typename choice_of<typename tables_in<Its>::type, typename chosen::tables>::tables,
                        rows<>>;
  using type =
      detail::if_t<detail::has_rows<usual>, own::by_name<Call, usual, own::named<Names, with<Own>>...>, rows<>>;
};
#endif

} // namespace primtune::repeatable
