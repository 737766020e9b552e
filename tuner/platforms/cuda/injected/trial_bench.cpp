#include "platforms/cuda/injected/trial_bench.hpp"

#include "optimize/injected/outputs.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <thread>

namespace primtune::injected {
namespace {

// Elements behind each output, which must stay as they were filled.
constexpr std::uint64_t guard_elements = 1024;

} // namespace

TrialBench::TrialBench(const TrialDriver& driver, const trial::Offer& offer, const TrialOrder& order)
    : driver_(driver), offer_(offer), stream_(static_cast<CUstream>(offer.stream)), time_limit_(order.time_limit) {
  if (offer.is_captured) {
    throw TrialFailure{TrialNote::skipped, "it is made in a stream capture"};
  }
  wait(TrialNote::skipped, TrialNote::skipped);
  std::vector<unsigned> all = order.candidates;
  all.push_back(trial::stock);
  for (const unsigned candidate : all) {
    storage_bytes_ = std::max(storage_bytes_, storage_for(candidate));
  }
  CUdevice device = 0;
  int cache_bytes = 0;
  require(driver.current_device(&device), TrialNote::skipped);
  require(driver.attribute(&cache_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device), TrialNote::skipped);
  flushed_bytes_ = 2 * static_cast<std::size_t>(cache_bytes);
  flushed_ = allocate(flushed_bytes_);
  storage_ = allocate(storage_bytes_);
  for (int i = 0; i < offer.output_count; ++i) {
    expected_[static_cast<std::size_t>(i)] = allocate(bytes_of(i));
    found_[static_cast<std::size_t>(i)] = allocate(bytes_of(i));
  }
  for (CUevent& event : events_) {
    require(driver.create_event(&event, CU_EVENT_DEFAULT), TrialNote::skipped);
    owned_.emplace_back(event, driver.destroy_event);
  }
}

std::size_t TrialBench::storage_for(unsigned candidate) const {
  std::size_t bytes = 0;
  offer_.run(offer_.call, candidate, found_.data(), nullptr, &bytes, stream_);
  return bytes;
}

std::size_t TrialBench::bytes_of(int output) const {
  return (capacity(output) + guard_elements) * offer_.outputs[output].element_bytes;
}

void TrialBench::require(CUresult result, const char* state) const {
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    throw TrialFailure{TrialNote::skipped, "the GPU has too little free memory for two copies of its outputs"};
  }
  if (result != CUDA_SUCCESS) {
    const char* name = nullptr;
    driver_.error_name(result, &name);
    throw TrialFailure{state, std::string("the driver reported ") + (name == nullptr ? "an unknown error" : name)};
  }
}

void* TrialBench::allocate(std::size_t bytes) {
  CUdeviceptr memory = 0;
  require(driver_.allocate(&memory, bytes), TrialNote::skipped);
  const auto release = [free = driver_.release](void* own) { free(std::bit_cast<CUdeviceptr>(own)); };
  return owned_.emplace_back(std::bit_cast<void*>(memory), release).get();
}

void TrialBench::fill(void* memory, std::size_t bytes) const {
  constexpr unsigned char poison = 0xA5;
  require(driver_.fill(std::bit_cast<CUdeviceptr>(memory), poison, bytes, stream_), "crash");
}

void TrialBench::wait(const char* if_late, const char* if_broken) const {
  const auto deadline = std::chrono::steady_clock::now() + time_limit_;
  CUresult result = CUDA_SUCCESS;
  while ((result = driver_.query_stream(stream_)) == CUDA_ERROR_NOT_READY) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw TrialFailure{if_late, "its stream was still busy after " + std::to_string(time_limit_.count()) + " s"};
    }
    std::this_thread::yield();
  }
  require(result, if_broken);
}

void TrialBench::launch(unsigned candidate, const Scratch& outputs) const {
  std::size_t bytes = storage_bytes_;
  if (const int error = offer_.run(offer_.call, candidate, outputs.data(), storage_, &bytes, stream_); error != 0) {
    // A launch also fails after an earlier one has faulted.
    wait("timeout", "crash");
    // The router takes this error for a refusal, and runs stock.
    const bool is_refused = error == CUDA_ERROR_INVALID_VALUE;
    throw TrialFailure{"pruned", is_refused ? "it leaves such a call to stock"
                                            : "its launch failed with CUDA error " + std::to_string(error)};
  }
}

