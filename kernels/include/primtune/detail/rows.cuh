// From the data headers' tunings to the rows that apply to one call.
#pragma once

#include "row.cuh"

namespace primtune::detail {

template <class... Rows> struct rows {};

template <class Rows> inline constexpr bool has_rows = !::cuda::std::is_same_v<Rows, rows<>>;

template <class Tuning, class = void> inline constexpr int store_algorithm = 0;
template <class Tuning>
inline constexpr int store_algorithm<Tuning, decltype(void(Tuning::store_algorithm))> = Tuning::store_algorithm;

template <class Tuning, class = void> inline constexpr int time_slicing = 0;
template <class Tuning>
inline constexpr int time_slicing<Tuning, decltype(void(Tuning::store_with_time_slicing))> =
    Tuning::store_with_time_slicing;

// One architecture's tuning for a call: a row if the template is specialised for it, else nothing.
template <int Arch, class Tuning, class = void> struct at {
  using type = rows<>;
};
// Not void_t: Clang takes two specialisations that differ only inside it for one.
template <int Arch, class Tuning> struct at<Arch, Tuning, decltype(void(sizeof(typename Tuning::delay_constructor*)))> {
  using delay = delay_fields<typename Tuning::delay_constructor>;
  using type = rows<
      row<Arch, Tuning::threads, Tuning::items, Tuning::load_algorithm, Tuning::load_modifier, Tuning::scan_algorithm,
          delay::kind, delay::ns, delay::l2_ns, store_algorithm<Tuning> + time_slicing<Tuning>>>;
};

template <class... Lists> struct join {
  using type = rows<>;
};
template <class... Rows> struct join<rows<Rows...>> {
  using type = rows<Rows...>;
};
template <class... First, class... Second, class... Rest>
struct join<rows<First...>, rows<Second...>, Rest...> : join<rows<First..., Second...>, Rest...> {};

// Rows that leave a call of fewer than `From` items to stock.
template <int From, class Rows> struct from_size : Rows {};

template <class At, class = void> inline constexpr int crossover = 0;
template <int Arch, class Tuning>
inline constexpr int crossover<at<Arch, Tuning>, decltype(void(Tuning::from))> = Tuning::from;

template <int... Numbers> inline constexpr int largest = 0;
template <int First, int... Rest>
inline constexpr int largest<First, Rest...> = First < largest<Rest...> ? largest<Rest...> : First;

// A build for several architectures takes the latest of their crossovers, which is safe on each.
template <int From, class Rows> using from_size_t = if_t<From == 0, Rows, from_size<From, Rows>>;
template <class... At> using rows_t = from_size_t<largest<crossover<At>...>, typename join<typename At::type...>::type>;

} // namespace primtune::detail
