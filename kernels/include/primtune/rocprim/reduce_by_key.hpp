// Sends rocprim::reduce_by_key with the default config to its rows.
#pragma once

#include "dispatch.hpp"
#include "tuning_reduce_by_key.hpp"

PRIMTUNE_TAG_SYMBOLS(DeviceReduce)
PRIMTUNE_LIBRARY_CALL(reduce_by_key)

namespace primtune::reduce_by_key {

template <class Key, class Value, class Count, class Op, class Equality>
using call_rows =
    tunings<detail::if_t<detail::is_equality<Equality, Key> && detail::is_integer<detail::element_t<Count>> &&
                             detail::keeps_the_type<Op, Value>(),
                         detail::canonical_t<Key>, detail::unmeasured>,
            detail::canonical_t<Value>, detail::tag_t<Op, Value>>;

using item_count = detail::if_t<(PRIMTUNE_ROCPRIM < 300), unsigned, ::std::size_t>;

} // namespace primtune::reduce_by_key

#define PRIMTUNE_REDUCE_BY_KEY(IN, ...)                                                                                \
  template <class Config = default_config, class NamedIn = void, class Values, class Unique, class Totals,             \
            class Count, class Op = plus<::primtune::detail::element_t<Values>>,                                       \
            class Equality = equal_to<::primtune::detail::element_t<Unique>>, __VA_ARGS__,                             \
            class Rows = ::primtune::reduce_by_key::call_rows<::primtune::detail::shared_element_t<IN, Unique>,        \
                                                              ::primtune::detail::shared_element_t<Values, Totals>,    \
                                                              Count, Op, Equality>,                                    \
            ::primtune::detail::enable_for_rows<Config, Rows> = 0>                                                     \
  hipError_t reduce_by_key(void* storage, size_t& bytes, IN keys, Values values,                                       \
                           ::primtune::reduce_by_key::item_count items, Unique unique, Totals totals, Count count,     \
                           Op op = Op(), Equality equality = Equality(), hipStream_t stream = nullptr,                 \
                           bool debug = false) {                                                                       \
    return ::primtune::detail::dispatch(Rows{}, storage, bytes, [&](auto config, void* memory, size_t& size) {         \
      return ::primtune::detail::library_reduce_by_key(config, memory, size, keys, values, items, unique, totals,      \
                                                       count, op, equality, stream, debug);                            \
    });                                                                                                                \
  }

BEGIN_ROCPRIM_NAMESPACE
PRIMTUNE_FOR_CONTIGUOUS(PRIMTUNE_REDUCE_BY_KEY)
END_ROCPRIM_NAMESPACE

#undef PRIMTUNE_REDUCE_BY_KEY
