// Sends rocPRIM's scans with the default config to their rows.
#pragma once

#include "dispatch.hpp"
#include "tuning_scan.hpp"

PRIMTUNE_TAG_SYMBOLS(DeviceScan)
PRIMTUNE_LIBRARY_CALL(inclusive_scan)
PRIMTUNE_LIBRARY_CALL(exclusive_scan)

namespace primtune::scan {

// From rocPRIM 4 a scan accumulates in what its operator returns, unless the caller names a type.
template <class Op, class Accum, class T> constexpr bool accumulates_in() {
  if constexpr (PRIMTUNE_ROCPRIM >= 400) {
    return detail::is_same<Accum, T> && detail::keeps_the_type<Op, T>();
  } else {
    return detail::is_same<Accum, T>;
  }
}

template <class In, class Out, class Op, class Accum, class Form, class T = detail::shared_element_t<In, Out>>
using call_rows = tunings<detail::if_t<accumulates_in<Op, Accum, T>(), detail::canonical_t<T>, detail::unmeasured>,
                          detail::tag_t<Op, T>, Form>;

} // namespace primtune::scan

// The leading template parameters are rocPRIM's, because hipCUB names them.
#define PRIMTUNE_SCANS(IN, ...)                                                                                        \
  template <class Config = default_config, class NamedIn = void, class Out,                                            \
            class Op = plus<::primtune::detail::element_t<Out>>, class Accum = ::primtune::detail::element_t<Out>,     \
            __VA_ARGS__, class Rows = ::primtune::scan::call_rows<IN, Out, Op, Accum, ::primtune::inclusive>,          \
            ::primtune::detail::enable_for_rows<Config, Rows> = 0>                                                     \
  hipError_t inclusive_scan(void* storage, size_t& bytes, IN in, Out out, size_t items, Op op = Op(),                  \
                            hipStream_t stream = nullptr, bool debug = false) {                                        \
    return ::primtune::detail::dispatch(Rows{}, storage, bytes, [&](auto config, void* memory, size_t& size) {         \
      return ::primtune::detail::library_inclusive_scan(config, memory, size, in, out, items, op, stream, debug);      \
    });                                                                                                                \
  }                                                                                                                    \
  template <class Config = default_config, class NamedIn = void, class Out, class Init,                                \
            class Op = plus<::primtune::detail::element_t<Out>>, class Accum = Init, __VA_ARGS__,                      \
            class Rows = ::primtune::scan::call_rows<IN, Out, Op, Accum, ::primtune::exclusive>,                       \
            ::primtune::detail::enable_for_rows<Config, Rows, ::primtune::detail::is_same<Init, Accum>> = 0>           \
  hipError_t exclusive_scan(void* storage, size_t& bytes, IN in, Out out, Init init, size_t items, Op op = Op(),       \
                            hipStream_t stream = nullptr, bool debug = false) {                                        \
    return ::primtune::detail::dispatch(Rows{}, storage, bytes, [&](auto config, void* memory, size_t& size) {         \
      return ::primtune::detail::library_exclusive_scan(config, memory, size, in, out, init, items, op, stream,        \
                                                        debug);                                                        \
    });                                                                                                                \
  }

BEGIN_ROCPRIM_NAMESPACE
PRIMTUNE_FOR_CONTIGUOUS(PRIMTUNE_SCANS)
END_ROCPRIM_NAMESPACE

#undef PRIMTUNE_SCANS
