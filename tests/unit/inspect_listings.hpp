// From kernel names to what `primtune inspect` lists for them.
#pragma once

#include "inspect/listing.hpp"
#include "model/workload_names.hpp"
#include "support/sandbox.hpp"
#include "unit/made_up_binaries.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace primtune::testing::inspection {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

inline Strings captured(const std::string& name) {
  return split(trim(read_file(source_path("tests/kernel_names") / (name + ".txt"))), '\n');
}

inline ObjectFile object_of(const std::string& bytes, const std::string& label = "app") {
  std::istringstream stream(bytes);
  return read_elf(Extent(stream, label));
}

inline std::string listing_of(const std::vector<ObjectFile>& objects) {
  Inventory inventory;
  for (const ObjectFile& object : objects) {
    inventory.add(object);
  }
  return workload_listing(inventory);
}

inline json inspected(const Strings& names) { return json::parse(listing_of({object_of(elf_with_names(names))})); }

// Each workload with its forms, all of which the rest of the program must accept.
inline Strings workloads_in(const json& listing) {
  Strings lines;
  for (const json& entry : listing.at("workloads")) {
    const Workload workload = parse_workload(entry.at("name"));
    lines.push_back(workload.name());
    for (const json& form : entry.at("forms")) {
      lines.back() += " " + parse_call(workload, form).form.name;
    }
  }
  return lines;
}

inline json found_for(const json& listing, const std::string& workload) {
  for (const json& entry : listing.at("workloads")) {
    if (entry.at("name") == workload) {
      return entry.at("found");
    }
  }
  throw std::runtime_error("no " + workload + " in " + listing.dump());
}

inline json skipped_for(const json& listing, const std::string& reason) {
  for (const json& entry : listing.at("skipped")) {
    if (entry.at("reason").get<std::string>().find(reason) != std::string::npos) {
      return entry;
    }
  }
  throw std::runtime_error("no '" + reason + "' in " + listing.at("skipped").dump());
}

inline std::string source_name(const std::string& identifier) { return std::to_string(identifier.size()) + identifier; }

// An inclusive scan of ints as CCCL 3.0 has it. The operator is a mangled type.
inline std::string scan_with(const std::string& op, const std::string& stamp = "CUB_300001_SM_900") {
  const std::string cub = "N3cub" + (stamp.empty() ? "" : source_name(stamp));
  return fmt::format("_Z{0}6detail4scan16DeviceScanKernelI{0}6detail4scan10policy_hubIiiij{1}E10Policy1000E"
                     "PiPii{1}{0}8NullTypeEjiLb0EiEEvv",
                     cub, op);
}

inline const std::string sum = "N4cuda3std3__44plusIvEE";

} // namespace primtune::testing::inspection
