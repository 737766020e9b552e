// The types and arguments of CUB's call, in its order, as a native job. It also makes the kernel a kind of size class.
#pragma once

#include "../segmented_reduce/launch.cuh"
#include "single_pass.cuh"

// Declared, not included: a consumer that only scans should not pay to parse them.
CUB_NAMESPACE_BEGIN
template <class, class, class> class ArgIndexInputIterator;
namespace detail::reduce {
template <class> struct empty_problem_init_t;
} // namespace detail::reduce
CUB_NAMESPACE_END

namespace primtune::native::reduction {

template <class In, class Index, class T>
inline constexpr bool has_places<cub::ArgIndexInputIterator<In, Index, T>, Index> = true;

template <class Item, class Index> struct ArrayAndPlace {
  Item* items;
  Index first;
};

// Its members are private. Should CUB change them, only a prefetch would miss.
template <class Item, class Index, class T> struct ItemsUnder<cub::ArgIndexInputIterator<Item*, Index, T>> {
  using Iterator = cub::ArgIndexInputIterator<Item*, Index, T>;
  static constexpr bool exists = sizeof(Iterator) == sizeof(ArrayAndPlace<Item, Index>);

  static PRIMTUNE_DEVICE const volatile Item* of(const Iterator& iterator) {
    ArrayAndPlace<Item, Index> members{};
    memcpy(&members, static_cast<const void*>(&iterator), sizeof(members));
    return members.items + members.first;
  }
};

template <class Init> Init start_of(Init init) { return init; }
template <class T> OnlyIfEmpty<T> start_of(cub::detail::reduce::empty_problem_init_t<T> given) { return {given.init}; }

} // namespace primtune::native::reduction

namespace primtune::native::as_in_cub {

template <class... Types> inline constexpr bool takes_a_long<cub::ArgIndexInputIterator<Types...>> = true;
template <> inline constexpr bool takes_a_long<reduction::Multiples> = true;

} // namespace primtune::native::as_in_cub

namespace primtune::native::segmented_reduce {

// The kernel starts its totals from empty braces.
template <class T> void take(T);
template <class T, class = void> inline constexpr bool can_clear = false;
template <class T> inline constexpr bool can_clear<T, decltype(segmented_reduce::take<T>({}))> = true;

template <class In, class Out, class Begins, class Ends, class Index, class Op, class Init, class Accum> struct job {
  // Stock gives one segment one block, which is where it loses most.
  static constexpr int fewest_items = 1;

  using in_its_class = job;
  // An initial value without members is CUB's way to say that there is none.
  using class_rows = detail::rows_if<detail::is_integer<Index> && sizeof(Index) <= 8 && !::cuda::std::is_empty_v<Init>,
                                     tunings<class_of<Accum>, any, any>>;

  static constexpr bool can_hold_items = can_move<Accum> && can_clear<Accum>;

  static auto of(detail::raw_t<In> in, detail::raw_t<Out> out, detail::raw_t<Begins> begins, detail::raw_t<Ends> ends,
                 Op op, Init init) {
    using Number = detail::if_t<reduction::are_multiples<Begins>, int, PRIMTUNE_SEGMENT_NUMBER>;
    return with(as_in_cub::iterator<Index>(in), as_in_cub::iterator<Number>(out), as_in_cub::iterator<Number>(begins),
                as_in_cub::iterator<Number>(ends), op, reduction::start_of(init));
  }

private:
  template <class From, class To, class Firsts, class Lasts, class Start>
  static auto with(const From& in, const To& out, const Firsts& begins, const Lasts& ends, const Op& op,
                   const Start& start) {
    return reduction::Reduction<Accum, Index, From, To, Firsts, Lasts, Op, Start>{begins, ends, in, out, op, start};
  }
};

} // namespace primtune::native::segmented_reduce

namespace primtune::detail {

template <int Arch, class Tuning> struct kernel_of<Arch, Tuning, decltype(void(Tuning::helpers))> {
  using type = native::reduction::Policy<Tuning::threads, Tuning::piece, Tuning::loads, Tuning::depth, Tuning::warps,
                                         Tuning::blocks, Tuning::helpers, Tuning::part>;
};

template <int... Values> struct launcher<native::reduction::Policy<Values...>> {
  template <int Arch, class Job, class Built = native::Targets<__CUDA_ARCH_LIST__>, class Count, class... Arguments>
  static cudaError_t run(void* storage, size_t& bytes, Count segments, cudaStream_t stream, Arguments... arguments) {
    if (storage == nullptr) {
      bytes = 1;
      return cudaSuccess;
    }
    // Stock takes what is refused. It divides such a call, and fails it if an iterator cannot be advanced.
    if (segments > INT_MAX) {
      return cudaErrorInvalidValue;
    }
    using Policy = native::reduction::Policy<Values...>;
    auto job = Job::of(arguments...);
    // With one size, CUB's own kernel is the better one unless segments are batched or shared out.
    if constexpr (decltype(job)::has_one_size && Policy::sharing.depth == 0) {
      if (static_cast<unsigned>(job.begins.size) < native::reduction::plan_for(segments, Policy::sharing, 0).huge) {
        return cudaErrorInvalidValue;
      }
    }
    const cudaError_t error = native::reduction::launch<Arch, Policy, decltype(job), Built>(job, segments, stream);
    // After a success, CubDebug would report an older error for a call that has been queued.
    return error == cudaSuccess ? error : CubDebug(error);
  }
};

} // namespace primtune::detail
