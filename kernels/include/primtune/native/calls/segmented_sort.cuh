// Makes the native segmented sort a kind of size class, behind both of CUB's.
#pragma once

#include "../../detail/size_classes.cuh"
#include "../../tuning_native.cuh"
#include "../sort/job.cuh"
#include "../sort/launch.cuh"
#include "as_in_cub.cuh"

#include <cub/util_debug.cuh>
#include <cub/util_type.cuh>

namespace primtune::native::segmented_sort {

template <int Bytes> struct integer_of {
  using type = detail::unmeasured;
};
template <> struct integer_of<1> {
  using type = i8;
};
template <> struct integer_of<2> {
  using type = i16;
};
template <> struct integer_of<4> {
  using type = i32;
};
template <> struct integer_of<8> {
  using type = i64;
};
template <> struct integer_of<16> {
  using type = i128;
};

// CUB's radix sort asks only for a subscript, and PyTorch's offsets have little more.
template <class Offsets, class = void> struct offset_of {
  using type = ::cuda::std::decay_t<decltype(::cuda::std::declval<Offsets&>()[0])>;
};
template <class Offsets> struct offset_of<Offsets, ::cuda::std::void_t<typename Offsets::value_type>> {
  using type = ::cuda::std::remove_cv_t<typename Offsets::value_type>;
};

// The kernels only move values, so all of one width compile to the same code as an integer does. A sort of keys alone
// is that code less the moves. Offsets are read once, by any iterator, and the begins name the form.
template <class Key, class Value, class Order, class Offsets> struct lookup {
  using offset = typename offset_of<Offsets>::type;
  using word = typename integer_of<::cuda::std::is_trivially_copyable_v<Value> ? sizeof(Value) : 0>::type;

  template <class Measured>
  using rows_with = detail::rows_if<::cuda::std::is_integral_v<offset>,
                                    tunings<detail::canonical_t<Key>, Measured, Order, detail::offset_width_t<offset>>>;

  using value = detail::if_t<detail::has_rows<rows_with<detail::canonical_t<Value>>>, detail::canonical_t<Value>,
                             detail::if_t<detail::are_same<Value, cub::NullType>, i32, word>>;
  using rows = rows_with<value>;
};

// Api has the passes that CUB's call makes over so many bits, and the launches that it leaves in a graph.
template <class Api, bool IsDescending, class Begins, class Ends = Begins> struct job {
  using api = Api;

  static constexpr bool can_hold_items = true;

  template <class Key, class Value>
  static auto of(const cub::DoubleBuffer<Key>& /*keys*/, const cub::DoubleBuffer<Value>& /*values*/, Begins begins,
                 Ends ends) {
    using Moved = detail::if_t<detail::are_same<Value, cub::NullType>, NoValues, Value>;
    auto firsts = as_in_cub::iterator<unsigned>(detail::raw(begins));
    auto lasts = as_in_cub::iterator<unsigned>(detail::raw(ends));
    return SegmentedSort<Key, Moved, IsDescending, decltype(firsts), decltype(lasts)>{firsts, lasts};
  }
};

// With pointers, CUB's first half is the input and its second the output.
template <class T> sort::Arrays arrays_of(const cub::DoubleBuffer<T>& halves, int swaps, bool may_overwrite) {
  const int last = (halves.selector + swaps) % 2;
  return {halves.d_buffers[halves.selector], halves.d_buffers[last],
          may_overwrite ? halves.d_buffers[1 - last] : nullptr};
}

} // namespace primtune::native::segmented_sort

namespace primtune::detail {

template <int Arch, class Tuning> struct kernel_of<Arch, Tuning, decltype(void(Tuning::counted))> {
  using type = native::sort::Policy<Tuning::threads, Tuning::items, Tuning::blocks, Tuning::lane_items, Tuning::counted,
                                    Tuning::warp_items>;
};

template <int... Values> struct launcher<native::sort::Policy<Values...>> {
  template <int Arch, class Job, class Built = native::Targets<__CUDA_ARCH_LIST__>, class Count, class Arguments>
  static cudaError_t run(void* storage, size_t& bytes, Count items, cudaStream_t stream, Count segments,
                         const Arguments& given) {
    namespace sort = native::sort;
    auto job = Job::of(*given.keys, *given.values, given.begins, given.ends);
    const bool has_bits =
        given.begin_bit >= 0 && given.begin_bit < given.end_bit && given.end_bit <= 8 * decltype(job)::Pairs::key_bytes;
    // Stock takes what is refused: it has its own ways with such calls.
    if (items < 0 || static_cast<unsigned long long>(items) > sort::most_items || segments < 1 || segments > INT_MAX ||
        (storage != nullptr && !has_bits)) {
      return storage == nullptr ? cudaSuccess : cudaErrorInvalidValue;
    }
    if (items == 0) {
      bytes = storage == nullptr ? 1 : bytes;
      return cudaSuccess;
    }
    // A program may count on the half of a DoubleBuffer that stock ends in.
    const int passes = has_bits ? Job::api::passes(Arch, given.end_bit - given.begin_bit) : 1;
    const int swaps = given.may_overwrite ? passes : 1;
    const sort::Call call{native::segmented_sort::arrays_of(*given.keys, swaps, given.may_overwrite),
                          native::segmented_sort::arrays_of(*given.values, swaps, given.may_overwrite),
                          static_cast<int>(items),
                          static_cast<int>(segments),
                          given.begin_bit,
                          given.end_bit,
                          0,
                          {}};
    const bool is_in_a_graph = storage != nullptr && detail::is_captured(stream);
    const cudaError_t error = sort::launch<Arch, sort::Policy<Values...>, decltype(job), Built>(
        storage, bytes, job, call, !given.may_overwrite, stream,
        is_in_a_graph ? Job::api::launches(passes, segments) : sort::any_launches);
    if (storage != nullptr && error == cudaSuccess) {
      given.keys->selector = (given.keys->selector + swaps) % 2;
      given.values->selector = (given.values->selector + swaps) % 2;
    }
    // After a success, CubDebug would report an older error for a call that has been queued.
    return error == cudaSuccess ? error : CubDebug(error);
  }
};

} // namespace primtune::detail
