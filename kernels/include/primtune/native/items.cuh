// How the kernels hold items, and what they may assume of the caller's operators and iterators.
#pragma once

#include "hardware.cuh"
#include "warp.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
namespace primtune::native {

inline constexpr int chunk_bytes = 16;
inline constexpr int widest_item = 32;

// A type's size, rounded up to a power of two.
template <class T, int Bytes = 1, bool = (sizeof(T) <= Bytes)> inline constexpr int width_of = Bytes;
template <class T, int Bytes> inline constexpr int width_of<T, Bytes, false> = width_of<T, 2 * Bytes>;

// An item as it lies in shared memory, so that a policy for one type suits all of its width.
template <class T> struct alignas(width_of<T>) Slot {
  T item;
};

// The items that one instruction moves, or one that is wider than that.
template <class T> struct Chunk {
  static constexpr int size = width_of<T> < chunk_bytes ? chunk_bytes / width_of<T> : 1;
  Slot<T> slots[size];

  PRIMTUNE_DEVICE T& operator[](int i) { return slots[i].item; }
};

// Marks an operator or an equality of the language's own, on numbers. It is harmless on whatever bytes lie past the end
// of the input, which saves a test for each item. Any other sees only items of the input, and folds of neighbours.
template <class Function> struct BuiltIn : Function {};
template <class Function> inline constexpr bool is_built_in = false;
template <class Function> inline constexpr bool is_built_in<BuiltIn<Function>> = true;

// A function with state may take its operands for places in an array, as an argmax does. If each lane then went through
// a span of its own, every load of the warp would touch many cache lines, so the lanes take neighbouring items.
template <class Function> inline constexpr bool may_read_arrays = !__is_empty(Function);

// The operands are copies that may be changed, as CUB's are, so an operator need not take them as const.
template <class T, class Op> struct Fold {
  Op op;

  PRIMTUNE_DEVICE T operator()(T earlier, T later) { return op(earlier, later); }
};

template <class T, bool = __is_class(T)> inline constexpr bool is_whole_number = false;
template <class T> inline constexpr bool is_whole_number<T, false> = static_cast<T>(0.5) == T{};

// The base of a join of the kernels' own that is exact.
struct Exact {};

// Whether a join is known to give the same bits however its operands are grouped.
template <class Join> inline constexpr bool is_exact = __is_base_of(Exact, Join);
template <class T, class Op> inline constexpr bool is_exact<Fold<T, Op>> = __is_base_of(Exact, Op);
template <class T, class Op> inline constexpr bool is_exact<Fold<T, BuiltIn<Op>>> = is_whole_number<T>;

template <class Iterator> inline constexpr bool is_pointer = false;
template <class T> inline constexpr bool is_pointer<T*> = true;

// Whether its items can be moved as bytes to and from slots of T.
template <class Iterator, class T> inline constexpr bool is_array_of = false;
template <class T> inline constexpr bool is_array_of<T*, T> = sizeof(T) == width_of<T>;
template <class T> inline constexpr bool is_array_of<const T*, T> = is_array_of<T*, T>;

// The array from which an iterator makes its items, one from each element, if it is known to have one.
template <class Iterator, class = void> struct ArrayUnder {
  static constexpr bool exists = false;
};
template <class T> struct ArrayUnder<T*> {
  static constexpr bool exists = true;
  static PRIMTUNE_DEVICE const volatile T* of(T* pointer) { return pointer; }
};

// Whether it has no members, or is one of CUDA's own numbers.
template <class T, class = void> inline constexpr bool is_scalar = !__is_class(T) && !__is_union(T);
template <class T, auto Size> inline constexpr bool is_scalar<T[Size]> = false;

// Iterators are moved and indexed by a ptrdiff_t, which all of them take.
template <class Offset> PRIMTUNE_DEVICE long place(Offset offset) { return static_cast<long>(offset); }

} // namespace primtune::native
// NOLINTEND(modernize-avoid-c-arrays)
