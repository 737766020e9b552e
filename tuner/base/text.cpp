#include "base/text.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

namespace primtune {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = std::min({replace, costs[j] + 1, costs[j - 1] + 1});
    }
  }
  return costs.back();
}

template <class Change> std::string each_letter(std::string_view text, Change change) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [&](unsigned char c) { return static_cast<char>(change(c)); });
  return result;
}

bool overlaps(const std::string& word, const std::string& candidate) {
  return word.size() > 2 && (candidate.starts_with(word) || word.starts_with(candidate));
}

} // namespace

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    result.append(i == 0 ? "" : separator).append(parts[i]);
  }
  return result;
}

std::string lower(std::string_view text) {
  return each_letter(text, [](unsigned char c) { return std::tolower(c); });
}

std::string upper(std::string_view text) {
  return each_letter(text, [](unsigned char c) { return std::toupper(c); });
}

std::string trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const std::size_t begin = text.find_first_not_of(blank);
  if (begin == std::string_view::npos) {
    return {};
  }
  return std::string(text.substr(begin, text.find_last_not_of(blank) + 1 - begin));
}

std::string first_lines(std::string_view text, std::size_t count) {
  Strings lines = split(trim(text), '\n');
  lines.resize(std::min(count, lines.size()));
  return join(lines, "\n");
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any_glob(const Strings& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_glob(pattern, text); });
}

std::string nearest(std::string_view word, const Strings& candidates) {
  const std::string wanted = lower(word.substr(0, 256));
  // Of equally near candidates, one that holds the word or is held by it is likelier meant.
  return *std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    return std::pair(!overlaps(wanted, candidate), edit_distance(wanted, candidate));
  });
}

std::string did_you_mean(std::string_view word, const Strings& candidates, std::string_view quote) {
  const std::string wanted = lower(word.substr(0, 256));
  const std::string best = nearest(word, candidates);
  const bool is_near =
      overlaps(wanted, best) || 2 * edit_distance(wanted, best) <= std::max(wanted.size(), best.size());
  return is_near ? "; did you mean " + std::string(quote) + best + std::string(quote) + "?" : ".";
}

std::string printable(std::string_view text) {
  // A backslash would splice the next line into a comment, and so would the trigraph that starts with '?'.
  return each_letter(text, [](unsigned char c) { return c < ' ' || c > '~' || c == '\\' || c == '?' ? '_' : c; });
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : "'" + join(split(text, '\''), R"('\'')") + "'";
}

std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string result;
  const Strings parts = split(text, '@');
  for (std::size_t i = 0; i < parts.size(); ++i) {
    result += i % 2 == 0 ? parts[i] : values.at(parts[i]);
  }
  return result;
}

} // namespace primtune
