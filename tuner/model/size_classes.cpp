#include "model/size_classes.hpp"

#include "base/error.hpp"
#include "model/cell.hpp"

#include <algorithm>
#include <utility>

namespace primtune {
namespace {

// No axis has a negative value. After it, each class is its start, its kernel, a count, and that many values.
constexpr int classes_mark = -1;
constexpr std::string_view start_key = "from=";

const Strings& kernel_names() {
  static const Strings names{"stock", "cub", "native"};
  return names;
}

SizeClass parse_class(const std::string& text, bool is_first, const Space& native, const Space& cub) {
  Strings words = split(text, ' ');
  SizeClass parsed;
  if (!is_first) {
    const auto from =
        words.front().starts_with(start_key) ? parse_integer(words.front().substr(start_key.size())) : std::nullopt;
    if (!from || *from < 1 || std::cmp_greater(*from, most_items)) {
      throw bad_input("the size class '{}' does not begin with {}ITEMS, from 1 to {}", printable(text), start_key,
                      most_items);
    }
    parsed.from = static_cast<int>(*from);
    words.erase(words.begin());
  }
  const auto kernel = std::ranges::find(kernel_names(), words.empty() ? "" : words.front());
  parsed.kernel = static_cast<SizeClass::Kernel>(kernel - kernel_names().begin());
  if (kernel == kernel_names().end() || (parsed.kernel == SizeClass::Kernel::stock) != (words.size() == 1)) {
    throw bad_input("the size class '{}' is not stock, or cub or native with a policy", printable(text));
  }
  if (parsed.kernel != SizeClass::Kernel::stock) {
    const Space& space = parsed.kernel == SizeClass::Kernel::cub ? cub : native;
    parsed.policy = space.parse_values(join({words.begin() + 1, words.end()}, " "));
  }
  return parsed;
}

} // namespace

std::string name_of(SizeClass::Kernel kernel) { return kernel_names().at(static_cast<std::size_t>(kernel)); }

bool is_one_kernel(const Policy& policy) { return policy.empty() || policy.front() != classes_mark; }

Policy as_policy(const SizeClasses& classes) {
  if (classes.size() == 1 && classes.front().kernel == SizeClass::Kernel::native) {
    return classes.front().policy;
  }
  Policy flat{classes_mark};
  for (const auto& [from, kernel, policy] : classes) {
    flat.insert(flat.end(), {from, static_cast<int>(kernel), static_cast<int>(policy.size())});
    flat.insert(flat.end(), policy.begin(), policy.end());
  }
  return flat;
}

SizeClasses classes_of(const Policy& policy) {
  if (is_one_kernel(policy)) {
    return {{0, SizeClass::Kernel::native, policy}};
  }
  SizeClasses classes;
  for (auto at = policy.begin() + 1; at != policy.end(); at += 3 + at[2]) {
    classes.push_back({at[0], static_cast<SizeClass::Kernel>(at[1]), {at + 3, at + 3 + at[2]}});
  }
  return classes;
}

std::string format_classes(const SizeClasses& classes, const Space& native, const Space& cub) {
  Strings parts;
  for (const auto& [from, kernel, policy] : classes) {
    std::string& part = parts.emplace_back(from == 0 ? "" : fmt::format("{}{} ", start_key, from));
    part += name_of(kernel);
    if (kernel != SizeClass::Kernel::stock) {
      part += " " + (kernel == SizeClass::Kernel::cub ? cub : native).format(policy);
    }
  }
  return join(parts, "; ");
}

SizeClasses parse_classes(const std::string& text, const Space& native, const Space& cub) {
  SizeClasses classes;
  for (const std::string& part : split(text, ';')) {
    classes.push_back(parse_class(trim(part), classes.empty(), native, cub));
  }
  if (classes.size() > max_size_classes ||
      std::ranges::adjacent_find(classes, std::greater_equal(), &SizeClass::from) != classes.end()) {
    throw bad_input("'{}' is not up to {} size classes in ascending order", printable(text), max_size_classes);
  }
  return classes;
}

} // namespace primtune
