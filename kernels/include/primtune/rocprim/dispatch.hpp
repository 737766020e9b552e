// Choosing a config by the GPU at hand. A HIP build does not tell its host code which targets it has.
#pragma once

#include "call.hpp"

#include <array>
#include <atomic>
#include <cstdlib>

namespace primtune::detail {

// gfx90a is 0x90a. 0 if HIP will not say, which rocPRIM then reports.
inline int current_arch() {
  // Asking for the properties takes longer than a small call does.
  static ::std::array<::std::atomic<int>, 256> known{};
  int device = 0;
  if (hipGetDevice(&device) != hipSuccess || static_cast<::std::size_t>(device) >= known.size()) {
    return 0;
  }
  ::std::atomic<int>& arch = known[static_cast<::std::size_t>(device)];
  if (arch.load(::std::memory_order_relaxed) == 0) {
    hipDeviceProp_t properties{};
    if (hipGetDeviceProperties(&properties, device) == hipSuccess) {
      arch.store(static_cast<int>(::std::strtol(&properties.gcnArchName[3], nullptr, 16)), ::std::memory_order_relaxed);
    }
  }
  return arch.load(::std::memory_order_relaxed);
}

// Its symbol tells `primtune verify` that a build took this row.
template <int Arch, int... Values> __attribute__((used)) inline char selected = 0;

template <int Arch, int... Values> void mark_selected(values<Values...> /*values*/) {
  static_cast<void>(selected<Arch, Values...>);
}

// Programs ask for the size with one call and spend it on another, which may have another row or none. So the size that
// is reported does for stock too, and a call that has too little for its row runs stock.
template <class Config, class Run>
hipError_t run_row(Config config, void* storage, ::std::size_t& bytes, const Run& run) {
  ::std::size_t for_row = 0;
  if (const hipError_t error = run(config, nullptr, for_row); error != hipSuccess) {
    return error;
  }
  if (storage != nullptr && bytes >= for_row) {
    return run(config, storage, bytes);
  }
  const hipError_t error = run(::rocprim::default_config{}, storage, bytes);
  if (storage == nullptr && bytes < for_row) {
    bytes = for_row;
  }
  return error;
}

// Calls `run` with a config, storage and its size.
template <class Knobs, class Run>
hipError_t dispatch(rows<Knobs> /*none*/, void* storage, ::std::size_t& bytes, const Run& run) {
  return run(::rocprim::default_config{}, storage, bytes);
}

template <class Knobs, int Arch, class Tuning, class... Rest, class Run>
hipError_t dispatch(rows<Knobs, at<Arch, Tuning>, Rest...> /*rows*/, void* storage, ::std::size_t& bytes,
                    const Run& run) {
  if constexpr (is_row<Tuning>) {
    mark_selected<Arch>(typename Knobs::template values_of<Tuning>{});
    if (current_arch() == Arch) {
      return detail::run_row(config_t<Knobs, Tuning>{}, storage, bytes, run);
    }
  }
  return detail::dispatch(rows<Knobs, Rest...>{}, storage, bytes, run);
}

} // namespace primtune::detail

// Defines primtune::detail::library_NAME(config, arguments...), which calls rocPRIM's own function. It must come
// before the overloads, since a qualified call sees only what was declared ahead of it.
#define PRIMTUNE_LIBRARY_CALL(NAME)                                                                                    \
  namespace primtune::detail {                                                                                         \
  template <class Config, class... Arguments>                                                                          \
  hipError_t library_##NAME(Config /*config*/, void* storage, ::std::size_t& bytes, Arguments... arguments) {          \
    return ::rocprim::NAME<Config>(storage, bytes, detail::raw(arguments)...);                                         \
  }                                                                                                                    \
  }
