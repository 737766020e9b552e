// How a call is known to the rows that were measured on it, inside its program.
//
// Its key chooses which kernels are compiled, so it must be the same in nvcc's host and device passes. Those spell
// names differently, and give an extended lambda different types. A key therefore holds only widths, and the kinds of
// iterators and operators. Its name tells it from the other calls of its key, and is read on the host at run time.
#pragma once

#include "../detail/arguments.cuh"

#include <cstring>

#ifdef PRIMTUNE_NATIVE
#define PRIMTUNE_JOB(OPERATION, ...) typename native::OPERATION::job<__VA_ARGS__>::in_its_class
#else
#define PRIMTUNE_JOB(...) void
#endif

namespace primtune::own {

// FNV-1a.
template <class... Numbers> __host__ __device__ constexpr u64 mixed(Numbers... numbers) {
  u64 digest = 0xcbf29ce484222325;
  ((digest = (digest ^ static_cast<u64>(numbers)) * 0x100000001b3), ...);
  return digest;
}

// The native kernels move items as bytes, so no row is made for a type that does not allow that.
template <class T>
inline constexpr int bytes_of =
    ::cuda::std::is_trivially_copy_constructible_v<T> && ::cuda::std::is_trivially_destructible_v<T> ? sizeof(T) : 0;

template <class T>
inline constexpr u64 item_kind = own::mixed(bytes_of<T>, alignof(T), detail::is_integer<T>, detail::is_number<T>);

template <class Iterator>
inline constexpr u64 iterator_kind =
    own::mixed(detail::is_constant_iterator<Iterator>, detail::are_same<detail::kind_t<Iterator>, detail::unmeasured>);
template <class T> inline constexpr u64 iterator_kind<T*> = item_kind<::cuda::std::remove_cv_t<T>>;
template <class Function, class Base, class Reference, class Value>
inline constexpr u64 iterator_kind<THRUST_NS_QUALIFIER::transform_iterator<Function, Base, Reference, Value>> =
    own::mixed(iterator_kind<detail::raw_t<Base>>);

template <class Op, class T>
inline constexpr u64 operator_kind =
    own::mixed(detail::is_sum<Op, T>, detail::is_known_operator<Op, T>, detail::is_plain_equality<Op, T>);

// Each operation has kernels of its own, or another hub for them.
enum Api : int {
  scan_api,
  encode_api,
  non_trivial_runs_api,
  reduce_by_key_api,
  thrusts_api,
  scan_by_key_api,
  select_api,
  in_place_api,
  unique_by_key_api,
  segmented_reduce_api,
  segmented_sort_api
};

// Own rows and their trials go by the size that `record` counts. That is the count that route() is given, unless an
// operation specialises this.
template <class Call> struct sizing {
  template <class Rows> using rows = Rows;

  template <class Offset, class... Arguments> static Offset of(Offset items, const Arguments&... /*others*/) {
    return items;
  }
};

template <class In, class Out, class Op, class Init, class Offset, class Accum, class Form> struct scan_call {
  using job = PRIMTUNE_JOB(scan, In, Out, Op, Init, Offset, Accum, Form);

  static constexpr u64 key =
      own::mixed(scan_api, sizeof(Offset), item_kind<Accum>, iterator_kind<In>, iterator_kind<Out>,
                 operator_kind<Op, Accum>, detail::are_same<Form, inclusive>, detail::are_same<Form, exclusive>);
};

template <Api Through, class Key, class Keys, class Unique, class Values, class Totals, class Count, class Equality,
          class Op, class Offset, class Accum>
struct keyed_call {
  using job = PRIMTUNE_JOB(reduce_by_key, Keys, Unique, Values, Totals, Count, Equality, Op, Offset, Accum, Key);

  static constexpr u64 key =
      own::mixed(Through, sizeof(Offset), item_kind<Key>, item_kind<Accum>, iterator_kind<Keys>, iterator_kind<Unique>,
                 iterator_kind<Values>, iterator_kind<Totals>, operator_kind<Equality, Key>, operator_kind<Op, Accum>);
};

template <class Keys, class Starts, class Lengths, class Count, class Equality, class Offset> struct runs_call {
  using job = PRIMTUNE_JOB(non_trivial_runs, Keys, Starts, Lengths, Count, Equality, Offset);
  using Key = detail::value_t<Keys>;
  using Length = cub::detail::non_void_value_t<Lengths, Offset>;

  static constexpr u64 key =
      own::mixed(non_trivial_runs_api, sizeof(Offset), item_kind<Key>, item_kind<Length>, iterator_kind<Keys>,
                 iterator_kind<Starts>, iterator_kind<Lengths>, operator_kind<Equality, Key>);
};

// These take what PRIMTUNE_ROWS is given for each operation.
template <class In, class Out, class... Rest> struct scan {
  using type = scan_call<detail::raw_t<In>, detail::raw_t<Out>, Rest...>;
};

template <Api Through, class Key, class Keys, class Unique, class Values, class Totals, class Count, class... Rest>
struct keyed {
  using type = keyed_call<Through, Key, detail::raw_t<Keys>, detail::raw_t<Unique>, detail::raw_t<Values>,
                          detail::raw_t<Totals>, detail::raw_t<Count>, Rest...>;
};
template <class Keys, class Unique, class... Rest>
struct reduce_by_key : keyed<reduce_by_key_api, detail::unique_key_t<Keys, Unique>, Keys, Unique, Rest...> {};
template <class Keys, class Unique, class... Rest>
struct encode : keyed<encode_api, detail::unique_key_t<Keys, Unique>, Keys, Unique, Rest...> {};
template <class Keys, class... Rest>
struct thrusts_reduce_by_key : keyed<thrusts_api, detail::value_t<Keys>, Keys, Rest...> {};

template <class Keys, class Starts, class Lengths, class Count, class... Rest> struct non_trivial_runs {
  using type =
      runs_call<detail::raw_t<Keys>, detail::raw_t<Starts>, detail::raw_t<Lengths>, detail::raw_t<Count>, Rest...>;
};

// It leaves out the namespaces that change with a file's path or contents, or with the build's architectures.
inline u32 digest_of_spelling(const char* text) {
  const auto begins = [&](const char* start) { return ::std::strncmp(text, start, ::std::strlen(start)) == 0; };
  u64 digest = 0;
  while (*text != '\0') {
    if (begins("_GLOBAL__N_") || begins("_INTERNAL_") || begins("::CUB_") || begins("::THRUST_") || begins("::_V_")) {
      text += 2 + ::std::strcspn(text + 2, ":");
    } else {
      digest = own::mixed(digest, *text++);
    }
  }
  return static_cast<u32>(digest ^ (digest >> 32U));
}

// The host compiler spells a lambda by its function and its number there.
template <class Call> u32 name_of() {
  static const u32 name = own::digest_of_spelling(__PRETTY_FUNCTION__);
  return name;
}

} // namespace primtune::own
