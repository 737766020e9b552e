#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace primtune::native::testing {

inline void require(cudaError_t error) {
  if (error != cudaSuccess) {
    std::printf("%s\n", cudaGetErrorString(error));
    std::exit(1);
  }
}

// Poisoned items, at an alignment that `place` chooses. They end where their allocation does, so compute-sanitizer
// sees an access past the end; half of them start where it does too.
template <class T> class DeviceBuffer {
public:
  DeviceBuffer(std::size_t size, unsigned place) : lead_(place % 2 == 0 ? 0 : place / 2 % 17), size_(size) {
    require(cudaMalloc(&first_, std::max<std::size_t>(1, bytes())));
    require(cudaMemset(first_, poison, bytes()));
  }

  DeviceBuffer(const std::vector<T>& contents, unsigned place) : DeviceBuffer(contents.size(), place) {
    require(cudaMemcpy(data(), contents.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { cudaFree(first_); }

  T* data() const { return first_ + lead_; }

  // Bit for bit, and with nothing written ahead of them.
  bool holds(const std::vector<T>& expected) const {
    std::vector<unsigned char> wanted(lead_ * sizeof(T), poison);
    const auto* items = reinterpret_cast<const unsigned char*>(expected.data());
    wanted.insert(wanted.end(), items, items + (expected.size() * sizeof(T)));
    std::vector<unsigned char> found(bytes());
    require(cudaMemcpy(found.data(), first_, bytes(), cudaMemcpyDeviceToHost));
    return found == wanted;
  }

private:
  static constexpr unsigned char poison = 0xa5;

  std::size_t bytes() const { return (lead_ + size_) * sizeof(T); }

  std::size_t lead_;
  std::size_t size_;
  T* first_ = nullptr;
};

} // namespace primtune::native::testing
