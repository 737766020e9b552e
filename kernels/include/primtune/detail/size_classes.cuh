// Chooses a call's kernel by its item count, or by another of its values: CUB's with its own policy or a row's, or a
// native one.
#pragma once

#include "route.cuh"

#include <cub/util_device.cuh>

namespace primtune::detail {

// A Kernel is an implementation's policy, or else the rows that CUB is given: one, or none for stock.
template <int From, class Kernel> struct size_class {};
// `By` is the place, among the count and the arguments that route() is given, of the value that chooses the class.
template <int Arch, int By, class... Classes> struct class_table {};

template <class Tuning, class = void> inline constexpr int chooses_by = 0;
template <class Tuning> inline constexpr int chooses_by<Tuning, decltype(void(Tuning::by))> = Tuning::by;

template <int Place, class First, class... Rest> auto value_at(First first, Rest... rest) {
  if constexpr (Place == 0) {
    return first;
  } else {
    return detail::value_at<Place - 1>(rest...);
  }
}

// Each implementation specialises these two: for its tunings, and for the policies that it makes of them.
template <int Arch, class Tuning, class = void> struct kernel_of : at<Arch, Tuning> {};
// The name of its `run` must hold the build's architectures, or the linker would share it between files that differ.
template <class Kernel> struct launcher;

template <int Arch, int By, class Classes> struct table_of;
template <int Arch, int By, class... Tunings> struct table_of<Arch, By, rows<Tunings...>> {
  using type = rows<class_table<Arch, By, size_class<Tunings::from, typename kernel_of<Arch, Tunings>::type>...>>;
};

template <int Arch, class Tuning>
struct at<Arch, Tuning, ::cuda::std::void_t<typename Tuning::classes>>
    : table_of<Arch, chooses_by<Tuning>, typename Tuning::classes> {};

// `primtune verify` reads the classes back from this function's name: the architecture, for each class its start
// and its kernel's values, and any `By` but 0.
template <int... Numbers> __attribute__((used)) void classes_taken() {}

template <int... Numbers> struct numbers {
  template <int... More> numbers<Numbers..., More...> operator+(numbers<More...>) const;
  static void mark() { classes_taken<Numbers...>(); }
};
template <int From> numbers<From> numbers_of(size_class<From, rows<>>);
template <int From, template <int...> class Row, int Arch, int... Values>
numbers<From, Values...> numbers_of(size_class<From, rows<Row<Arch, Values...>>>);
template <int From, template <int...> class Policy, int... Values>
numbers<From, Values...> numbers_of(size_class<From, Policy<Values...>>);

// Raises `bytes` to what another kernel needs for `items`.
template <class Run, class Kernel, class Offset>
cudaError_t make_room(Run run, Kernel kernel, size_t& bytes, Offset items) {
  size_t needed = 0;
  const cudaError_t error = run(kernel, nullptr, needed, items);
  bytes = needed > bytes ? needed : bytes;
  return error;
}

template <int By, class Offset, class Value, class Run, int From, class Kernel>
cudaError_t run_class(Run run, void* storage, size_t& bytes, Offset items, Value /*value*/,
                      size_class<From, Kernel> /*last*/) {
  return run(Kernel{}, storage, bytes, items);
}

// The size for a count must do for every smaller one, so it covers the top of each class below.
template <int By, class Offset, class Value, class Run, int From, class Kernel, int Next, class NextKernel,
          class... Rest>
cudaError_t run_class(Run run, void* storage, size_t& bytes, Offset items, Value value,
                      size_class<From, Kernel> /*first*/, size_class<Next, NextKernel> next, Rest... rest) {
  if (value < Value{Next}) {
    return run(Kernel{}, storage, bytes, items);
  }
  const cudaError_t error = detail::run_class<By>(run, storage, bytes, items, value, next, rest...);
  return storage != nullptr || error != cudaSuccess
             ? error
             : detail::make_room(run, Kernel{}, bytes, By == 0 ? Offset{Next - 1} : items);
}

template <class Kernel> inline constexpr bool is_cubs = false;
template <class... Rows> inline constexpr bool is_cubs<rows<Rows...>> = true;

template <int... Architectures> struct only_target {
  template <int Arch> static constexpr bool is = ((Arch == Architectures) && ...);
};

// The rows of a call that has size classes on some architectures. `Job` tells a launcher what the call's arguments
// mean.
template <class Job, class Tables, class Otherwise> struct classed {};

template <class Job, class Tables, class Otherwise>
inline constexpr int fewest_items<classed<Job, Tables, Otherwise>, decltype(void(Job::fewest_items))> =
    Job::fewest_items;

// A call takes its size classes only if the native kernels compile on its types.
template <class Job, class Tables> inline constexpr bool takes_classes = Job::can_hold_items;
template <class Job> inline constexpr bool takes_classes<Job, rows<>> = false;

template <class Job, class Tables, class Otherwise>
using classed_t = if_t<takes_classes<Job, Tables>, classed<Job, Tables, Otherwise>, Otherwise>;

template <class Job, class Tables, class Otherwise> struct by_rows<classed<Job, Tables, Otherwise>> {
  _CCCL_EXEC_CHECK_DISABLE
  template <class Cub, class Offset, class... Arguments>
  CUB_RUNTIME_FUNCTION static cudaError_t run(Cub through_cub, void* storage, size_t& bytes, Offset items,
                                              cudaStream_t stream, Arguments... arguments) {
#ifdef CUB_RDC_ENABLED
    // A call from a kernel takes the plain rows. Both passes see both ways, so that they agree on the kernels.
    bool is_in_a_kernel = false;
    NV_IF_TARGET(NV_IS_DEVICE, (is_in_a_kernel = true;))
    if (is_in_a_kernel) {
      return by_rows<Otherwise>::run(through_cub, storage, bytes, items, stream);
    }
    // The host may ask for the size on a kernel's behalf.
    if (storage == nullptr) {
      const cudaError_t error = from_host(Tables{}, through_cub, storage, bytes, items, stream, arguments...);
      const auto otherwise = [&](Otherwise /*rows*/, void* memory, size_t& size, Offset count) {
        return by_rows<Otherwise>::run(through_cub, memory, size, count, stream);
      };
      return error != cudaSuccess ? error : detail::make_room(otherwise, Otherwise{}, bytes, items);
    }
#endif
    return from_host(Tables{}, through_cub, storage, bytes, items, stream, arguments...);
  }

private:
  template <class Cub, class Offset, class... Arguments>
  static cudaError_t from_host(rows<> /*none left*/, Cub through_cub, void* storage, size_t& bytes, Offset items,
                               cudaStream_t stream, Arguments... /*arguments*/) {
    return by_rows<Otherwise>::run(through_cub, storage, bytes, items, stream);
  }

  template <int Arch, int By, class... Classes, class... Others, class Cub, class Offset, class... Arguments>
  static cudaError_t from_host(rows<class_table<Arch, By, Classes...>, Others...> /*tables*/, Cub through_cub,
                               void* storage, size_t& bytes, Offset items, cudaStream_t stream,
                               Arguments... arguments) {
    if constexpr (!only_target<__CUDA_ARCH_LIST__>::is<Arch>) {
      int running = 0;
      if (const cudaError_t error = cub::PtxVersion(running); error != cudaSuccess) {
        return error;
      }
      if (running != Arch) {
        return from_host(rows<Others...>{}, through_cub, storage, bytes, items, stream, arguments...);
      }
    }
    decltype((numbers<Arch>{} + ... + detail::numbers_of(Classes{})) + if_t < By == 0, numbers<>,
             numbers < By >> {})::mark();
    const auto run = [&](auto kernel, void* memory, size_t& size, Offset count) {
      if constexpr (is_cubs<decltype(kernel)>) {
        return through_cub(kernel, memory, size, count);
      } else {
        return launcher<decltype(kernel)>::template run<Arch, Job>(memory, size, count, stream, arguments...);
      }
    };
    return detail::run_class<By>(run, storage, bytes, items, detail::value_at<By>(items, arguments...), Classes{}...);
  }
};

} // namespace primtune::detail
