#include "model/types/type_name.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace primtune {
namespace {

bool is_fundamental_word(const std::string& word) {
  static const Strings words = split("bool char short int long signed unsigned float double void __int128", ' ');
  return std::ranges::count(words, word) != 0;
}

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

class TypeNameParser {
public:
  explicit TypeNameParser(std::string_view text) : whole_(text), rest_(text) {}

  std::string parse() {
    constexpr std::size_t longest = 200;
    if (whole_.size() > longest) {
      throw bad_input("a type's name has over {} characters; give it an alias in its header", longest);
    }
    const std::string name = qualified_name();
    require(trim(rest_).empty());
    return name;
  }

private:
  void require(bool is_valid) const {
    if (!is_valid) {
      throw bad_input("'{}' is not a name like geo::Affine or Vec<float, 3>; give the type an alias in its header",
                      printable(whole_));
    }
  }

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(' ')));
    const bool is_there = rest_.starts_with(token);
    rest_.remove_prefix(is_there ? token.size() : 0);
    return is_there;
  }

  std::string next_word() {
    take("");
    return {rest_.begin(), std::ranges::find_if_not(rest_, is_word_letter)};
  }

  std::string qualified_name() { // NOLINT(misc-no-recursion): the length limits the depth
    std::string name;
    take("::");
    do {
      const std::string word = next_word();
      require(!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) == 0 && !is_fundamental_word(word));
      take(word);
      name += (name.empty() ? "" : "::") + word;
      if (take("<")) {
        name += "<" + arguments() + ">";
      }
    } while (take("::"));
    return name;
  }

  std::string arguments() { // NOLINT(misc-no-recursion)
    Strings list;
    while (!take(">")) {
      require(list.empty() || take(","));
      Strings words;
      while (is_fundamental_word(next_word())) {
        take(words.emplace_back(next_word()));
      }
      const std::string sign = words.empty() && take("-") ? "-" : "";
      const std::string word = next_word();
      if (words.empty() && !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
        require(word.find_first_not_of("0123456789uUlL") == std::string::npos);
        take(word);
        list.push_back(sign + word);
      } else {
        require(sign.empty());
        list.push_back(words.empty() ? qualified_name() : join(words, " "));
      }
    }
    return join(list, ", ");
  }

  std::string_view whole_;
  std::string_view rest_;
};

} // namespace

std::string parse_type_name(std::string_view text) { return TypeNameParser(text).parse(); }

std::optional<std::string> forward_declaration(const std::string& name) {
  const std::size_t opening = std::min(name.find('<'), name.size());
  const std::size_t last_scope = name.rfind("::", opening);
  const std::string scope = last_scope == std::string::npos ? "" : name.substr(0, last_scope);
  const std::size_t start = scope.empty() ? 0 : last_scope + 2;
  // These have inline namespaces, or are not ours to add to.
  const std::string outermost = name.substr(0, name.find_first_of(":<"));
  if (outermost.starts_with("__") || std::ranges::count(split("std cuda thrust cub primtune", ' '), outermost) != 0) {
    return std::nullopt;
  }
  Strings parameters;
  if (opening < name.size()) {
    for (const std::string& argument : split(name.substr(opening + 1, name.size() - opening - 2), ',')) {
      if (!std::ranges::all_of(split(trim(argument), ' '), is_fundamental_word)) {
        return std::nullopt;
      }
      parameters.emplace_back("class");
    }
  }
  const std::string head = parameters.empty() ? "" : fmt::format("template <{}> ", join(parameters, ", "));
  const std::string declaration = fmt::format("{}struct {};", head, name.substr(start, opening - start));
  return scope.empty() ? declaration : fmt::format("namespace {} {{\n{}\n}}", scope, declaration);
}

} // namespace primtune
