#include "workloads/loose_json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <utility>

namespace primtune {
namespace {

using nlohmann::json;

constexpr std::size_t max_nesting = 32;

std::string plain_key(std::string_view key) {
  std::string plain = lower(trim(key));
  std::ranges::replace(plain, '-', '_');
  return plain;
}

// The end of the string or comment that starts at `at`, or `at` itself if none does.
std::size_t skip_text(std::string_view text, std::size_t at) {
  if (text[at] == '"') {
    for (++at; at < text.size() && text[at] != '"'; ++at) {
      at += text[at] == '\\' ? 1 : 0;
    }
    return std::min(text.size(), at + 1);
  }
  const bool is_block = text.substr(at, 2) == "/*";
  if (!is_block && text.substr(at, 2) != "//" && text[at] != '#') {
    return at;
  }
  const std::size_t end = is_block ? text.find("*/", at + 2) : text.find_first_of("\r\n", at);
  return end == std::string_view::npos ? text.size() : end + (is_block ? 2 : 0);
}

// Lines stay where they are. The library takes the byte-order mark and the other comments.
std::string tightened(std::string_view text) {
  std::string tight;
  std::size_t comma = std::string::npos; // the last thing so far, if that follows a value
  char previous = '[';
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    std::size_t end = std::max(skip_text(text, at), at + 1);
    const bool is_comment = letter == '#' || (letter == '/' && end > at + 1);
    if (std::isdigit(static_cast<unsigned char>(letter)) != 0) {
      end = std::min(text.size(), text.find_first_of(" \t\r\n,:]}[{/#\"", at));
    }
    const std::string_view token = text.substr(at, end - at);
    if ((letter == ']' || letter == '}') && comma != std::string::npos) {
      tight[comma] = ' ';
    }
    if (!is_comment && std::isspace(static_cast<unsigned char>(letter)) == 0) {
      comma = letter == ',' && previous != '[' && previous != '{' && previous != ',' ? tight.size() : std::string::npos;
      previous = letter;
    }
    const bool is_bare_size = std::isdigit(static_cast<unsigned char>(letter)) != 0 &&
                              token.find_first_not_of("0123456789.eE+-") != std::string_view::npos &&
                              parse_count(token);
    if (letter != '#') {
      tight += is_bare_size ? fmt::format("\"{}\"", token) : token;
    }
    at = end;
  }
  return tight;
}

// What the library lets pass. Its own callbacks could watch for these, but they make it quadratic.
void check_structure(std::string_view text) {
  const auto line_at = [&](std::size_t at) { return 1 + std::ranges::count(text.substr(0, at), '\n'); };
  // The library would take it for the end of the file.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw bad_input("line {} has a zero byte", line_at(zero));
  }
  std::vector<std::set<std::string>> keys;
  std::string_view last_string;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = std::max(skip_text(text, at), at + 1);
    const char letter = text[at];
    if (letter == '"') {
      last_string = text.substr(at, end - at);
    } else if (letter == '{' || letter == '[') {
      if (keys.size() == max_nesting) {
        throw bad_input("line {}: it is nested over {} deep", line_at(at), max_nesting);
      }
      keys.emplace_back();
    } else if ((letter == '}' || letter == ']') && !keys.empty()) {
      keys.pop_back();
    } else if (letter == ':' && !keys.empty() && !last_string.empty()) {
      const json key = json::parse(std::exchange(last_string, {}), nullptr, false);
      if (key.is_string() && !keys.back().insert(plain_key(key.get<std::string>())).second) {
        throw bad_input("line {}: the key '{}' comes twice in one object", line_at(at),
                        printable(key.get<std::string>().substr(0, 100)));
      }
    }
  }
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// Without the separators of thousands. A comma anywhere else may be a decimal one, and stays to be refused.
std::string without_separators(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '_' || letter == '\''; });
  const Strings groups = split(text, ',');
  const bool are_thousands = std::all_of(groups.begin() + 1, groups.end(), [](const std::string& group) {
    return group.size() == 3 && parse_integer(group);
  });
  return are_thousands ? join(groups, "") : text;
}

} // namespace

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::string digits = without_separators(lower(trim(text)));
  double scale = 1;
  for (const std::string_view power : {"2^", "2**", "1<<"}) {
    if (digits.starts_with(power)) {
      const auto exponent = parse_integer(digits.substr(power.size()));
      return exponent && *exponent >= 0 && *exponent < 63 ? std::optional(std::uint64_t{1} << *exponent) : std::nullopt;
    }
  }
  const std::size_t unit_at = digits.size() - (digits.ends_with('i') ? 2 : 1);
  if (const std::size_t unit =
          unit_at < digits.size() ? std::string_view("kmg").find(digits[unit_at]) : std::string::npos;
      unit != std::string::npos) {
    scale = std::exp2(10 * static_cast<double>(unit + 1));
    digits.resize(unit_at);
  }
  // In 100.000 the point may set off thousands.
  if (scale == 1 && digits.ends_with(".000")) {
    return std::nullopt;
  }
  const double value = parse_real(digits).value_or(-1) * scale;
  return value >= 0 && value < 0x1p53 && value == std::floor(value) ? std::optional(static_cast<std::uint64_t>(value))
                                                                    : std::nullopt;
}

