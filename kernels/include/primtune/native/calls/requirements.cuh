// What the native kernels require of a call's types. They move and index iterators in other ways than CUB's kernels do,
// so a call that allows only CUB's ways keeps those. Each expression here is one that a kernel has.
//
// The host's compiler must come to the same answers, though nvcc hides from it what a device lambda returns, and makes
// the deduced result of any other device function void.
#pragma once

#include "../../detail/arguments.cuh"

#if PRIMTUNE_CCCL_HAS_ITERATORS
#include <cuda/__iterator/discard_iterator.h>
#endif

THRUST_NAMESPACE_BEGIN
template <class> class device_reference;
THRUST_NAMESPACE_END

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::requirements {

// To deduce the type of its subscript, the host would compile a call of the functor, which may be an error there.
template <class Iterator> inline constexpr bool may_hold_a_functor = false;
template <template <class...> class Iterator, class... Types>
inline constexpr bool may_hold_a_functor<Iterator<Types...>> =
    (::cuda::std::is_class_v<::cuda::std::remove_reference_t<Types>> || ...);
template <template <auto, class, class...> class Iterator, auto Value, class First, class... Rest>
inline constexpr bool may_hold_a_functor<Iterator<Value, First, Rest...>> =
    may_hold_a_functor<detail::types<First, Rest...>>;
template <template <class, auto, auto...> class Iterator, class Type, auto First, auto... Rest>
inline constexpr bool may_hold_a_functor<Iterator<Type, First, Rest...>> = may_hold_a_functor<detail::types<Type>>;

template <class Void, template <class...> class Expression, class... Types> inline constexpr bool is_valid = false;
template <template <class...> class Expression, class... Types>
inline constexpr bool is_valid<decltype(void(static_cast<Expression<Types...>*>(nullptr))), Expression, Types...> =
    true;

// An iterator that cannot be asked safely is trusted.
template <template <class...> class Expression, class Iterator, class... Others>
__host__ __device__ constexpr bool allows() {
  if constexpr (may_hold_a_functor<detail::raw_t<Iterator>>) {
    return true;
  } else {
    return is_valid<void, Expression, detail::raw_t<Iterator>, Others...>;
  }
}

template <class T> __host__ __device__ T& some();
template <class T> __host__ __device__ T temporary();
template <class T> __host__ __device__ void pass(T);

template <class Result, class Likely> using Unhidden = detail::if_t<::cuda::std::is_void_v<Result>, Likely, Result>;

template <class Iterator>
using Moved = ::cuda::std::decay_t<Unhidden<decltype(some<Iterator>() + some<long>()), Iterator>>;
template <class Iterator> using Index = decltype(void(some<Iterator>()[some<long>()]));
template <class Iterator> using MoveAndIndex = Index<Moved<Iterator>>;
template <class Iterator> using MoveThriceAndIndex = MoveAndIndex<Moved<Moved<Iterator>>>;
template <class Iterator> using MoveAndPoint = decltype(void(*temporary<Moved<Iterator>>()));
template <class Iterator, class T>
using CopyFirst = decltype(requirements::pass<T>(temporary<Unhidden<decltype(temporary<Moved<Iterator>>()[0]), T&>>()));
template <class T> using FromBraces = decltype(requirements::pass<T>({}));

// Items are passed and returned by value.
template <class... Items> inline constexpr bool can_move = (::cuda::std::is_move_constructible_v<Items> && ...);
template <class T> inline constexpr bool can_clear = is_valid<void, FromBraces, T>;

// A warp moves an iterator to its share and indexes that. Of keys it also reads the one on either side.
template <class... Iterators> inline constexpr bool can_share_out = (allows<MoveAndIndex, Iterators>() && ...);
template <class Keys, class Key>
inline constexpr bool can_share_keys = can_share_out<Keys> && allows<CopyFirst, Keys, Key>();

// These are for iterators with an element for each run or segment, and for the items that a selection keeps.
template <class... Iterators> inline constexpr bool can_index = (allows<Index, Iterators>() && ...);
template <class Out> inline constexpr bool can_write_selected = can_index<Out> || allows<MoveAndPoint, Out>();

template <class In, class Out>
inline constexpr bool can_reduce = can_share_out<In> && allows<MoveThriceAndIndex, In>() && allows<MoveAndPoint, Out>();

template <class Reference> inline constexpr bool refers_to_a_number = false;
template <class T> inline constexpr bool refers_to_a_number<T&> = detail::is_number<::cuda::std::remove_cv_t<T>>;
template <class T>
inline constexpr bool refers_to_a_number<THRUST_NS_QUALIFIER::device_reference<T>> = detail::is_number<T>;

// An iterator may declare a reference and give a proxy.
template <class Out>
using PointAtANumber = ::cuda::std::enable_if_t<refers_to_a_number<Unhidden<decltype(*some<Out>()), int&>>>;

// Whether an output does the same with a number, whatever its type. A functor behind it may not.
template <class Out, class = void>
inline constexpr bool takes_any_number = detail::are_same<detail::kind_t<Out>, discarded<void>>;
template <class Out>
inline constexpr bool takes_any_number<Out, ::cuda::std::enable_if_t<refers_to_a_number<typename Out::reference>>> =
    allows<PointAtANumber, Out>();
template <class T> inline constexpr bool takes_any_number<T*> = refers_to_a_number<T&>;
#if PRIMTUNE_CCCL_HAS_ITERATORS
template <> inline constexpr bool takes_any_number<::cuda::discard_iterator> = true;
#endif

// The kernels that find runs count in unsigned numbers, where CUB's count in `Offset`.
template <class Offset, class... Outputs>
inline constexpr bool can_count_into = ::cuda::std::is_unsigned_v<Offset> || (takes_any_number<Outputs> && ...);

} // namespace primtune::native::requirements
// NOLINTEND(readability-redundant-typename)
