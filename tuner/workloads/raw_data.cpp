#include "base/files/file_format.hpp"
#include "workloads/workload_data.hpp"

#include <cstdlib>
#include <set>

namespace primtune {
namespace {

bool is_written_number(const std::string& word) {
  // Sorted bytes give one long word of digits.
  constexpr std::size_t longest = 48;
  char* end = nullptr;
  std::strtod(word.c_str(), &end);
  return word.size() <= longest && end == word.c_str() + word.size();
}

bool is_list_of_numbers(std::string text) {
  const bool has_lines = text.find('\n') != std::string::npos;
  std::erase(text, '\0'); // which leaves the digits of UTF-16 and UTF-32
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view("\t\r\n,;|[]\"").find(letter) != std::string_view::npos; }, ' ');
  Strings words = split(text, ' ');
  std::erase(words, "");
  Strings numbers;
  std::ranges::copy_if(words, std::back_inserter(numbers), is_written_number);
  // Half of the words will do, since a table may have a heading or a column of names. One number over and over on a
  // single line is likelier a run of a 16-bit key.
  return 2 * numbers.size() >= words.size() && std::set(numbers.begin(), numbers.end()).size() >= (has_lines ? 1 : 2);
}

// Bytes that could be text are often raw all the same: a long run of one key, or 8-bit keys that are letters. Wider
// elements that vary, though, soon have a byte that no text has.
bool is_surely_text(const std::string& charset, std::string_view start, std::uint64_t element_bytes) {
  constexpr std::size_t varied = 12;
  const bool has_varied_lines = (charset == "us-ascii" || charset == "utf-8") &&
                                start.find_first_of(" \n\r") != std::string_view::npos &&
                                std::set(start.begin(), start.end()).size() >= varied;
  return (element_bytes > 1 && has_varied_lines) || (charset != "binary" && is_list_of_numbers(std::string(start)));
}

} // namespace

void require_raw_data(const fs::path& file, std::string_view start, std::uint64_t element_bytes) {
  const auto [name, remedy, charset] = format_of(file);
  if (!name.empty() || is_surely_text(charset, start, element_bytes)) {
    throw bad_input(R"(it is {}, and neither .npy nor raw bytes; {}. If it is raw after all, name it as )"
                    R"({{"file": "{}", "raw": true}})",
                    name.empty() ? "text" : name, remedy.empty() ? "save the array with numpy.save" : remedy,
                    printable(file.filename().string()));
  }
}

} // namespace primtune