json parse_loose_json(std::string_view text) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    throw bad_input("it is UTF-16 or not text; save it as UTF-8");
  }
  try {
    const std::string tight = tightened(text);
    check_structure(tight);
    return json::parse(tight, nullptr, true, true);
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    throw bad_input("{}", printable(cause.substr(cause.find("] ") + 2, 300)));
  }
}

Error Node::error(const std::string& cause) const {
  return bad_input("{}{}{}", path_, path_.empty() ? "" : ": ", cause);
}

std::map<std::string, Node> Node::members() const {
  if (!value_->is_object()) {
    throw error(fmt::format("an object is wanted, and not this {}", value_->type_name()));
  }
  std::map<std::string, Node> found;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    found.emplace(plain_key(member.key()),
                  Node(*member, path_ + (path_.empty() ? "" : ".") + printable(member.key().substr(0, 100))));
  }
  return found;
}

std::map<std::string, Node> Node::members(const Strings& known, const Strings& required) const {
  std::map<std::string, Node> found = members();
  for (const auto& [key, member] : found) {
    if (std::ranges::count(known, key) == 0) {
      throw member.error(
          fmt::format("unknown key{} The keys here are: {}", did_you_mean(key, known, "\""), join(known, ", ")));
    }
  }
  for (const std::string& key : required) {
    if (!found.contains(key)) {
      throw error(fmt::format("\"{}\" is missing", key));
    }
  }
  return found;
}

std::vector<Node> Node::list(std::size_t most) const {
  if (!value_->is_array()) {
    return {*this};
  }
  if (value_->size() > most) {
    throw error(fmt::format("it has {} entries, and at most {} are taken", value_->size(), most));
  }
  std::vector<Node> entries;
  for (const json& entry : *value_) {
    entries.emplace_back(entry, fmt::format("{}[{}]", path_, entries.size()));
  }
  return entries;
}

std::string Node::text() const {
  constexpr std::size_t longest = 4096;
  if (!value_->is_string() || value_->get_ref<const std::string&>().size() > longest) {
    throw error(fmt::format("text of at most {} characters is wanted, and not this {}", longest, value_->type_name()));
  }
  return trim(value_->get_ref<const std::string&>());
}

bool Node::flag() const {
  if (!value_->is_boolean()) {
    throw error("true or false is wanted");
  }
  return value_->get<bool>();
}

double Node::number(double least, double most) const {
  const auto read = value_->is_string() ? parse_real(text()) : parse_real(value_->is_number() ? value_->dump() : "");
  if (!read || *read < least || *read > most) {
    throw error(fmt::format("a number from {} to {} is wanted", least, most));
  }
  return *read;
}

std::uint64_t Node::count(std::uint64_t least, std::uint64_t most) const {
  const auto read = value_->is_string() ? parse_count(text()) : parse_count(value_->is_number() ? value_->dump() : "");
  if (!read || *read < least || *read > most) {
    throw error(fmt::format("a whole number from {} to {} is wanted{}", least, most,
                            most > 1'000'000 ? R"(, written like 1048576, "2^20" or "1M")" : ""));
  }
  return *read;
}

} // namespace primtune
