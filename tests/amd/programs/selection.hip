// Each call has types of its own, so that the kernels in the code object tell which calls took a row.
#include <cstring> // rocPRIM 4.2 uses it, and leaves it to others

#include <rocprim/rocprim.hpp>

#include <primtune/rocprim/tuning_scan.hpp>

// The adapters know hipCUB's and rocThrust's types by name. These have the names, and what the adapters use of them.
namespace hipcub {
struct Max {
  template <class T> constexpr T operator()(const T& left, const T& right) const { return left < right ? right : left; }
};
} // namespace hipcub

namespace thrust {
template <class T> struct device_ptr {
  T* pointer;
  [[nodiscard]] T* get() const { return pointer; }
};
} // namespace thrust

struct Unknown {
  constexpr short operator()(short left, short right) const { return left < right ? right : left; }
};

#ifdef WITH_ROWS
using Explicit = primtune::scan::gfx90a_config<primtune::i32, primtune::sum, primtune::inclusive>;
static_assert(Explicit::block_size == 128 && Explicit::items_per_thread == 5);
static_assert(std::is_same_v<primtune::scan::gfx90a_config<primtune::f64, primtune::sum, primtune::inclusive>,
                             rocprim::default_config>);
#endif

bool calls(void* storage, size_t bytes, void* data) {
  const auto as = [&](auto value) { return static_cast<decltype(value)*>(data); };
  return
#ifdef WITH_ROWS
      // An unsigned twin with the default operator; hipCUB's operator and its way to call; rocThrust's pointers.
      rocprim::inclusive_scan(storage, bytes, as(0U), as(0U), 9) == hipSuccess &&
      rocprim::exclusive_scan<rocprim::default_config, short*, short*, short, hipcub::Max>(
          storage, bytes, as(short{}), as(short{}), short{}, 9, {}) == hipSuccess &&
      rocprim::reduce_by_key(storage, bytes, thrust::device_ptr<int>{as(0)}, as(0.0F), 9, as(0), as(0.0F), as(0UL)) ==
          hipSuccess;
#else
      // The other form; another operator; mixed types; another iterator.
      rocprim::exclusive_scan(storage, bytes, as(0), as(0), 0, 9) == hipSuccess &&
      rocprim::exclusive_scan(storage, bytes, as(short{}), as(short{}), short{}, 9, Unknown{}) == hipSuccess &&
      rocprim::inclusive_scan(storage, bytes, as(0), as(0L), 9) == hipSuccess &&
      rocprim::inclusive_scan(storage, bytes, rocprim::counting_iterator<int>(0), as(0), 9) == hipSuccess;
#endif
}
