#include "model/space.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <set>

namespace primtune {
namespace {

void add_range(const Axis& axis, const std::string& text, std::set<int>& values) {
  const std::size_t dots = text.find("..");
  const std::size_t colon = text.find(':', dots);
  const auto first = parse_integer(text.substr(0, dots));
  const auto last = parse_integer(text.substr(dots + 2, colon - dots - 2));
  const auto stride =
      colon == std::string::npos ? std::optional<std::int64_t>(0) : parse_integer(text.substr(colon + 1));
  if (!axis.is_numeric() || !first || !last || !stride || *first > *last ||
      (colon != std::string::npos && (*stride <= 0 || *stride > axis.max))) {
    throw bad_input("'{}' is not a range of {}; write FIRST..LAST or FIRST..LAST:STEP for a numeric axis",
                    printable(text), axis.name);
  }
  if (*first < axis.min || *last > axis.max) {
    throw bad_input("{}={} is out of range: {} goes from {} to {}", axis.name, text, axis.name, axis.min, axis.max);
  }
  if (*stride == 0) {
    std::ranges::copy_if(axis.values, std::inserter(values, values.end()),
                         [&](int value) { return value >= *first && value <= *last; });
    return;
  }
  for (std::int64_t value = *first; value <= *last; value += *stride) {
    values.insert(axis.parse(std::to_string(value)));
  }
}

// The value that normalising gives an axis whatever the labelled axes hold, if it leaves the axis no say.
std::optional<int> forced_value(const Space& space, std::size_t axis) {
  std::set<int> normal;
  for (const int value : {space.axes[axis].values.front(), space.axes[axis].values.back()}) {
    Policy base;
    for (const Axis& each : space.axes) {
      base.push_back(&each == &space.axes[axis] ? value : each.values.front());
    }
    space.enumerate(
        base, [](const Axis& varied) { return !varied.is_numeric(); },
        [&](const Policy& policy) {
          normal.insert(policy[axis]);
          return normal.size() == 1;
        });
  }
  return normal.size() == 1 ? std::optional(*normal.begin()) : std::nullopt;
}

} // namespace

std::string Axis::format(int value) const {
  const auto label = std::ranges::find(labels, value, &Label::value);
  return label == labels.end() ? std::to_string(value) : label->name;
}

int Axis::parse(const std::string& text) const {
  if (is_numeric()) {
    const auto number = parse_integer(text);
    if (!number || *number < min || *number > max || *number % step != 0) {
      throw bad_input("{}={} is not valid: {} is {} from {} to {}", name, printable(text), name,
                      step == 1 ? "a whole number" : fmt::format("a multiple of {}", step), min, max);
    }
    return static_cast<int>(*number);
  }
  Strings names;
  for (const Label& label : labels) {
    if (label.name == lower(text)) {
      return label.value;
    }
    names.push_back(label.name);
  }
  throw bad_input("unknown {} '{}'{} Valid here: {}", name, printable(text), did_you_mean(text, names),
                  join(names, ", "));
}

Axis numeric_axis(std::string name, Axis::Role role, int min, int max, int step, int stride) {
  Axis axis{std::move(name), role, {}, {}, min, max, step};
  for (int value = min; value <= max; value += step * stride) {
    axis.values.push_back(value);
  }
  return axis;
}

Axis labelled_axis(std::string name, Axis::Role role, std::vector<Axis::Label> labels) {
  Axis axis{std::move(name), role, {}, std::move(labels)};
  for (const Axis::Label& label : axis.labels) {
    axis.values.push_back(label.value);
  }
  return axis;
}

Axis listed_axis(std::string name, Axis::Role role, int min, int max, int step, std::vector<int> searched) {
  return {std::move(name), role, std::move(searched), {}, min, max, step};
}

std::size_t Space::index_of(const std::string& axis) const {
  return static_cast<std::size_t>(std::ranges::find(axes, axis, &Axis::name) - axes.begin());
}

bool Space::has(const std::string& axis) const { return index_of(axis) < axes.size(); }

double Space::size() const {
  double product = 1;
  for (const Axis& axis : axes) {
    product *= static_cast<double>(axis.values.size());
  }
  return product;
}

double Space::size_without(Axis::Role role) const {
  Space rest = *this;
  std::erase_if(rest.axes, [&](const Axis& axis) { return axis.role == role; });
  return rest.size();
}

std::string Space::format(const Policy& policy) const {
  Strings parts;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    parts.push_back(axes[i].name + "=" + axes[i].format(policy.at(i)));
  }
  return join(parts, " ");
}

Policy Space::parse(const std::string& text) const {
  const Strings parts = split(text, ' ');
  Policy policy;
  for (const Axis& axis : axes) {
    if (parts.size() != axes.size() || !parts[policy.size()].starts_with(axis.name + "=")) {
      throw bad_input("the policy '{}' does not give each axis in order, up to {}", printable(text), axis.name);
    }
    policy.push_back(axis.parse(parts[policy.size()].substr(axis.name.size() + 1)));
  }
  return policy;
}

void Space::narrow(const std::string& axis_name, const std::string& values) {
  Axis& axis = axes.at(index_of(axis_name));
  std::set<int> chosen;
  for (const std::string& part : split(values, ',')) {
    if (!chosen.empty() && part.size() >= 3 && part[0] == '0' &&
        std::isdigit(static_cast<unsigned char>(part[1])) != 0) {
      throw bad_input("in {}={}, a comma seems to set off thousands; here it only separates values", axis.name,
                      printable(values));
    }
    if (part.find("..") != std::string::npos) {
      add_range(axis, trim(part), chosen);
    } else {
      chosen.insert(axis.parse(trim(part)));
    }
  }
  if (chosen.empty()) {
    throw bad_input("{}={} holds none of the values that are searched; list them, or give a step", axis.name, values);
  }
  axis.values.assign(chosen.begin(), chosen.end());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (const auto value = forced_value(*this, i)) {
      axes[i].values = {*value};
    }
  }
}

bool Space::agree_on(Axis::Role role, const Policy& first, const Policy& second) const {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].role == role && first[i] != second[i]) {
      return false;
    }
  }
  return true;
}

Policy Space::clamp(Policy policy) const {
  if (policy.empty()) {
    std::ranges::transform(axes, std::back_inserter(policy),
                           [](const Axis& axis) { return axis.values[axis.values.size() / 2]; });
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    policy[i] = *std::ranges::min_element(axes[i].values, {}, [&](int value) { return std::abs(value - policy[i]); });
  }
  normalise(policy);
  return policy;
}

void Space::enumerate(const Policy& base, const std::function<bool(const Axis&)>& chosen,
                      const std::function<bool(const Policy&)>& visit) const {
  std::set<Policy> seen;
  Policy point = base;
  const std::function<bool(std::size_t)> vary = [&](std::size_t axis) {
    if (axis == axes.size()) {
      Policy normal = point;
      normalise(normal);
      return !seen.insert(normal).second || visit(normal);
    }
    if (!chosen(axes[axis])) {
      return vary(axis + 1);
    }
    return std::ranges::all_of(axes[axis].values, [&](int value) {
      point[axis] = value;
      return vary(axis + 1);
    });
  };
  vary(0);
}

} // namespace primtune
