// Scans whose key has own rows, for logging_runtime.cpp. The rows are here, since only a build can tell the key.
#include "../launches.hpp"

#include <cub/device/device_scan.cuh>

#if PRIMTUNE_HAS_OWN_ROWS
template <int Name> struct Add {
  __device__ float operator()(float earlier, float later) const { return earlier + later; }
};

template <int Name>
using Call = primtune::own::scan_call<float*, float*, Add<Name>, cub::NullType, unsigned, float, primtune::inclusive>;

namespace primtune::own {

template <> struct names_of<Call<1>::key> : names<1, 2> {};
template <> u32 name_of<Call<1>>() { return 1; }
template <> u32 name_of<Call<2>>() { return 2; }

} // namespace primtune::own

struct StockFromTheStart {
  static constexpr int from = 0;
};

// The first has a native kernel for large inputs, and the second none.
template <> struct primtune::native::own::sm90_tuning<primtune::own::call<Call<1>::key, 1>> {
  struct Native {
    static constexpr int from = many, threads = 128, items = 4, steps = 1;
    static constexpr int entry_bytes = 32, first_pause_ns = 0, pause_ns = 50;
  };
  using classes = detail::rows<StockFromTheStart, Native>;
};
template <> struct primtune::native::own::sm90_tuning<primtune::own::call<Call<1>::key, 2>> {
  using classes = detail::rows<StockFromTheStart>;
};

int main() {
  CALL("its own", cub::DeviceScan::InclusiveScan, of<float>(), of<float>(), Add<1>{}, 100);
  CALL("its own has none", cub::DeviceScan::InclusiveScan, of<float>(), of<float>(), Add<2>{}, 100);
}
#endif
