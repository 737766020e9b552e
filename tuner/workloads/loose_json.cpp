#include "workloads/loose_json.hpp"

#include "model/json.hpp"
#include "workloads/numbers.hpp"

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

// A size that is no JSON, such as 2^20, or one whose spelling matters: as a number, 250.000 would be 250.
bool needs_quotes(std::string_view token) {
  return std::isdigit(static_cast<unsigned char>(token.front())) != 0 &&
         (is_ambiguous_count(token) || (!parse_real(token) && parse_count(token)));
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
    if (letter != '#') {
      tight += needs_quotes(token) ? fmt::format("\"{}\"", token) : token;
    }
    at = end;
  }
  return tight;
}

// What text that was copied from a page, a chat or Python starts with, and JSON has only within strings.
std::optional<std::string_view> pasted_character(std::string_view text) {
  constexpr std::string_view wrong_quote = "a single or curly quote, where JSON takes only \"";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> strays{
      {{"'", wrong_quote},
       {"\u201C", wrong_quote},
       {"\u2018", wrong_quote},
       {"\u00A0", "a no-break space; replace it with a plain one"},
       {"```", "a Markdown fence; remove it"}}};
  for (const auto& [start, cause] : strays) {
    if (text.starts_with(start)) {
      return cause;
    }
  }
  return std::nullopt;
}

// What the library lets pass, or cannot explain. Its own callbacks could watch for these, but they make it quadratic.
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
    } else if (text.substr(at, 2) == ",0" && text.substr(at).find_first_not_of("0123456789", 1) == 4) {
      throw bad_input(R"(line {}: a number with commas in it needs quotes, as in "1,048,576")", line_at(at));
    } else if (const auto stray = pasted_character(text.substr(at))) {
      throw bad_input("line {} has {}", line_at(at), *stray);
    } else if (letter == ':' && !keys.empty() && !last_string.empty()) {
      const json key = json::parse(std::exchange(last_string, {}), nullptr, false);
      if (key.is_string() && !keys.back().insert(plain_key(key.get<std::string>())).second) {
        throw bad_input("line {}: the key '{}' comes twice in one object", line_at(at),
                        printable(key.get<std::string>().substr(0, 100)));
      }
    }
  }
}

} // namespace

json parse_loose_json(std::string_view text) {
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
  if (value_->is_string() && is_ambiguous_count(text())) {
    throw error(fmt::format("'{}' can be read in more than one way; write a number without separators, and several "
                            "numbers as a list, as in [1024, 250000]",
                            printable(text().substr(0, 100))));
  }
  const auto read = value_->is_string() ? parse_count(text()) : parse_count(value_->is_number() ? value_->dump() : "");
  if (!read || *read < least || *read > most) {
    throw error(fmt::format("a whole number from {} to {} is wanted{}", least, most,
                            most > 1'000'000 ? R"(, written like 1048576, "2^20" or "1M")" : ""));
  }
  return *read;
}

} // namespace primtune
