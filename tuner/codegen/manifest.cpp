#include "codegen/manifest.hpp"

#include "model/json.hpp"

namespace primtune {

std::string write_manifest(const Manifest& manifest) {
  Strings lines;
  for (const auto& [key, choice] : manifest.choices) {
    nlohmann::json line{{"arch", key.arch.name()}, {"cccl", series_name(key.series)}, {"workload", key.workload},
                        {"form", key.form},        {"policy", choice.row_text()},     {"evidence", choice.evidence}};
    if (const std::string definition = definition_of(*choice.call.workload.custom); !definition.empty()) {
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
      const RowKey key{parse_arch(line.at("arch").get<std::string>()), canonical_name(line.at("workload")),
                       line.at("form"), parse_series(line.at("cccl"))};
      const Call call = key.call(line.value("definition", ""));
      manifest.choices[key] = {call, parse_row(call.workload, line.at("policy")),
                               printable(line.at("evidence").get<std::string>())};
    }
    return manifest;
  } catch (const std::exception& error) {
    throw bad_input("cannot read {}: {}. Restore it; or delete it and give --prune, which drops its rows.",
                    path.string(), printable(error.what()));
  }
}

} // namespace primtune