void TrialBench::run_afresh(unsigned candidate, const Scratch& outputs) const {
  fill(storage_, storage_bytes_);
  for (int i = 0; i < offer_.output_count; ++i) {
    fill(outputs[static_cast<std::size_t>(i)], bytes_of(i));
  }
  launch(candidate, outputs);
  wait("timeout", "crash");
}

void TrialBench::make_reference() { run_afresh(trial::stock, expected_); }

std::vector<unsigned char> TrialBench::download(const void* memory, std::size_t offset, std::size_t bytes) const {
  std::vector<unsigned char> copy(bytes);
  require(driver_.copy_to_host(copy.data(), std::bit_cast<CUdeviceptr>(memory) + offset, bytes, stream_), "crash");
  wait("timeout", "crash");
  return copy;
}

void TrialBench::compare(int output, std::uint64_t begin, std::uint64_t end) const {
  constexpr std::uint64_t piece = 1 << 20;
  const trial::Output& kind = offer_.outputs[output];
  for (std::uint64_t first = begin; first < end; first += piece) {
    const auto part_of = [&](const Scratch& outputs) {
      return download(outputs[static_cast<std::size_t>(output)], first * kind.element_bytes,
                      std::min(piece, end - first) * kind.element_bytes);
    };
    if (const std::optional<std::size_t> place = first_difference(kind, part_of(expected_), part_of(found_))) {
      throw TrialFailure{"wrong output", "element " + std::to_string(first + *place) + " of output " +
                                             std::to_string(output + 1) + " is not stock's"};
    }
  }
}

void TrialBench::check(unsigned candidate) {
  // As a row, it would leave the call to stock. Stock itself may need more on scratch arrays than in the program.
  if (const std::size_t needed = storage_for(candidate);
      offer_.borrows_storage && needed > std::max(offer_.storage_bytes, storage_for(trial::stock))) {
    throw TrialFailure{"pruned", "it needs " + std::to_string(needed) +
                                     " bytes of temporary storage, and the program gives " +
                                     std::to_string(offer_.storage_bytes)};
  }
  run_afresh(candidate, found_);
  std::uint64_t written = offer_.elements;
  if (const int last = offer_.output_count - 1; is_count(last)) {
    const std::size_t bytes = std::min(sizeof written, offer_.outputs[last].element_bytes);
    written = 0;
    std::memcpy(&written, download(expected_[static_cast<std::size_t>(last)], 0, bytes).data(), bytes);
  }
  for (int i = offer_.output_count - 1; i >= 0; --i) {
    compare(i, 0, is_count(i) ? 1 : std::min(written, offer_.elements));
    compare(i, capacity(i), capacity(i) + guard_elements);
  }
}

// The fill empties the cache, and keeps the GPU busy while the host queues the call.
std::int64_t TrialBench::sample(unsigned candidate) const {
  fill(flushed_, flushed_bytes_);
  require(driver_.record_event(events_[0], stream_), "crash");
  launch(candidate, found_);
  require(driver_.record_event(events_[1], stream_), "crash");
  wait("timeout", "crash");
  float milliseconds = 0;
  require(driver_.elapsed(&milliseconds, events_[0], events_[1]), "crash");
  return std::max<std::int64_t>(1, std::llround(1e6 * milliseconds));
}

void TrialBench::time(unsigned candidate, TrialNote& into) {
  constexpr int pairs_of_rounds = 5;
  // The GPU was idle during the check.
  static_cast<void>(sample(trial::stock));
  for (int i = 0; i < pairs_of_rounds; ++i) {
    into.baseline.push_back(sample(trial::stock));
    into.challenger.push_back(sample(candidate));
    into.challenger.push_back(sample(candidate));
    into.baseline.push_back(sample(trial::stock));
  }
}

} // namespace primtune::injected
