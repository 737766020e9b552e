// The rows for a key in an operation's data header, with PRIMTUNE_NATIVE behind any size classes that it has.
#pragma once

#include "redirect.cuh"

#ifdef PRIMTUNE_NATIVE
#include "../native/calls.cuh"
#include "../tuning_native.cuh"
#define PRIMTUNE_ROWS(OPERATION, ...)                                                                                  \
  detail::classed_t<native::OPERATION::job, OPERATION::lookup<native::OPERATION::tunings, __VA_ARGS__>,                \
                    OPERATION::rows<__VA_ARGS__>>
#else
#define PRIMTUNE_ROWS(OPERATION, ...) OPERATION::rows<__VA_ARGS__>
#endif
