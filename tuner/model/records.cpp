#include "model/records.hpp"

namespace primtune {
namespace {

constexpr std::string_view cross_check_name = "rival";
constexpr std::string_view adopted_suffix = "+rival";

const Strings& outcome_names() {
  static const Strings names{"measured", "pruned", "compile error", "wrong output", "crash", "timeout"};
  return names;
}

const Strings& stage_names() {
  static const Strings names{"stock", "screen", "sweep", "race", "confirm", "duel"};
  return names;
}

template <class Enum> Enum parse_name(const std::string& name, const Strings& names, std::string_view what) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw bad_input("unknown {} '{}'", what, printable(name));
  }
  return static_cast<Enum>(found - names.begin());
}

} // namespace

std::string name_of(const Origin& origin) {
  if (origin.kind == Origin::Kind::cross_check) {
    return std::string(cross_check_name);
  }
  return origin.search + std::string(origin.kind == Origin::Kind::adopted ? adopted_suffix : "");
}

Origin parse_origin(const std::string& name) {
  if (name.ends_with(adopted_suffix)) {
    return {name.substr(0, name.size() - adopted_suffix.size()), Origin::Kind::adopted};
  }
  return name == cross_check_name ? Origin{.kind = Origin::Kind::cross_check} : Origin{name};
}

std::string name_of(Outcome outcome) { return outcome_names().at(static_cast<std::size_t>(outcome)); }

std::string name_of(Stage stage) { return stage_names().at(static_cast<std::size_t>(stage)); }

Outcome parse_outcome(const std::string& name) { return parse_name<Outcome>(name, outcome_names(), "outcome"); }

Stage parse_stage(const std::string& name) { return parse_name<Stage>(name, stage_names(), "stage"); }

} // namespace primtune
