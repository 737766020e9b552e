#include "model/records.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace primtune {
namespace {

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

std::string name_of(Outcome outcome) { return outcome_names().at(static_cast<std::size_t>(outcome)); }

std::string name_of(Stage stage) { return stage_names().at(static_cast<std::size_t>(stage)); }

Outcome parse_outcome(const std::string& name) { return parse_name<Outcome>(name, outcome_names(), "outcome"); }

Stage parse_stage(const std::string& name) { return parse_name<Stage>(name, stage_names(), "stage"); }

} // namespace primtune
