#include "platforms/cuda/hidden_macros.hpp"

#include "base/text.hpp"

#include <cctype>
#include <ranges>
#include <set>
#include <unordered_set>

namespace primtune {
namespace {

// The headers themselves rely on the macros of the compiler, the runtime and CCCL.
bool may_be_hidden(const std::string& word) {
  static const Strings needed = split("CubDebug cub defined std thrust", ' ');
  return std::isalpha(static_cast<unsigned char>(word.front())) != 0 && upper(word) != word &&
         !word.starts_with("cuda") && std::ranges::count(needed, word) == 0;
}

// It runs over all the headers for each build that is confirmed, so it copies nothing.
void add_words(std::string_view source, std::unordered_set<std::string_view>& words) {
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::size_t start = at;
    while (at < source.size() && (std::isalnum(static_cast<unsigned char>(source[at])) != 0 || source[at] == '_')) {
      ++at;
    }
    if (at > start) {
      words.insert(source.substr(start, at - start));
    }
    if (source.substr(at, 2) == "//" || source.substr(at, 8) == "#include") {
      at = std::min(source.find('\n', at), source.size());
    } else if (source.substr(at, 2) == "/*") {
      at = std::min(source.find("*/", at), source.size());
    } else if (source.substr(at, 1) == "\"") {
      at = std::min(source.find('"', at + 1), source.size());
    }
  }
}

} // namespace

FileTree render_macro_guards(const FileTree& headers) {
  std::unordered_set<std::string_view> found;
  for (const auto& [name, source] : headers) {
    add_words(source, found);
  }
  std::set<std::string> words(found.begin(), found.end());
  std::erase_if(words, std::not_fn(may_be_hidden));
  std::string hide = "// Hides the consumer's macros from primtune's headers, until restore_macros.cuh.\n";
  std::string restore = "// Undoes hide_macros.cuh.\n";
  for (const std::string& word : words) {
    hide += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", word);
  }
  // GCC searches from the last that was pushed.
  for (const std::string& word : std::views::reverse(words)) {
    restore += fmt::format("#pragma pop_macro(\"{}\")\n", word);
  }
  return {{"primtune/detail/hide_macros.cuh", hide}, {"primtune/detail/restore_macros.cuh", restore}};
}

} // namespace primtune
