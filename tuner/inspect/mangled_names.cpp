#include "inspect/mangled_names.hpp"

#include <array>
#include <charconv>

namespace primtune {
namespace {

constexpr std::string_view nested_name = "_ZN";
constexpr std::size_t deepest_scope = 64;

std::size_t name_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_identifier_character) - text.begin());
}

} // namespace

bool is_identifier_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_' ||
         byte == '$' || byte >= 0x80;
}

void NameScanner::feed(std::string_view bytes) {
  std::string_view rest = pending_.append(bytes);
  while (!rest.empty()) {
    if (is_in_long_name_) {
      rest.remove_prefix(name_length(rest));
      is_in_long_name_ = rest.empty();
      continue;
    }
    // A name need not begin its string: with relocatable device code, nvcc puts a prefix on a static kernel's.
    const std::size_t begin = rest.find(nested_name);
    if (begin == std::string_view::npos) {
      rest.remove_prefix(rest.size() - std::min(rest.size(), nested_name.size() - 1));
      break;
    }
    rest.remove_prefix(begin);
    const std::size_t length = name_length(rest.substr(0, longest_mangled_name + 1));
    is_in_long_name_ = length > longest_mangled_name;
    if (length == rest.size() && !is_in_long_name_) {
      break;
    }
    found_(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  pending_.erase(0, pending_.size() - rest.size());
}

std::vector<std::string_view> mangled_scope(std::string_view name) {
  std::vector<std::string_view> scope;
  if (!name.starts_with(nested_name)) {
    return scope;
  }
  name.remove_prefix(nested_name.size());
  while (scope.size() < deepest_scope) {
    name.remove_prefix(name.starts_with('L') ? 1 : 0); // internal linkage
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), length);
    name = {end, name.end()};
    if (error != std::errc() || length == 0 || length > name.size()) {
      break;
    }
    scope.push_back(name.substr(0, length));
    name.remove_prefix(length);
  }
  return scope;
}

std::optional<BuildStamp> parse_stamp(std::string_view identifier) {
  if (!identifier.starts_with("CUB_") && !identifier.starts_with("THRUST_") && !identifier.starts_with("_V_")) {
    return std::nullopt;
  }
  const Strings words = split(identifier.substr(identifier.find('_', 1) + 1), '_');
  const std::int64_t version = parse_integer(words.front()).value_or(0);
  if (version < 100'000 || version > 9'999'999) {
    return std::nullopt;
  }
  BuildStamp stamp{LibraryVersion::from_number(static_cast<int>(version))};
  // nvcc lists 900 where nvc++ lists 90.
  const int scale = std::ranges::count(words, "NVHPC") == 0 ? 10 : 1;
  for (const std::string& word : words) {
    const std::int64_t number = parse_integer(word).value_or(0) / scale;
    if (number >= 10 && number < 1000) {
      add_target(stamp.architectures, Arch{static_cast<int>(number)});
    }
  }
  return stamp;
}

std::optional<BuildStamp> find_stamp(const std::vector<std::string_view>& scope) {
  for (std::size_t i = 1; i < scope.size(); ++i) {
    const bool follows_library = scope[i - 1] == "cub" || scope[i - 1] == "thrust";
    if (auto stamp = follows_library ? parse_stamp(scope[i]) : std::nullopt) {
      return stamp;
    }
  }
  return std::nullopt;
}

std::optional<KernelScope> kernel_scope(std::string_view name) {
  const std::vector<std::string_view> scope = mangled_scope(name);
  if (scope.size() == 3 && scope[0] == "primtune" && scope[1] == "native") {
    return KernelScope{.name = std::string(scope.back()), .is_native = true};
  }
  if (scope.size() < 2 || lower(scope.back()).find("kernel") == std::string::npos) {
    return std::nullopt;
  }
  // Every kernel is a template. With relocatable device code, nvcc also lists names that have no arguments.
  if (!std::string_view(scope.back().end(), name.end()).starts_with('I')) {
    return std::nullopt;
  }
  KernelScope kernel{.name = std::string(scope.back()), .stamp = find_stamp(scope)};
  if (kernel.name.starts_with("_kernel_agent") && std::ranges::count(scope, "thrust") != 0) {
    kernel.is_thrusts = true;
    kernel.can_spill = kernel.name.ends_with("_vshmem");
    return kernel;
  }
  for (std::size_t i = scope.size() - 1; i-- > 0;) {
    if (scope[i] != "cub") {
      continue;
    }
    const bool is_stamped = i + 2 < scope.size() && parse_stamp(scope[i + 1]);
    const std::size_t inner = i + (is_stamped ? 2 : 1);
    if (scope[inner] == "detail" && inner + 2 < scope.size()) {
      kernel.family = scope[inner + 1];
    }
    // Other libraries have a namespace called cub too, as PyTorch has at::cuda::cub.
    if (is_stamped || scope[inner] == "detail" || scope[inner].starts_with("Device")) {
      return kernel;
    }
  }
  return std::nullopt;
}

} // namespace primtune
