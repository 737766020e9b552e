// A report on a made-up list of sales, which is sorted by customer. Each of its three steps is one call of CUB, on
// iterators and lambdas of its own. Nothing in this file is for primtune.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

struct Sales {
  int count;
  int* customers;
  std::uint8_t* shops;
  std::uint16_t* cents;
};

struct Basket {
  int items;
  int cents;
};

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    std::fprintf(stderr, "sales: %s\n", cudaGetErrorString(error));
    std::exit(1);
  }
}

template <class T> T* allocate(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}

template <class T> T fetch(const T* place) {
  T value{};
  check(cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

// Asks CUB for the size of its storage, and then makes the call once for each day.
template <class Call> void each_day(Call call) {
  constexpr int days = 30;
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  char* const storage = allocate<char>(bytes);
  for (int day = 0; day < days; ++day) {
    check(call(storage, bytes));
  }
  check(cudaFree(storage));
}

__global__ void make_up(Sales sales) {
  const unsigned i = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (i < sales.count) {
    sales.customers[i] = static_cast<int>((i / 23) + (i / 37));
    sales.shops[i] = static_cast<std::uint8_t>(i / 211);
    sales.cents[i] = static_cast<std::uint16_t>((i * 2654435761U) >> 18U);
  }
}

// The running count of the sales over a price, which gives each its place in a list of them.
void number_large_sales(const Sales& sales, int price) {
  const auto is_large = [price] __host__ __device__(std::uint16_t cents) { return cents > price ? 1 : 0; };
  int* const places = allocate<int>(sales.count);
  each_day([&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, thrust::make_transform_iterator(sales.cents, is_large), places,
                                         sales.count);
  });
  std::printf("%d sales are over %d cents\n", fetch(places + sales.count - 1), price);
}

void fill_baskets(const Sales& sales) {
  const auto of_sale = [] __host__ __device__(std::uint16_t cents) { return Basket{1, cents}; };
  const auto add = [] __host__ __device__(Basket a, Basket b) { return Basket{a.items + b.items, a.cents + b.cents}; };
  auto* const baskets = allocate<Basket>(sales.count);
  int* const count = allocate<int>(1);
  each_day([&](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(storage, bytes, sales.customers, thrust::make_discard_iterator(),
                                          thrust::make_transform_iterator(sales.cents, of_sale), baskets, count, add,
                                          sales.count);
  });
  const Basket middle = fetch(baskets + (fetch(count) / 2));
  std::printf("%d customers, of whom the middle one bought %d items for %d cents\n", fetch(count), middle.items,
              middle.cents);
}

// Four shops make a region.
void find_stretches(const Sales& sales) {
  const auto region_of = [] __host__ __device__(std::uint8_t shop) { return static_cast<std::uint8_t>(shop / 4); };
  auto* const regions = allocate<std::uint8_t>(sales.count);
  int* const lengths = allocate<int>(sales.count);
  int* const count = allocate<int>(1);
  each_day([&](void* storage, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(storage, bytes, thrust::make_transform_iterator(sales.shops, region_of),
                                              regions, lengths, count, sales.count);
  });
  std::printf("%d stretches in one region, of which the last has %d sales\n", fetch(count),
              fetch(lengths + fetch(count) - 1));
}

int main(int argc, char** argv) {
  const long count = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 50'000'000;
  if (count < 1 || count > 1'000'000'000) {
    std::fprintf(stderr, "usage: sales [COUNT], with a count from 1 to 1000000000\n");
    return 2;
  }
  const Sales sales{static_cast<int>(count), allocate<int>(count), allocate<std::uint8_t>(count),
                    allocate<std::uint16_t>(count)};
  make_up<<<(sales.count + 255) / 256, 256>>>(sales);
  number_large_sales(sales, 10'000);
  fill_baskets(sales);
  find_stretches(sales);
}
