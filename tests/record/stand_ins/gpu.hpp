// What the made-up driver, CUPTI and program share. The driver's handles point at these structs.
#pragma once

#include <cupti.h>

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace primtune::made_up {

struct Kernel {
  std::string name;
  std::vector<std::size_t> parameter_bytes;
  bool is_function = false; // or else it is a CUkernel

  [[nodiscard]] std::size_t offset_of(std::size_t parameter) const {
    std::size_t offset = 0;
    for (std::size_t i = 0; i < parameter; ++i) {
      offset += (parameter_bytes[i] + 7) / 8 * 8;
    }
    return offset;
  }
};

struct Node;
using Graph = std::vector<Node*>;

struct Node {
  Kernel kernel;
  unsigned blocks = 1;
  std::uint64_t nanoseconds = 0;
  std::vector<std::byte> packed;
  std::vector<void*> each; // into those
  Graph* child = nullptr;  // in place of all that
};

union Record {
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemcpy5 copy;
};

struct Gpu {
  // CUPTI's part.
  CUpti_CallbackFunc subscriber = nullptr;
  std::set<CUpti_CallbackId> followed;
  std::set<CUpti_ActivityKind> timed;
  CUpti_BuffersCallbackRequestFunc borrow = nullptr;
  CUpti_BuffersCallbackCompleteFunc give_back = nullptr;

  // Work is done only when its records are handed over, so a copy that is read too early holds nothing.
  std::recursive_mutex mutex;
  std::vector<Record> records;
  std::vector<std::function<void()>> copies;

  std::atomic<int> captures = 0;
  std::atomic<int> copies_made = 0;
  std::atomic<int> rules_broken = 0;
  CUstream last_copys_stream = nullptr;

  // For programs that nvcc built, and their trials.
  std::map<CUstream, Graph*> graphs_in_capture;
  std::set<void*> scratch;
  std::uint64_t clock_ns = 0;
  CUresult state = CUDA_SUCCESS; // of every stream, for good
};

Gpu& gpu();

// Runs `work` between the subscriber's two callbacks, and gives it the call's correlation id.
void driver_call(CUpti_CallbackId id, const char* function, const void* parameters, const char* symbol,
                 const std::function<CUresult(std::uint32_t)>& work);

void add_kernel_record(const Node& node, std::uint32_t id, std::uint32_t graph);
void add_copy_record(std::uint32_t id, std::uint64_t nanoseconds);
void hand_over_records();

} // namespace primtune::made_up
