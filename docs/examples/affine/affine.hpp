#pragma once

namespace geo {

// x -> scale * x + shift
struct Affine {
  float scale;
  float shift;
};

// The first map, and then the second. It is associative, and not commutative.
struct Compose {
  __host__ __device__ Affine operator()(const Affine& first, const Affine& second) const {
    return {second.scale * first.scale, (second.scale * first.shift) + second.shift};
  }
};

} // namespace geo
