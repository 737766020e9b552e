// Checks and times candidates on one call, in scratch memory and in the call's own stream.
#pragma once

#include "kernels/include/primtune/trial/offer.hpp"
#include "optimize/injected/protocol.hpp"
#include "platforms/cuda/injected/libraries.hpp"

#include <array>
#include <chrono>
#include <memory>

namespace primtune::injected {

// Why a trial cannot go on. `state` is as in a TrialNote.
struct TrialFailure {
  std::string state;
  std::string detail;
};

// Its functions throw a TrialFailure.
class TrialBench {
public:
  // It waits for the call's inputs, and takes all the memory that the candidates need.
  TrialBench(const TrialDriver& driver, const trial::Offer& offer, const TrialOrder& order);

  // Runs stock for the output that all others are compared with.
  void make_reference();
  void check(unsigned candidate);
  void time(unsigned candidate, TrialNote& into);

private:
  using Scratch = std::array<void*, trial::most_outputs>;

  [[nodiscard]] bool is_count(int output) const { return offer_.outputs[output].is_count; }
  [[nodiscard]] std::uint64_t capacity(int output) const { return is_count(output) ? 1 : offer_.elements; }
  [[nodiscard]] std::size_t storage_for(unsigned candidate) const;
  [[nodiscard]] std::size_t bytes_of(int output) const;
  void require(CUresult result, const char* state) const;
  void* allocate(std::size_t bytes);
  void fill(void* memory, std::size_t bytes) const;
  void wait(const char* if_late, const char* if_broken) const;
  void launch(unsigned candidate, const Scratch& outputs) const;
  void run_afresh(unsigned candidate, const Scratch& outputs) const;
  void compare(int output, std::uint64_t begin, std::uint64_t end) const;
  [[nodiscard]] std::vector<unsigned char> download(const void* memory, std::size_t offset, std::size_t bytes) const;
  [[nodiscard]] std::int64_t sample(unsigned candidate) const;

  const TrialDriver& driver_;
  const trial::Offer& offer_;
  CUstream stream_;
  std::chrono::seconds time_limit_;
  std::vector<std::shared_ptr<void>> owned_;
  Scratch expected_{};
  Scratch found_{};
  void* storage_ = nullptr;
  std::size_t storage_bytes_ = 1;
  void* flushed_ = nullptr;
  std::size_t flushed_bytes_ = 0;
  std::array<CUevent, 2> events_{};
};

} // namespace primtune::injected
