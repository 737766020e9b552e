// Makes the single-pass kernels a kind of size class.
#pragma once

#include "../../detail/size_classes.cuh"
#include "../../repeatable/exact.cuh"
#include "../../tuning_native.cuh"
#include "../jobs.cuh"
#include "../launch.cuh"
#include "as_in_cub.cuh"

#include <cub/util_debug.cuh>

namespace primtune::native {

// Items are passed and returned by value.
template <class... Items> inline constexpr bool can_move = (::cuda::std::is_move_constructible_v<Items> && ...);

// What PRIMTUNE_REPEATABLE asks of a job.
template <class Op, class Accum, class Key = char> struct Folding {
  static constexpr bool is_exact = repeatable::is_exact<Op, Accum>;
  static constexpr bool has_a_class = can_hold<Accum> && can_hold<Key> && sizeof(Key) <= 16 && can_move<Accum, Key>;
};

template <class Base> struct ArrayUnderTransform : ArrayUnder<detail::raw_t<Base>> {
  template <class Transform> static PRIMTUNE_DEVICE auto of(const Transform& transform) {
    return ArrayUnder<detail::raw_t<Base>>::of(detail::raw(transform.base()));
  }
};

template <class Function, class Base, class Reference, class Value>
struct ArrayUnder<THRUST_NS_QUALIFIER::transform_iterator<Function, Base, Reference, Value>>
    : ArrayUnderTransform<Base> {};

#if PRIMTUNE_CCCL_HAS_ITERATORS
template <class Function, class Base>
struct ArrayUnder<::cuda::transform_iterator<Function, Base>> : ArrayUnderTransform<Base> {};
#endif

} // namespace primtune::native

namespace primtune::detail {

template <int Arch, class Tuning> struct kernel_of<Arch, Tuning, decltype(void(Tuning::entry_bytes))> {
  using type = native::Policy<Tuning::threads, Tuning::items, Tuning::steps, Tuning::entry_bytes,
                              Tuning::first_pause_ns, Tuning::pause_ns>;
};

// `Job::of` makes a native job of a call's arguments, and `Job::cubs_queueing` says how CUB's two kernels follow each
// other.
template <int... Values> struct launcher<native::Policy<Values...>> {
  template <int Arch, class Job, class Built = native::Targets<__CUDA_ARCH_LIST__>, class Offset, class... Arguments>
  static cudaError_t run(void* storage, size_t& bytes, Offset items, cudaStream_t stream, Arguments... arguments) {
    auto job = Job::of(static_cast<::cuda::std::make_unsigned_t<Offset>>(items), arguments...);
    // A graph can be updated only to one of the same shape, and the other may hold any class, or stock.
    const bool must_be_like_cub = storage != nullptr && detail::is_captured(stream);
    const auto queueing = must_be_like_cub ? Job::cubs_queueing : native::Queueing::fastest;
    const cudaError_t error =
        native::launch<Arch, native::Policy<Values...>, decltype(job), Built>(storage, bytes, job, stream, queueing);
    // After a success, CubDebug would report an older error for a call that has been queued.
    return error == cudaSuccess ? error : CubDebug(error);
  }
};

} // namespace primtune::detail
