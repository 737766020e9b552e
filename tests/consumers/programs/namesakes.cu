// The rows are for ::Point, user::Pair<float> and user::Plus. This source has those, and other things of their names.
#include "launches.hpp"

#include <cub/device/device_scan.cuh>

struct Point {
  float x;
  float y;
};

namespace geo {
struct Point {
  float x;
  float y;
};
} // namespace geo

namespace user {

template <class T> struct Pair {
  T x;
  T y;
};

struct Plus {
  template <class T> __host__ __device__ T operator()(T left, T right) const {
    return {left.x + right.x, left.y + right.y};
  }
};

} // namespace user

int main() {
  const auto scan = [](const char* name, auto* items) {
    CALL(name, cub::DeviceScan::InclusiveScan, items, items, user::Plus{}, many);
  };
  scan("Point", of<Point>());
  scan("geo::Point", of<geo::Point>());
  scan("Pair<float>", of<user::Pair<float>>());
  scan("Pair<int>", of<user::Pair<int>>());
}
