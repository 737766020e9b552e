// The calls that a class row is measured on. Each does some work for each item, and adds to the item the result times
// a zero that the compiler cannot see. So it costs what a user's functor would, and still gives a plain sum's output.
#pragma once

#include "operands.cuh"

namespace primtune {

// In a workload's arguments: a class of types, and one of these kinds of work.
template <class Class, class Work> struct stand_in;

namespace work {
struct numbers;    // none, on an array of integers
struct array;      // none, on an array of structs
struct difference; // of an item and the one before it
struct gather;     // of an item from anywhere in the input
struct loop;       // of 0 to 15 rounds
struct maths;      // a sine, a logarithm and an exponential, in a transform over the array
struct structs;    // made by the input iterator, and taken apart by the output iterator
} // namespace work

template <class T, int Parts> struct record {
  T parts[Parts]; // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array

  __host__ __device__ record operator+(record other) const {
    for (int i = 0; i < Parts; ++i) {
      other.parts[i] += parts[i];
    }
    return other;
  }
  __host__ __device__ bool operator==(const record& other) const {
    return parts[0] == other.parts[0] && parts[Parts - 1] == other.parts[Parts - 1];
  }
};

// `sum` would widen narrow integers out of their class.
struct narrow_sum {
  template <class T> __host__ __device__ T operator()(T earlier, T later) const {
    return static_cast<T>(earlier + later);
  }
};

template <class T, class Item, class Work> struct working {
  using reference = Item;
  const T* array;
  u32 items;
  T zero;

  __device__ Item at(long place) const {
    const T own = array[place];
    const auto value = static_cast<T>(own + (static_cast<T>(extra(place, own)) & zero));
    if constexpr (sizeof(Item) > sizeof(T)) {
      return {{value, static_cast<T>(value | zero)}};
    } else {
      return Item{value};
    }
  }

private:
  __device__ auto extra([[maybe_unused]] long place, [[maybe_unused]] T own) const {
    [[maybe_unused]] u32 scrambled = static_cast<u32>(place) * 0x9e3779b1U;
    scrambled = (scrambled ^ (scrambled >> 15U)) * 0x85ebca6bU;
    if constexpr (detail::is_same<Work, work::difference>) {
      return own - array[place > 0 ? place - 1 : 0];
    } else if constexpr (detail::is_same<Work, work::gather>) {
      return array[(u64{scrambled} * items) >> 32U];
    } else if constexpr (detail::is_same<Work, work::loop>) {
      auto state = static_cast<u32>(own);
#pragma unroll 1
      for (u32 round = scrambled >> 28U; round > 0; --round) {
        state = (state * state) + round;
      }
      return state;
    } else if constexpr (detail::is_same<Work, work::maths>) {
      const float x = static_cast<float>(static_cast<u32>(own) % 128) / 32;
      return static_cast<int>(100 * sinf(x) * logf(1 + expf(x)));
    } else {
      return own;
    }
  }
};

template <class T, class Item> struct taking_apart {
  struct reference {
    T* element;
    T zero;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator)
    __device__ void operator=(const Item& item) const {
      *element = static_cast<T>(item.parts[0] + (item.parts[(sizeof(Item) / sizeof(T)) - 1] & zero));
    }
  };
  T* array;
  T zero;

  __device__ reference at(long place) const { return {array + place, zero}; }
};

template <int Bytes, class Work> struct operand<stand_in<any_of_width<Bytes>, Work>> {
  template <class... Others> static constexpr bool is_among = (detail::is_same<Work, Others> || ...);

  using element =
      detail::if_t<Bytes == 1, u8,
                   detail::if_t<Bytes == 2, u16, detail::if_t<Bytes == 4, u32, detail::if_t<Bytes == 8, u64, u128>>>>;
  // An item that is wider than any number holds its element twice.
  static constexpr int parts = Bytes / sizeof(element);
  static constexpr bool is_record = parts > 1 || is_among<work::array, work::structs>;
  static constexpr bool is_array = parts == 1 && is_among<work::numbers, work::array>;
  using item = detail::if_t<is_record, record<element, parts>, element>;
  using op = detail::if_t<(Bytes < 4), narrow_sum, sum>;

  __host__ __device__ static auto input(const void* buffer, [[maybe_unused]] u64 items) {
    if constexpr (is_array) {
      return static_cast<const item*>(buffer);
    } else {
      return placed<item, working<element, item, Work>>{
          {static_cast<const element*>(buffer), static_cast<u32>(items), hidden_zero<element>(buffer)}};
    }
  }

  __host__ __device__ static auto output(void* buffer) {
    if constexpr (is_array || !is_record) {
      return static_cast<item*>(buffer);
    } else {
      return placed<item, taking_apart<element, item>>{{static_cast<element*>(buffer), hidden_zero<element>(buffer)}};
    }
  }
};

template <class StandIn> using stand_in_op = typename operand<StandIn>::op;

namespace native {

template <class Iterator, class> struct ArrayUnder;
template <class T, class Item> struct ArrayUnder<placed<Item, working<T, Item, work::maths>>, void> {
  static constexpr bool exists = true;
  __device__ static const T* of(const placed<Item, working<T, Item, work::maths>>& transform) {
    return transform.access.array + transform.first;
  }
};

} // namespace native
} // namespace primtune
