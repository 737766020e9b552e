#include "compile/facts.hpp"

#include "base/text.hpp"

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

std::vector<std::vector<int>> numbers_named_in(const std::string& binary) {
  constexpr std::string_view marker = "5factsIJ";
  std::vector<std::vector<int>> lists;
  for (std::size_t at = binary.find(marker); at != std::string::npos; at = binary.find(marker, at + 1)) {
    lists.push_back(mangled_integers(binary, at + marker.size()));
  }
  return lists;
}

std::vector<VariantFacts> facts_named_in(const std::string& binary, std::size_t axes) {
  std::vector<VariantFacts> facts;
  for (const std::vector<int>& numbers : numbers_named_in(binary)) {
    if (numbers.size() > axes) {
      facts.push_back({{numbers.begin() + 1, numbers.end()}, numbers.front()});
      facts.back().policy.resize(axes);
    }
  }
  return facts;
}

} // namespace primtune
