#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace primtune {

using Strings = std::vector<std::string>;

Strings split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string trim(std::string_view text);
std::string first_lines(std::string_view text, std::size_t count);

// The whole of `text` as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

bool matches_glob(const std::string& pattern, const std::string& text);
bool matches_any_glob(const Strings& patterns, const std::string& text);

// The candidate that the fewest edits turn `word` into. `candidates` is not empty.
std::string nearest(std::string_view word, const Strings& candidates);
// Ends a sentence about an unknown word: "; did you mean NEAREST?", or a full stop if none is near.
std::string did_you_mean(std::string_view word, const Strings& candidates, std::string_view quote = "");

// Text from a file or a device, made safe for one line of a C++ comment, a table or a terminal.
std::string printable(std::string_view text);

// Whether a shell neither splits nor expands it, as an argument.
inline bool is_one_shell_word(std::string_view text) {
  return !text.empty() && text.find_first_of(" \t\n\"'`$\\&|;<>()*?[]{}#~!") == std::string_view::npos;
}
// Quoted, if a shell would not take it as it is for one word.
std::string shell_word(const std::string& text);

// Replaces each @NAME@.
std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values);

} // namespace primtune
