// Sends rocprim::run_length_encode with the default config to its rows.
#pragma once

#include "dispatch.hpp"
#include "tuning_run_length_encode.hpp"

PRIMTUNE_TAG_SYMBOLS(DeviceRunLengthEncode)
PRIMTUNE_LIBRARY_CALL(run_length_encode)

#define PRIMTUNE_ENCODE(IN, ...)                                                                                       \
  template <class Config = default_config, class NamedIn = void, class Unique, class Lengths, class Count,             \
            __VA_ARGS__,                                                                                               \
            class Rows = ::primtune::encode::tunings<                                                                  \
                ::primtune::detail::canonical_t<::primtune::detail::shared_element_t<IN, Unique>>,                     \
                ::primtune::detail::canonical_t<::primtune::detail::element_t<Lengths>>>,                              \
            ::primtune::detail::enable_for_rows<                                                                       \
                Config, Rows, ::primtune::detail::is_integer<::primtune::detail::element_t<Count>>> = 0>               \
  hipError_t run_length_encode(void* storage, size_t& bytes, IN keys, unsigned items, Unique unique, Lengths lengths,  \
                               Count count, hipStream_t stream = nullptr, bool debug = false) {                        \
    return ::primtune::detail::dispatch(Rows{}, storage, bytes, [&](auto config, void* memory, size_t& size) {         \
      return ::primtune::detail::library_run_length_encode(config, memory, size, keys, items, unique, lengths, count,  \
                                                           stream, debug);                                             \
    });                                                                                                                \
  }

BEGIN_ROCPRIM_NAMESPACE
PRIMTUNE_FOR_CONTIGUOUS(PRIMTUNE_ENCODE)
END_ROCPRIM_NAMESPACE

#undef PRIMTUNE_ENCODE
