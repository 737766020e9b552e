#include "platforms/cuda/injected/sampler.hpp"

#include "record/injected/samples.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstring>
#include <utility>

namespace primtune::injected {
namespace {

// The copy that is due behind this thread's launch.
struct CountCopy {
  std::uint32_t id = 0;
  std::uint64_t from = 0;
  std::size_t bytes = 0;
  std::byte* to = nullptr;
  CUstream stream = nullptr;
};
thread_local CountCopy due_copy;

// A slot begins with this until its count has come. No count has all of its first 32 bits set.
constexpr std::uint32_t awaited = ~0U;

bool is_awaited(const std::shared_ptr<std::byte>& slot) {
  return std::memcmp(slot.get(), &awaited, sizeof awaited) == 0;
}

} // namespace

// A size is sampled at its 1st, 4th, 16th call and so on, since a program's first data may be unlike the rest.
std::shared_ptr<std::byte> Sampler::take_slot(const Call& call, std::uint64_t count, std::uint32_t id) {
  constexpr int most_samples = 128;
  const std::scoped_lock lock(process_.mutex);
  if (call.kernel->samples == most_samples) {
    return nullptr;
  }
  std::uint64_t& chances = call.kernel->chances_to_sample[size_range(count)];
  if (!std::has_single_bit(chances + 1) || std::countr_zero(chances + 1) % 2 != 0) {
    ++chances;
    return nullptr;
  }
  if (memory_ == nullptr) {
    void* const mapped =
        mmap(nullptr, slots * sample_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memory_ = mapped == MAP_FAILED ? nullptr : static_cast<std::byte*>(mapped);
  }
  std::erase_if(overdue_, std::not_fn(is_awaited));
  const auto free =
      static_cast<std::size_t>(std::ranges::find_if(taken_, &std::weak_ptr<std::byte>::expired) - taken_.begin());
  if (memory_ == nullptr || free == slots) {
    return nullptr;
  }
  ++chances;
  ++call.kernel->samples;
  process_.sampling_ids.insert(id);
  std::shared_ptr<std::byte> slot(memory_ + (free * sample_bytes), [](std::byte* /*start*/) {});
  taken_.at(free) = slot;
  return slot;
}

bool Sampler::queue(const std::vector<Copy>& copies, std::byte* to, CUstream stream) {
  const Driver& driver = process_.driver;
  // In the usual mode, pinning would spoil a capture that another thread has just begun.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  driver.exchange_capture_mode(&mode);
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
  bool is_queued = driver.is_capturing(stream, &status) == CUDA_SUCCESS && status == CU_STREAM_CAPTURE_STATUS_NONE;
  if (is_queued && !is_pinned_) {
    // A copy to memory that is not pinned would wait for the stream.
    const CUresult result = driver.pin(memory_, slots * sample_bytes, CU_MEMHOSTREGISTER_PORTABLE);
    is_pinned_ = is_queued = result == CUDA_SUCCESS || result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  }
  for (const Copy& copy : copies) {
    is_queued = is_queued && driver.copy_to_host(to, copy.from, copy.bytes, stream) == CUDA_SUCCESS;
    to += copy.bytes;
  }
  driver.exchange_capture_mode(&mode);
  return is_queued;
}

std::function<void()> Sampler::sample_count(const Launch& launch, Copy copy, const std::shared_ptr<std::byte>& slot,
                                            CUstream stream, std::uint32_t id) {
  if (copy.from == 0) {
    return {};
  }
  std::memcpy(slot.get(), &awaited, sizeof awaited);
  due_copy = {id, copy.from, copy.bytes, slot.get(), stream};
  return [=, this, call = launch.call] {
    if (is_awaited(slot)) {
      overdue_.push_back(slot);
    } else {
      call->tally().lengths.add(share_of_count({slot.get(), copy.bytes}, call->count.value_or(0)));
    }
  };
}

void Sampler::finish_launch(std::uint32_t id) {
  if (due_copy.to == nullptr) {
    return;
  }
  // After a launch that failed, the copy is that of an earlier id.
  const CountCopy copy = std::exchange(due_copy, {});
  if (copy.id == id && !queue({{copy.from, copy.bytes}}, copy.to, copy.stream)) {
    std::memset(copy.to, 0xFE, copy.bytes); // more than any call keeps
  }
}

std::function<void()> Sampler::sample(const Launch& launch, const Arguments& arguments, CUstream stream,
                                      std::uint32_t id) {
  const WatchPlan& plan = launch.kernel->plan;
  const std::size_t width = plan.element_bytes;
  const std::uint64_t count = launch.starts_the_call ? launch.call->count.value_or(0) : 0;
  const std::shared_ptr<std::byte> slot = width == 0 || count == 0 ? nullptr : take_slot(*launch.call, count, id);
  if (!slot) {
    return {};
  }
  if (plan.kept_count.bytes != 0) {
    return sample_count(launch, {arguments.read(*launch.kernel, plan.kept_count).value_or(0), width}, slot, stream, id);
  }
  const bool has_keys = plan.keys.bytes != 0;
  std::vector<std::uint64_t> arrays;
  for (const Field field : has_keys ? std::vector{plan.keys} : std::vector{plan.begins, plan.ends}) {
    arrays.push_back(arguments.read(*launch.kernel, field).value_or(0));
  }
  const std::vector<Window> windows = windows_of(count, sample_bytes / width / arrays.size());
  std::vector<Copy> copies;
  std::size_t bytes = 0;
  for (const std::uint64_t array : arrays) {
    for (const Window& window : windows) {
      copies.push_back({array + (window.first * width), window.count * width});
      bytes += copies.back().bytes;
    }
  }
  const bool is_queued = std::ranges::count(arrays, 0) == 0 && queue(copies, slot.get(), stream);
  const bool are_adjacent = arrays.back() == arrays.front() + width;
  // Even after a failure some copies may be under way, so the slot stays taken.
  return [=, this, call = launch.call] {
    if (!is_queued) {
      return;
    }
    const std::span<const std::byte> copy(slot.get(), bytes);
    Lengths& lengths = call->tally().lengths;
    if (has_keys) {
      lengths.add(call->kernel->plan.are_flags ? share_of_flags(copy, width) : lengths_of_runs(copy, width, windows));
    } else {
      lengths.add(lengths_of_segments(copy, width, count, are_adjacent));
    }
    if (keeps_keys_ && has_keys && count >= call->kernel->kept_keys_of) {
      call->kernel->kept_keys_of = count;
      process_.link.write_keys(call->kernel->number, {reinterpret_cast<const char*>(copy.data()), copy.size()});
    }
  };
}

} // namespace primtune::injected
