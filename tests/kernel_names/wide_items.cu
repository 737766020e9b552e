// Items so wide that Thrust's own kernels may not find room for them in shared memory.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

struct Wide {
  int counts[128];
};

struct First {
  __device__ Wide operator()(const Wide& left, const Wide&) const { return left; }
};

void first_of_each_run(const int* keys, const Wide* values, int count, int* unique, Wide* firsts) {
  thrust::reduce_by_key(thrust::device, keys, keys + count, values, unique, firsts, cuda::std::equal_to<>{}, First{});
}
