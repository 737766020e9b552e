// What primtune/native/segmented_reduce/hardware.cuh does, on the emulated GPU.
#pragma once

#include "native/emulated_hardware.hpp"

#include <map>
#include <utility>

namespace primtune::native::reduction {

inline unsigned long long add_to_word(unsigned long long* word, unsigned long long amount) {
  emulation::let_others_run();
  return std::exchange(*word, *word + amount);
}

inline unsigned long long set_word_if_zero(unsigned long long* word, unsigned long long value) {
  emulation::let_others_run();
  return std::exchange(*word, *word == 0 ? value : *word);
}

inline unsigned from_later_lane(unsigned word, int distance) {
  const unsigned source = (threadIdx.x % 32) + static_cast<unsigned>(distance);
  const auto words = emulation::exchange_in_warp(word);
  return source < 32 ? words.at(source) : word;
}

inline bool any_in_block(bool vote) {
  static std::map<unsigned, int> votes;
  int& of_block = votes[blockIdx.x];
  of_block += vote ? 1 : 0;
  __syncthreads();
  const bool any = of_block > 0;
  __syncthreads();
  of_block -= vote ? 1 : 0;
  return any;
}

} // namespace primtune::native::reduction
