#include "select/staleness.hpp"

#include "compile/device_code.hpp"

namespace primtune {
namespace {

std::string in_words(const Staleness::Change& change, Arch arch) {
  if (change.field == "kernel_hash") {
    return "primtune's kernels have changed";
  }
  if (change.field == "library_hash") {
    return arch.library_name() + "'s headers have changed";
  }
  return fmt::format("{} was {} and is {}", change.field == "library" ? arch.library_name() : "the " + change.field,
                     change.was, change.now);
}

} // namespace

Staleness staleness_of(const Sourced<Decision>& decision, const SetupsAtHand& at_hand) {
  const Provenance& provenance = decision.provenance;
  Staleness staleness;
  const auto found = at_hand.find(provenance.arch.platform);
  if (found == at_hand.end()) {
    return {{}, {"compiler", "library", "kernel_hash", "protocol"}};
  }
  const auto check = [&](const char* field, const std::string& was, const std::string& now) {
    if (was != now) {
      staleness.changes.push_back({field, was, now});
    }
  };
  const std::optional<ToolsAtHand>& tools = found->second;
  if (tools) {
    check("compiler", provenance.compiler, tools->compiler);
  } else {
    staleness.unchecked.emplace_back("compiler");
  }
  if (!tools || tools->library.series() != provenance.library.series()) {
    // A row is for its own minor version, and that is not here.
    staleness.unchecked.emplace_back("library");
  } else if (tools->library != provenance.library) {
    check("library", provenance.library.name(), tools->library.name());
  } else {
    check("library_hash", provenance.library_hash, tools->library_hash);
  }
  check("kernel_hash", provenance.kernel_hash,
        kernel_hash(recorded_workload(decision.record.workload, provenance.family())));
  check("protocol", std::to_string(provenance.protocol), std::to_string(protocol_version));
  return staleness;
}

std::string staleness_notes(const Selections& selections, const SetupsAtHand& at_hand) {
  std::map<std::pair<std::string, std::string>, std::vector<RowKey>> stale; // by place and cause
  for (const auto& [key, selection] : selections) {
    for (const Sourced<Decision>* decision : selection.evidence()) {
      Strings causes;
      for (const Staleness::Change& change : staleness_of(*decision, at_hand).changes) {
        causes.push_back(in_words(change, key.arch));
      }
      if (!causes.empty()) {
        stale[{key.target() + ", " + decision->provenance.card, join(causes, "; ")}].push_back(key);
      }
    }
  }
  std::string text;
  for (const auto& [key, keys] : stale) {
    text += fmt::format("{}: {} row(s) are stale ({}): {}\n", printable(key.first), keys.size(), some_workloads(keys),
                        printable(key.second));
  }
  const auto has_own = [&](const auto& place) {
    return std::ranges::any_of(place.second,
                               [&](const RowKey& key) { return selections.at(key).call.workload.is_own(); });
  };
  text += std::ranges::any_of(stale, has_own) ? "`primtune optimize` measures a program's own rows again.\n" : "";
  return text.empty() ? text
                      : text + "Stale rows still apply. On that card, `primtune` retunes from them if its options "
                               "select them, and `primtune --confirm-only` just measures them again.\n";
}

std::string some_workloads(const std::vector<RowKey>& keys) {
  constexpr std::size_t most = 3;
  Strings names;
  for (const RowKey& key : keys) {
    if (std::ranges::count(names, key.workload) == 0) {
      names.push_back(key.workload);
    }
  }
  const std::string rest = names.size() > most ? fmt::format(" and {} more workload(s)", names.size() - most) : "";
  names.resize(std::min(most, names.size()));
  return join(names, " ") + rest;
}

} // namespace primtune
