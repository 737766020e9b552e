#include "codegen/user_headers.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "model/type_name.hpp"

namespace primtune {
namespace {

std::map<std::string, UserType> types_by_identifier(const Choices& rows) {
  std::map<std::string, UserType> types;
  for (const auto& [slot, row] : rows) {
    for (const UserType& type : row.workload.custom->types) {
      UserType& known = types.try_emplace(type.identifier(), type).first->second;
      if (known.spelling != type.spelling) {
        throw bad_input("{} and {} would share the name {} in the headers; give one of them an alias", known.spelling,
                        type.spelling, type.identifier());
      }
      known.is_declarable = known.is_declarable && type.is_declarable;
    }
  }
  return types;
}

} // namespace

FileTree render_user_headers(const Choices& rows) {
  const FileTree templates = embedded_tree("tuner/codegen/templates/");
  FileTree files;
  std::string all;
  for (const auto& [identifier, type] : types_by_identifier(rows)) {
    all += fmt::format("\nnamespace primtune::user {{\ntemplate <int Bytes> struct {};\n}}\n", identifier);
    const std::string naming = fmt::format("using {0} = {1};\ntemplate <> struct primtune::detail::user_name<{0}> : "
                                           "primtune::detail::named<primtune::user::{2}> {{}};\n",
                                           type.alias(), type.spelling, identifier);
    if (type.is_declarable) {
      all += forward_declaration(type.spelling).value_or("") + "\n" + naming;
    } else {
      files[type.header_to_include()] =
          fill_template(templates.at("user_type.in"), {{"TYPE", type.spelling}, {"NAMING", naming}});
    }
  }
  files["primtune/user_types.cuh"] = fill_template(templates.at("user_types.in"), {{"TYPES", all}});
  return files;
}

Strings includes_to_add(const Choices& rows) {
  Strings lines;
  for (const auto& [identifier, type] : types_by_identifier(rows)) {
    if (!type.is_declarable) {
      lines.push_back(fmt::format("{} cannot be declared apart from its header, so its rows need one line after its "
                                  "definition: #include <{}>",
                                  type.spelling, type.header_to_include()));
    }
  }
  return lines;
}

} // namespace primtune
