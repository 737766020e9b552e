// The rows for a key in a primitive's data header, with PRIMTUNE_NATIVE behind any size classes that it has.
#pragma once

#include "redirect.cuh"

#ifdef PRIMTUNE_NATIVE
#include "native_calls.cuh"
#define PRIMTUNE_ROWS(PRIMITIVE, ...)                                                                                  \
  detail::classed_t<native::PRIMITIVE::job, PRIMITIVE::lookup<native::PRIMITIVE::tunings, __VA_ARGS__>,                \
                    PRIMITIVE::rows<__VA_ARGS__>>
#else
#define PRIMTUNE_ROWS(PRIMITIVE, ...) PRIMITIVE::rows<__VA_ARGS__>
#endif
