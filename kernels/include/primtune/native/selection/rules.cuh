// What decides whether an item is kept. A rule is given the item before it and the item itself.
#pragma once

#include "../items.cuh"

namespace primtune::native::selection {

// The input's first item is kept without asking.
template <class Equal> struct FirstOfRun {
  using Function = Equal;
  static constexpr bool compares = true;

  Equal equal;

  template <class T> PRIMTUNE_DEVICE bool operator()(T& previous, T& item) { return !equal(previous, item); }
};

template <class Predicate> struct Where {
  using Function = Predicate;
  static constexpr bool compares = false;

  Predicate predicate;

  template <class T> PRIMTUNE_DEVICE bool operator()(T& /*previous*/, T& item) {
    return static_cast<bool>(predicate(item));
  }
};

// The predicate of flags that come without one. It is the only one that may be marked as built in.
struct IsSet {
  template <class Flag> PRIMTUNE_DEVICE bool operator()(Flag& flag) const { return static_cast<bool>(flag); }
};

} // namespace primtune::native::selection
