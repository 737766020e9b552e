#include "workloads/type_section.hpp"

#include "base/hash.hpp"
#include "base/process.hpp"
#include "model/types/type_name.hpp"
#include "model/types/types.hpp"

#include <deque>
#include <set>

namespace primtune {
namespace {

constexpr std::size_t most_types = 1000;

std::optional<fs::path> find_included(const fs::path& name, const fs::path& beside, const Strings& include_paths) {
  Strings directories = include_paths;
  directories.insert(directories.begin(), beside);
  for (const std::string& directory : directories) {
    std::error_code absent;
    if (fs::path path = fs::canonical(directory / name, absent); fs::is_regular_file(path, absent)) {
      return path;
    }
  }
  return std::nullopt;
}

std::string header_from(const Node& node, const fs::path& directory, const Strings& include_paths) {
  std::string written = node.text();
  // In brackets, or with no extension, it is a library's, which the compiler finds.
  if (written.find_first_of(".<") == std::string::npos) {
    written = "<" + written + ">";
  }
  const bool is_bracketed = written.starts_with('<') && written.ends_with('>');
  const auto found = is_bracketed ? std::nullopt : find_included(path_from(node, {}), directory, include_paths);
  if (!is_bracketed && !found) {
    throw node.error(fmt::format("there is no {} beside this file or in its include_paths", written));
  }
  const std::string path = found ? found->string() : written.substr(1, written.size() - 2);
  if (path.empty() || std::ranges::any_of(path, [](unsigned char letter) {
        return letter < ' ' || std::string_view("\"<>\\").find(static_cast<char>(letter)) != std::string_view::npos;
      })) {
    throw node.error(fmt::format("an #include cannot name '{}'", printable(path)));
  }
  return found ? '"' + path + '"' : written;
}

// Each is a type or "pad", perhaps with a count: "f32[3]".
std::vector<Member> members_from(const Node& node) {
  std::vector<Member> members;
  std::vector<Member> with_padding;
  for (const Node& entry : node.list(max_element_bytes)) {
    const std::string text = lower(entry.text());
    const std::size_t bracket = std::min(text.find('['), text.size());
    const std::string name = trim(text.substr(0, bracket));
    const auto count =
        bracket == text.size() ? 1 : parse_integer(text.substr(bracket + 1, text.size() - bracket - 2)).value_or(0);
    const auto type = built_in_argument(name, ParameterKind::element);
    if ((!type && name != "bool" && name != "pad") || count < 1 || count > 4096 ||
        (bracket < text.size() && !text.ends_with(']'))) {
      throw entry.error("a member is a built-in type, bool or pad, perhaps with a count, as in \"f32[3]\"");
    }
    for (int i = 0; i < count; ++i) {
      append_member(with_padding, type ? member_of(*type) : Member{0, 1, Scalar::boolean});
      if (name != "pad") {
        members.push_back(with_padding.back());
      }
    }
  }
  return members;
}

UserType type_from(const std::string& name, const Node& node, bool is_operator, const fs::path& directory,
                   const Custom& others) {
  if (!is_user_name(name)) {
    throw node.error(
        "a name is letters, digits and _, starts with a letter, and is not that of a built-in type or operator");
  }
  const Strings required{"type", "header"};
  const auto entries = node.members(is_operator ? required : Strings{"type", "header", "members"}, required);
  const std::string written = entries.at("type").text();
  UserType type{name, entries.at("type").within([&] { return parse_type_name(written); }), is_operator};
  type.header = header_from(entries.at("header"), directory, others.include_paths);
  type.members = entries.contains("members") ? members_from(entries.at("members")) : std::vector<Member>{};
  if (type.spelling.starts_with("std::plus<")) {
    throw node.error("std::plus is built in, as std_plus");
  }
  for (const UserType& other : others.types) {
    if (other.name == name || other.identifier() == type.identifier()) {
      throw node.error(fmt::format("it clashes with '{}' ({})", other.name, other.spelling));
    }
  }
  return type;
}

// What a line such as #include "a.h" names.
std::optional<std::string> included_by(const std::string& line) {
  const std::string directive = trim(line);
  const std::size_t opening = directive.find_first_of("\"<");
  if (!directive.starts_with('#') || !trim(directive.substr(1)).starts_with("include") ||
      opening == std::string::npos) {
    return std::nullopt;
  }
  return directive.substr(opening + 1, directive.find_first_of("\">", opening + 1) - opening - 1);
}

} // namespace

fs::path path_from(const Node& node, const fs::path& directory) {
  std::string text = node.text();
  if (text.empty()) {
    throw node.error("a path is wanted");
  }
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
    throw node.error("the path has a control character; JSON needs each backslash doubled");
  }
  std::ranges::replace(text, '\\', '/');
  if (const auto home = environment_variable("HOME"); home && text.starts_with("~/")) {
    text.replace(0, 1, *home);
  }
  return (directory / text).lexically_normal();
}

Custom read_types(const std::map<std::string, Node>& top, const fs::path& directory) {
  Custom all;
  for (const Node& entry : top.contains("include_paths") ? top.at("include_paths").list(100) : std::vector<Node>{}) {
    all.include_paths.push_back(path_from(entry, directory));
    if (std::error_code absent; !fs::is_directory(all.include_paths.back(), absent)) {
      throw entry.error(fmt::format("{} is not a directory", all.include_paths.back()));
    }
  }
  for (const std::string section : {"types", "operators"}) {
    for (const auto& [name, node] : top.contains(section) ? top.at(section).members() : std::map<std::string, Node>{}) {
      if (all.types.size() == most_types) {
        throw node.error(fmt::format("a file has at most {} types and operators", most_types));
      }
      all.types.push_back(type_from(name, node, section == "operators", directory, all));
    }
  }
  return all;
}

std::string digest_of_sources(const Custom& custom) {
  Hash hash;
  std::deque<fs::path> waiting;
  std::set<fs::path> seen;
  const auto visit = [&](const std::string& name, const fs::path& beside) {
    if (const auto found = find_included(name, beside, custom.include_paths); found && seen.insert(*found).second) {
      waiting.push_back(*found);
    }
  };
  for (const UserType& type : custom.types) {
    visit(type.header.substr(1, type.header.size() - 2), "/");
  }
  while (!waiting.empty()) {
    const fs::path path = std::move(waiting.front());
    waiting.pop_front();
    const std::string text = read_file(path);
    hash.add(text);
    for (const std::string& line : split(text, '\n')) {
      if (const auto name = included_by(line)) {
        visit(*name, path.parent_path());
      }
    }
  }
  return custom.types.empty() ? "" : hash.short_hex();
}

} // namespace primtune
