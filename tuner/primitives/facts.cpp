#include "primitives/facts.hpp"

namespace primtune {
namespace {

// The integer template arguments that start at `at` in a mangled name.
std::vector<int> mangled_integers(const std::string& binary, std::size_t at) {
  std::vector<int> numbers;
  while (binary.compare(at, 2, "Li") == 0) {
    const std::size_t end = binary.find('E', at);
    const auto number = parse_integer(std::string_view(binary).substr(at + 2, end - at - 2));
    if (!number || end == std::string::npos) {
      break;
    }
    numbers.push_back(static_cast<int>(*number));
    at = end + 1;
  }
  return numbers;
}

} // namespace

std::vector<VariantFacts> facts_named_in(const std::string& binary, std::size_t axes) {
  constexpr std::string_view marker = "8primtune5factsIJ";
  std::vector<VariantFacts> facts;
  for (std::size_t at = binary.find(marker); at != std::string::npos; at = binary.find(marker, at + 1)) {
    const std::vector<int> numbers = mangled_integers(binary, at + marker.size());
    if (numbers.size() > axes) {
      facts.push_back({{numbers.begin() + 1, numbers.end()}, numbers.front()});
      facts.back().policy.resize(axes);
    }
  }
  return facts;
}

} // namespace primtune
