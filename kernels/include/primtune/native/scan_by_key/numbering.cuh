// Scan by key as a sum of equal integers, such as a group's row numbers. An output follows from its item's place in its
// run, so only the keys wait in shared memory, and each lane computes the outputs that it writes.
#pragma once

#include "span.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays,readability-redundant-typename): NVRTC has no std::array, and users have C++17
namespace primtune::native {

// An unsigned integer that holds so many bytes, and that arithmetic does not promote.
template <int Bytes> struct Wrapping {
  using type = unsigned;
};
template <> struct Wrapping<8> {
  using type = unsigned long long;
};
template <> struct Wrapping<16> {
  using type = __uint128_t;
};

struct WrappingSum {
  template <class T> PRIMTUNE_DEVICE T operator()(T earlier, T later) const { return earlier + later; }
};

// It has ScanByKey's parameters and members. `Op` is a sum, and all of `values` are the same.
template <class Key, class Value, class Keys, class Values, class Out, class Equal, class Op, class Init>
struct NumberRuns {
  static constexpr bool has_users_code = !(is_built_in<Equal> && is_pointer<Keys> && is_pointer<Out>);
  static constexpr bool may_gather = !is_pointer<Keys> || may_read_arrays<Equal>;

  Keys keys;
  Values values;
  Out out;
  Equal equal;
  Op op;
  Init initial;
  unsigned long long items;

  using Total = typename Wrapping<sizeof(Value)>::type;
  using Carry = OpenRun<Total>;

  template <class Policy> struct Shared {
    KeysAndNext<Key, Policy> keys[Policy::threads / warp_size];
    WarpTotals<Policy, Carry> totals;
  };

  template <class Policy> PRIMTUNE_DEVICE void run(Shared<Policy>& shared, Word* storage) {
    static_assert(Policy::steps == 1);
    const KeyedShare<Policy> share(items);
    shared.keys[share.warp].start_load(keys, share);
    share.template prefetch_ahead<width_of<Key> + width_of<Value>>(keys, items);
    wait_for_staging();

    const RunBits bits = shared.keys[share.warp].bits(share, equal);
    const auto step = static_cast<Total>(static_cast<Value>(values[0]));
    const Total last_run = step * static_cast<unsigned>(Policy::items - last_head(bits.heads));
    const Carry before = native::run_before_span(shared.totals, storage, share, bits, last_run, BuiltIn<WrappingSum>{});
    const Span span{bits.heads | (before.ends() ? 1U : 0U), before.ends() ? 0 : before.fold.value()};

    if constexpr (is_array_of<Out, Value>) {
      // A lane's neighbouring outputs must all be of one span.
      constexpr int even_factor = Policy::items & -Policy::items;
      constexpr int width = even_factor < Chunk<Value>::size ? even_factor : Chunk<Value>::size;
      if (width > 1 && share.size == KeyedShare<Policy>::capacity &&
          native::is_chunk_aligned(out + place(share.begin))) {
        write_in_vectors<width>(share, span, step);
        return;
      }
    }
    write_singly(share, span, step);
  }

private:
  struct Span {
    unsigned heads;
    Total before; // of the run that it continues
  };

  template <int Width> struct alignas(Width * sizeof(Value)) Neighbours {
    Value at[Width];
  };

  // The outputs from a place in the share on. The whole warp calls it, each lane with its own span.
  template <class Policy, int Width> PRIMTUNE_DEVICE Neighbours<Width> outputs_from(int first, Span own, Total step) {
    const unsigned heads = from_lane(own.heads, first / Policy::items);
    const Total before_span = native::from_lane(own.before, first / Policy::items);
    const int within = first % Policy::items;
    const unsigned heads_so_far = bits_through(heads, within);
    Total running =
        (heads_so_far == 0 ? before_span : 0) + (step * static_cast<unsigned>(within - last_head(heads_so_far)));
    Neighbours<Width> made;
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      const bool is_head = has_bit(heads, within + i);
      const Total earlier = is_head ? 0 : running;
      running = earlier + step;
      made.at[i] = native::output_of(is_head, static_cast<Value>(earlier), static_cast<Value>(running), initial, op);
    }
    return made;
  }

  template <int Width, class Policy>
  PRIMTUNE_DEVICE void write_in_vectors(const KeyedShare<Policy>& share, Span span, Total step) {
    auto* vectors = reinterpret_cast<Neighbours<Width>*>(out + place(share.begin));
#pragma unroll
    for (int round = 0; round < Policy::items / Width; ++round) {
      const int i = (round * warp_size) + lane();
      vectors[i] = outputs_from<Policy, Width>(i * Width, span, step);
    }
  }

  template <class Policy> PRIMTUNE_DEVICE void write_singly(const KeyedShare<Policy>& share, Span span, Total step) {
    auto to = out + place(share.begin);
#pragma unroll 4
    for (int first = 0; first < share.size; first += warp_size) {
      Value output = outputs_from<Policy, 1>(first + lane(), span, step).at[0];
      if (first + lane() < share.size) {
        to[place(first + lane())] = output;
      }
    }
  }
};

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays,readability-redundant-typename)
