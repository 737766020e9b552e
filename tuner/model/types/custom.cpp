#include "model/types/custom.hpp"

#include "base/hash.hpp"
#include "model/json.hpp"
#include "model/types/type_name.hpp"

namespace primtune {
namespace {

UserType user_type_from(const nlohmann::json& stored) {
  UserType type{stored.at("name"), parse_type_name(stored.at("type").get<std::string>()), stored.at("is_operator"),
                stored.at("bytes"), stored.at("is_declarable")};
  if (!is_user_name(type.name) || stored.at("bytes") != type.bytes || type.bytes < 1 ||
      type.bytes > max_element_bytes || (type.is_declarable && !forward_declaration(type.spelling))) {
    throw bad_input("the definition of '{}' is not valid", printable(type.name));
  }
  return type;
}

OwnCall own_call_from(const nlohmann::json& stored) {
  constexpr std::size_t longest_title = 200;
  OwnCall call{stored.at("key"), stored.at("title"), stored.at("kernel")};
  if (!is_hexadecimal(call.key, 16) || !is_hexadecimal(call.kernel, 16) || call.title.size() > longest_title ||
      printable(call.title) != call.title) {
    throw bad_input("the definition of the program's call is not valid");
  }
  return call;
}

} // namespace

bool is_hexadecimal(const std::string& text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string UserType::identifier() const {
  std::string word;
  for (const char letter : spelling) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      word += letter;
    } else if (letter == '-') {
      word += "minus";
    } else if (!word.ends_with('_')) {
      word += '_';
    }
  }
  return word.ends_with('_') && spelling.ends_with('>') ? word.substr(0, word.size() - 1) : word;
}

const UserType* Custom::find(const std::string& name) const {
  const auto found = std::ranges::find(types, name, &UserType::name);
  return found == types.end() ? nullptr : &*found;
}

bool Custom::has_sources() const {
  return std::ranges::none_of(types, [](const UserType& type) { return type.header.empty(); });
}

const CustomPointer& nothing_custom() {
  static const CustomPointer nothing = std::make_shared<Custom>();
  return nothing;
}

bool is_user_name(const std::string& name) {
  constexpr std::size_t longest = 64;
  return !name.empty() && name.size() <= longest && name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos &&
         !built_in_argument(name, ParameterKind::element) && !built_in_argument(name, ParameterKind::op);
}

std::string definition_of(const Custom& custom) {
  if (custom.digest.empty()) {
    return {};
  }
  nlohmann::json types = nlohmann::json::array();
  for (const UserType& type : custom.types) {
    types.push_back({{"name", type.name},
                     {"type", type.spelling},
                     {"is_operator", type.is_operator},
                     {"bytes", type.bytes},
                     {"is_declarable", type.is_declarable}});
  }
  nlohmann::json definition{{"digest", custom.digest}, {"types", types}};
  if (const auto& call = custom.own_call) {
    definition["call"] = {{"key", call->key}, {"title", call->title}, {"kernel", call->kernel}};
  }
  return dump(definition);
}

CustomPointer parse_definition(const std::string& text) {
  constexpr std::size_t longest = 2000;
  if (text.empty()) {
    return nothing_custom();
  }
  try {
    const auto stored = nlohmann::json::parse(text.substr(0, longest));
    auto custom = std::make_shared<Custom>();
    custom->digest = stored.at("digest");
    std::ranges::transform(stored.at("types"), std::back_inserter(custom->types), user_type_from);
    if (stored.contains("call")) {
      custom->own_call = own_call_from(stored.at("call"));
    }
    if (!is_hexadecimal(custom->digest, custom->digest.size()) || definition_of(*custom) != text) {
      throw bad_input("the definition is not as primtune writes it");
    }
    return custom;
  } catch (const nlohmann::json::exception&) {
    throw bad_input("the definition is not as primtune writes it");
  }
}

std::string user_preamble(const Custom& custom) {
  if (custom.types.empty()) {
    return {};
  }
  // The cache's key covers the source, and not what it includes.
  std::string source = fmt::format("\n#define PRIMTUNE_HAS_USER_TYPES // {}\n", custom.sources_digest);
  for (const UserType& type : custom.types) {
    // A header may lack a guard, and hold several of the types.
    source += fmt::format("#ifndef PRIMTUNE_INCLUDED_{0}\n#define PRIMTUNE_INCLUDED_{0}\n#include {1}\n#endif\n",
                          Hash().add(type.header).short_hex(), type.header);
    source += fmt::format("using {0} = {1};\n#if __has_include(<{2}>)\n#include <{2}>\n#endif\n", type.alias(),
                          type.spelling, type.header_to_include());
  }
  return source;
}

} // namespace primtune
