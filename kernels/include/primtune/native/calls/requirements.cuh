// What the native kernels require of a call's types. They move and index iterators in other ways than CUB's kernels do,
// so a call that allows only CUB's ways keeps those. Each expression here is one that a kernel has.
#pragma once

#include "../../detail/arguments.cuh"

#if PRIMTUNE_CCCL_HAS_ITERATORS
#include <cuda/__iterator/discard_iterator.h>
#endif

// NOLINTBEGIN(readability-redundant-typename): users have C++17
namespace primtune::native::requirements {

// The host's pass has only a placeholder for a device lambda, and asking what that returns can be an error.
#ifdef __CUDACC_EXTENDED_LAMBDA__
template <class T> inline constexpr bool is_opaque = __nv_is_extended_device_lambda_closure_type(T);
#else
template <class T> inline constexpr bool is_opaque = false;
#endif
template <class T> inline constexpr bool holds_opaque = is_opaque<T>;
template <template <class...> class Template, class... Types>
inline constexpr bool holds_opaque<Template<Types...>> =
    is_opaque<Template<Types...>> || (holds_opaque<::cuda::std::decay_t<Types>> || ...);

template <class Void, template <class...> class Expression, class... Types> inline constexpr bool is_valid = false;
template <template <class...> class Expression, class... Types>
inline constexpr bool is_valid<decltype(void(static_cast<Expression<Types...>*>(nullptr))), Expression, Types...> =
    true;

// An argument that cannot be asked is trusted, so that both passes agree on the kernels.
template <template <class...> class Expression, class Argument, class... Others>
__host__ __device__ constexpr bool allows() {
  if constexpr (holds_opaque<Argument>) {
    return true;
  } else {
    return is_valid<void, Expression, detail::raw_t<Argument>, Others...>;
  }
}

template <class T> __host__ __device__ T& some();
template <class T> __host__ __device__ void pass(T);

template <class Iterator> using Moved = ::cuda::std::decay_t<decltype(some<Iterator>() + some<long>())>;
template <class Iterator> using Index = decltype(void(some<Iterator>()[some<long>()]));
template <class Iterator> using MoveAndIndex = Index<Moved<Iterator>>;
template <class Iterator> using MoveThriceAndIndex = MoveAndIndex<Moved<Moved<Iterator>>>;
template <class Iterator> using MoveAndPoint = decltype(void(*(some<Iterator>() + some<long>())));
template <class Iterator, class T>
using CopyFirst = decltype(requirements::pass<T>((some<Iterator>() + some<long>())[0]));
template <class Function, class T> using Apply = decltype(void(some<Function>()(some<T>(), some<T>())));
template <class T> using FromBraces = decltype(requirements::pass<T>({}));
template <class Iterator>
using PointAtANumber = ::cuda::std::enable_if_t<detail::is_number<::cuda::std::decay_t<decltype(*some<Iterator>())>>>;

// Items are passed and returned by value.
template <class... Items> inline constexpr bool can_move = (::cuda::std::is_move_constructible_v<Items> && ...);
template <class T> inline constexpr bool can_clear = allows<FromBraces, T>();

// Operands are copies that may be changed.
template <class Function, class T> inline constexpr bool can_apply = allows<Apply, Function, T>();

// A warp moves an iterator to its share and indexes that. Of keys it also reads the one on either side.
template <class... Iterators> inline constexpr bool can_share_out = (allows<MoveAndIndex, Iterators>() && ...);
template <class Keys, class Key>
inline constexpr bool can_share_keys = can_share_out<Keys> && allows<CopyFirst, Keys, Key>();

// These are for iterators with an element for each run or segment, and for the items that a selection keeps.
template <class... Iterators> inline constexpr bool can_index = (allows<Index, Iterators>() && ...);
template <class Out> inline constexpr bool can_write_selected = can_index<Out> || allows<MoveAndPoint, Out>();

template <class In, class Out>
inline constexpr bool can_reduce = can_share_out<In> && allows<MoveThriceAndIndex, In>() && allows<MoveAndPoint, Out>();

// Whether an output does the same with a number, whatever its type. A functor behind it may not.
template <class Out>
inline constexpr bool takes_any_number =
    detail::are_same<detail::kind_t<Out>, discarded<void>> || (!holds_opaque<Out> && allows<PointAtANumber, Out>());
#if PRIMTUNE_CCCL_HAS_ITERATORS
template <> inline constexpr bool takes_any_number<::cuda::discard_iterator> = true;
#endif

// The kernels that find runs count in unsigned numbers, where CUB's count in `Offset`.
template <class Offset, class... Outputs>
inline constexpr bool can_count_into = ::cuda::std::is_unsigned_v<Offset> || (takes_any_number<Outputs> && ...);

} // namespace primtune::native::requirements
// NOLINTEND(readability-redundant-typename)
