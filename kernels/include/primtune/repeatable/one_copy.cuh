// With PRIMTUNE_REPEATABLE, the look-back calls one compiled copy of a user's operator.
//
// Timing decides whether a group of tiles is folded in by the tile that ends it or by a later one. Those are two places
// in the code, and nvcc may fuse other multiplications and additions in each inlined copy, so that they round apart.
#pragma once

#include "../native/look_back.cuh"

namespace primtune::repeatable {

template <class Join, class Carry>
__device__ __noinline__ Carry join_out_of_line(Join join, Carry earlier, Carry later) {
  return join(earlier, later);
}

template <class Join> struct OneCopy {
  Join join;

  template <class Carry> PRIMTUNE_DEVICE Carry operator()(const Carry& earlier, const Carry& later) const {
    return repeatable::join_out_of_line(join, earlier, later);
  }
};

template <class Policy, class Carry, class Join>
struct OrderWithOneCopy : native::FixedOrder<Policy, Carry, OneCopy<Join>> {
  using Order = native::FixedOrder<Policy, Carry, OneCopy<Join>>;

  explicit PRIMTUNE_DEVICE OrderWithOneCopy(native::Word* storage) : Order(storage) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the look-back knows only this type
  PRIMTUNE_DEVICE Carry before(int tile, const Carry& total, bool publishes, Join& join) const {
    OneCopy<Join> once{join};
    return Order::before(tile, total, publishes, once);
  }
};

// It is in the kernels' names, so that the linker never takes those of a file without the macro for them.
template <class Targets> struct WithOneCopy {};

} // namespace primtune::repeatable

namespace primtune::native {

// A built-in operator is one operation, which leaves nothing to fuse.
template <class Policy, class Carry, template <class, class> class Join, class Value, class Op>
struct OrderFor<Policy, Carry, Join<Value, Op>, false> {
  using type = ::cuda::std::conditional_t<is_built_in<Op>, FixedOrder<Policy, Carry, Join<Value, Op>>,
                                          repeatable::OrderWithOneCopy<Policy, Carry, Join<Value, Op>>>;
};

} // namespace primtune::native
