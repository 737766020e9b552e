#include "codegen/manifest.hpp"

#include "base/error.hpp"
#include "model/json.hpp"

namespace primtune {

std::string write_manifest(const Manifest& manifest) {
  Strings lines;
  for (const auto& [slot, choice] : manifest.choices) {
    nlohmann::json line{{"arch", slot.arch.name()}, {"cccl", series_name(slot.series)}, {"workload", slot.workload},
                        {"form", slot.form},        {"policy", choice.policy_text()},   {"evidence", choice.evidence}};
    if (const std::string definition = definition_of(*choice.workload.custom); !definition.empty()) {
      line["definition"] = definition;
    }
    lines.push_back("\n" + dump(line));
  }
  return fmt::format("{{\"version\":1,\n\"files\":{},\n\"choices\":[{}\n]}}\n", dump(manifest.files, 0),
                     join(lines, ","));
}

Manifest read_manifest(const fs::path& directory) {
  const fs::path path = directory / manifest_name;
  const std::optional<std::string> text = read_file_if_present(path);
  if (!text) {
    return {};
  }
  try {
    const auto file = nlohmann::json::parse(*text);
    if (file.at("version") != 1) {
      throw bad_input("it is from a newer primtune");
    }
    Manifest manifest{file.at("files"), {}};
    for (const nlohmann::json& line : file.at("choices")) {
      const Slot slot{parse_arch(line.at("arch").get<std::string>()), line.at("workload"), line.at("form"),
                      parse_series(line.at("cccl"))};
      manifest.choices.emplace(slot,
                               make_choice(slot, line.at("policy"), line.at("evidence"), line.value("definition", "")));
    }
    return manifest;
  } catch (const std::exception& error) {
    throw bad_input("cannot read {}: {}. Restore it; or delete it and give --prune, which drops its rows.",
                    path.string(), printable(error.what()));
  }
}

} // namespace primtune
