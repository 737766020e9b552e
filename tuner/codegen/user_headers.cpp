#include "codegen/user_headers.hpp"

#include "base/embedded.hpp"

namespace primtune {
namespace {

std::string unqualified(const std::string& spelling) {
  const std::size_t last_scope = spelling.rfind("::", spelling.find('<'));
  return last_scope == std::string::npos ? spelling : spelling.substr(last_scope + 2);
}

std::map<std::string, UserType> types_by_identifier(const Choices& rows) {
  std::map<std::string, UserType> types;
  for (const auto& [key, row] : rows) {
    for (const UserType& type : row.call.workload.custom->types) {
      UserType& known = types.try_emplace(type.identifier(), type).first->second;
      if (known.spelling != type.spelling) {
        throw bad_input("{} and {} would share the name {} in the headers; give one of them an alias", known.spelling,
                        type.spelling, type.identifier());
      }
      known.is_declarable = known.is_declarable && type.is_declarable;
    }
  }
  // The headers tell a type by its name without its namespaces, so two of one such name must each be included.
  std::map<std::string, int> uses;
  for (const auto& [identifier, type] : types) {
    uses[unqualified(type.spelling)] += type.is_declarable ? 1 : 0;
  }
  for (auto& [identifier, type] : types) {
    type.is_declarable = type.is_declarable && uses[unqualified(type.spelling)] == 1;
  }
  return types;
}

std::map<std::string, std::string> parts_of_name(const UserType& type) {
  const std::string own = unqualified(type.spelling);
  const std::size_t opening = own.find('<');
  const bool is_template = opening != std::string::npos;
  return {{"TAG", type.identifier()},
          {"NAME", own.substr(0, opening)},
          {"ARGUMENTS", is_template ? ", " + own.substr(opening + 1, own.size() - opening - 2) : ""},
          {"SPELLING_START", type.spelling.substr(0, type.spelling.find('<')) + (is_template ? "<" : "]")}};
}

} // namespace

FileTree render_user_headers(const Choices& rows) {
  const FileTree templates = embedded_tree("tuner/codegen/templates/");
  FileTree files;
  std::string all;
  for (const auto& [identifier, type] : types_by_identifier(rows)) {
    all += fmt::format("\nnamespace primtune::user {{\ntemplate <int Bytes> struct {};\n}}\n", identifier);
    if (type.is_declarable) {
      all += fill_template(templates.at("user_name.in"), parts_of_name(type));
    } else {
      files[type.header_to_include()] = fill_template(
          templates.at("user_type.in"), {{"TYPE", type.spelling}, {"ALIAS", type.alias()}, {"TAG", identifier}});
    }
  }
  files["primtune/user_types.cuh"] = fill_template(templates.at("user_types.in"), {{"TYPES", all}});
  return files;
}

Strings includes_to_add(const Choices& rows) {
  Strings lines;
  for (const auto& [identifier, type] : types_by_identifier(rows)) {
    if (!type.is_declarable) {
      lines.push_back(fmt::format("{} cannot be told from its name alone, so its rows need one line after its "
                                  "definition: #include <{}>",
                                  type.spelling, type.header_to_include()));
    }
  }
  return lines;
}

} // namespace primtune
