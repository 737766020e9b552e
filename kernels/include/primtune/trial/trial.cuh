// Only the trial builds of `primtune optimize` include this folder. Each call is offered to primtune's library, which
// may run candidates on it, and then runs as stock. The names that its key has in tuning_own.cuh are the candidates.
#pragma once

#include "../detail/redirect.cuh"
#include "../own/rows.cuh"
#include "offer.hpp"

#include <dlfcn.h>

#include <atomic>

#define PRIMTUNE_TEXT_OF(...) #__VA_ARGS__
#define PRIMTUNE_TEXT(...) PRIMTUNE_TEXT_OF(__VA_ARGS__)

namespace primtune::trial {

// The element of the array that takes an output's place. `Item` is what the kernel writes to it.
template <class Out, class Item, class T = detail::pointee_t<Out>>
using scratch_t = detail::if_t<detail::is_number<T>, T, Item>;

// Among an operation's outputs, the integer that counts the elements of the others.
template <class T> struct count_of {};

// Each operation specialises it, with:
// - `stem`, two widths, `rounds` and `takes_policies`, as an Offer has them;
// - `outputs`, the elements of its scratch arrays, and `job`, the native job that writes to those;
// - with_scratch(), which hands a function the call's arguments with those arrays as outputs;
// - through_cub(), which is CUB's dispatch on either kind of arguments.
template <class Call> struct operation;

template <class T> constexpr Numbers numbers_of() {
  if constexpr (detail::are_same<T, f16> || detail::are_same<T, bf16>) {
    return detail::are_same<T, f16> ? Numbers::f16 : Numbers::bf16;
  } else if constexpr (detail::are_same<T, f32> || detail::are_same<T, f64>) {
    return detail::are_same<T, f32> ? Numbers::f32 : Numbers::f64;
  } else {
    return __has_unique_object_representations(T) ? Numbers::exact : Numbers::mixed;
  }
}

// Where nothing is rounded, a floating-point number must keep its bits too.
template <class T> Output output_of(T* /*element*/, bool rounds) {
  Output output{sizeof(T), alignof(T), rounds ? trial::numbers_of<T>() : Numbers::exact, false, {}};
  ::std::memset(output.value_bits, 0xFF, widest_output);
#if __has_builtin(__builtin_clear_padding)
  if constexpr (sizeof(T) <= widest_output && __is_trivially_copyable(T)) {
    alignas(T) unsigned char bits[sizeof(T)]; // NOLINT(modernize-avoid-c-arrays)
    ::std::memset(bits, 0xFF, sizeof bits);
    __builtin_clear_padding(reinterpret_cast<T*>(bits));
    ::std::memcpy(output.value_bits, bits, sizeof bits);
  }
#endif
  return output;
}

template <class T> Output output_of(count_of<T>* /*element*/, bool /*rounds*/) {
  Output output = trial::output_of(static_cast<T*>(nullptr), false);
  output.is_count = true;
  return output;
}

template <class... Elements> void add_outputs(Offer& offer, detail::types<Elements...>* /*elements*/) {
  ((offer.outputs[offer.output_count++] = trial::output_of(static_cast<Elements*>(nullptr), offer.rounds)), ...);
}

using Entry = void (*)(const Offer*);

// It is null in a run that primtune did not start.
inline Entry entry() {
  static const Entry found = [] {
    const char* const path = ::std::getenv(library_variable);
    void* const library = path == nullptr ? nullptr : ::dlopen(path, RTLD_NOW);
    return library == nullptr ? nullptr : reinterpret_cast<Entry>(::dlsym(library, entry_name));
  }();
  return found;
}

template <class Call> inline ::std::atomic<bool> was_asked_for_a_size{false};

template <class Call, class Function>
Offer offer_of(u64 items, u64 elements, cudaStream_t stream, const Function& run) {
  using Operation = operation<Call>;
  Offer offer{};
  offer.stamp = PRIMTUNE_TRIAL;
  offer.compiler = "CUDA " PRIMTUNE_TEXT(__CUDACC_VER_MAJOR__) "." PRIMTUNE_TEXT(
      __CUDACC_VER_MINOR__) "." PRIMTUNE_TEXT(__CUDACC_VER_BUILD__);
  offer.library_version = CUB_VERSION;
  offer.architectures = PRIMTUNE_TEXT(__CUDA_ARCH_LIST__);
  offer.has_opt_in = !detail::are_same<typename Call::job, void>;
  offer.stem = Operation::stem;
  offer.widths[0] = Operation::first_width;
  offer.widths[1] = Operation::second_width;
  offer.key = Call::key;
  offer.name = own::name_of<Call>();
  offer.rounds = Operation::rounds;
  offer.takes_policies = Operation::takes_policies;
  offer.borrows_storage = !was_asked_for_a_size<Call>;
  offer.items = items;
  offer.elements = elements;
  offer.stream = stream;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  offer.stream = stream == nullptr ? cudaStreamPerThread : stream;
#endif
  offer.is_captured = detail::is_captured(stream);
  trial::add_outputs(offer, static_cast<typename Operation::outputs*>(nullptr));
  offer.call = &run;
  offer.run = [](const void* call, unsigned candidate, void* const* scratch, void* storage, size_t* bytes, void* on) {
    const cudaError_t error =
        (*static_cast<const Function*>(call))(candidate, scratch, storage, *bytes, static_cast<cudaStream_t>(on));
    static_cast<void>(cudaGetLastError());
    return static_cast<int>(error);
  };
  return offer;
}

// `Stock` is what the call's adapter tells through_cub(): CUB's default selector, or something that has its default
// hub.
template <class Call, class Otherwise, class Stock, u32... Candidates> struct tried {};

template <class Call, class Stock, u32... Candidates, class Offset, class... Arguments>
cudaError_t run_candidate(unsigned candidate, void* storage, size_t& bytes, Offset items, cudaStream_t stream,
                          Arguments... arguments) {
  const auto through_cub = [&](auto taken, void* memory, size_t& size, Offset count) {
    return operation<Call>::template through_cub<Stock, decltype(taken)>(memory, size, count, stream, arguments...);
  };
  cudaError_t error = candidate == stock ? through_cub(detail::rows<>{}, storage, bytes, items) : cudaErrorNotSupported;
  ((error = candidate == Candidates
                ? detail::by_rows<own::rows_named<Call::key, Candidates, typename operation<Call>::job>>::run(
                      through_cub, storage, bytes, items, stream, arguments...)
                : error),
   ...);
  return error;
}

template <class Call, class Otherwise, class Stock, u32... Candidates, class Cub, class Offset, class... Arguments>
cudaError_t run_named(tried<Call, Otherwise, Stock, Candidates...> /*rows*/, Cub through_cub, void* storage,
                      size_t& bytes, Offset items, cudaStream_t stream, Arguments... arguments) {
  const auto run = [&]([[maybe_unused]] unsigned candidate, void* const* scratch, void* memory, size_t& size,
                       cudaStream_t on) -> cudaError_t {
    if constexpr (sizeof...(Candidates) > 0) {
      if (scratch != nullptr) {
        const auto with = [&](auto... others) {
          return trial::run_candidate<Call, Stock, Candidates...>(candidate, memory, size, items, on, others...);
        };
        return operation<Call>::with_scratch(with, scratch, arguments...);
      }
    }
    if (scratch != nullptr) {
      return cudaErrorNotSupported;
    }
    // Thrust's kernels are named after the iterators as the program gave them, and only the adapter still has those.
    if constexpr (::cuda::std::is_invocable_v<Cub, detail::rows<>, void*, size_t&, Offset, const cudaStream_t*>) {
      return through_cub(detail::rows<>{}, memory, size, items, &on);
    } else {
      return operation<Call>::template through_cub<Stock, detail::rows<>>(memory, size, items, on, arguments...);
    }
  };
  const Offset counted = own::sizing<Call>::of(items, arguments...);
  if (storage == nullptr) {
    was_asked_for_a_size<Call> = true;
  }
  // A trial would clear an error that the program has yet to read.
  if (storage != nullptr && counted > 0 && entry() != nullptr && cudaPeekAtLastError() == cudaSuccess) {
    Offer offer = trial::offer_of<Call>(static_cast<u64>(counted), static_cast<u64>(items), stream, run);
    offer.has_other_rows = detail::has_rows<Otherwise>;
    offer.storage_bytes = bytes;
    entry()(&offer);
  }
  return through_cub(detail::rows<>{}, storage, bytes, items);
}

} // namespace primtune::trial

namespace primtune::detail {

template <class Call, class Otherwise, u32... Candidates, class... Rows, class Stock>
struct told<own::by_name<Call, Otherwise, own::named<Candidates, Rows>...>, Stock> {
  using type = trial::tried<Call, Otherwise, Stock, Candidates...>;
};

// A call from a kernel runs stock too.
template <class Call, class Otherwise, class Stock, u32... Candidates>
struct by_rows<trial::tried<Call, Otherwise, Stock, Candidates...>>
    : own::on_the_host<trial::tried<Call, Otherwise, Stock, Candidates...>, rows<>> {};

} // namespace primtune::detail

#undef PRIMTUNE_TEXT
#undef PRIMTUNE_TEXT_OF
