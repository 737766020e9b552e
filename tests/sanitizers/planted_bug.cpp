// Makes the mistake that its argument names, for the sanitizers to find.
#include <limits>
#include <string_view>
#include <vector>

int main(int count, char** words) {
  const std::string_view mistake = words[count - 1];
  if (mistake == "heap") {
    const std::vector<int> numbers(2);
    return numbers[static_cast<std::size_t>(count)];
  }
  if (mistake == "overflow") {
    return std::numeric_limits<int>::max() - 1 + count;
  }
  for (int i = 0; mistake == "leak" && i < 100; ++i) {
    words[0] = new char[8]; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
  }
}
