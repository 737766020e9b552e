#pragma once

#include <functional>
#include <string>
#include <vector>

namespace primtune {

// One value for each axis of a Space, in its order.
using Policy = std::vector<int>;

struct Axis {
  // When a search varies the axis. Shapes come first; a run-time axis can be screened without compiling again.
  enum class Role { shape, detail, runtime };

  struct Label {
    int value;
    std::string name;
  };

  std::string name;
  Role role = Role::detail;
  std::vector<int> values; // those searched, ascending

  // What is valid: one of the labels, or else a multiple of `step` from `min` to `max`.
  std::vector<Label> labels;
  int min = 0;
  int max = 0;
  int step = 1;

  [[nodiscard]] bool is_numeric() const { return labels.empty(); }
  [[nodiscard]] std::string format(int value) const;
  [[nodiscard]] int parse(const std::string& text) const;
};

// Searches every `stride`th valid value.
Axis numeric_axis(std::string name, Axis::Role role, int min, int max, int step, int stride = 1);
Axis labelled_axis(std::string name, Axis::Role role, std::vector<Axis::Label> labels);
// Searches only the listed ones of its valid values.
Axis listed_axis(std::string name, Axis::Role role, int min, int max, int step, std::vector<int> searched);

struct Space {
  std::vector<Axis> axes;
  // Gives policies that compile to the same code the same values.
  std::function<void(Policy&)> normalise = [](Policy& /*policy*/) {};

  [[nodiscard]] std::size_t index_of(const std::string& axis) const;
  [[nodiscard]] bool has(const std::string& axis) const;

  // Before normalising and pruning. A double, because the product can pass 2^64.
  [[nodiscard]] double size() const;
  [[nodiscard]] double size_without(Axis::Role role) const;

  // "threads=128 items=24 ...": how policies are shown and stored.
  [[nodiscard]] std::string format(const Policy& policy) const;
  [[nodiscard]] Policy parse(const std::string& text) const;

  // `values` is a list such as "7..24", "0..2000:100" or "direct,vectorize".
  void narrow(const std::string& axis, const std::string& values);

  [[nodiscard]] bool agree_on(Axis::Role role, const Policy& first, const Policy& second) const;

  // Moves each value that is not searched to the nearest that is. A stock or stored policy may lie outside.
  // An empty policy gives the middle of each axis.
  [[nodiscard]] Policy clamp(Policy policy) const;

  // Visits each distinct policy that differs from `base` only on the axes chosen, until `visit` returns false.
  void enumerate(const Policy& base, const std::function<bool(const Axis&)>& chosen,
                 const std::function<bool(const Policy&)>& visit) const;
};

} // namespace primtune
