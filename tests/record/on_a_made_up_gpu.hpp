#pragma once

#include "record/scripts.hpp"
#include "support/made_up.hpp"

namespace primtune::testing {

// Runs `primtune record` with the real library, on a made-up GPU. No results are known until a test writes some.
class Record : public Sandbox {
protected:
  void SetUp() override { write_results(path("results.json"), {made_up_results({})}); }

  // The toolkit that this names has no CUPTI, so the made-up one is found where `libraries` says.
  [[nodiscard]] Strings record_command(const Strings& words, const std::string& libraries = "cupti",
                                       const std::string& fake = "{}") const {
    return Strings{"env", "CUDA_HOME=" + path("none").string(),
                   "LD_LIBRARY_PATH=" + (build_path("tests/record") / libraries).string()} +
           on_fakes(Strings{"record", "--results", "results.json"} + words, fake);
  }

  [[nodiscard]] Ran record(const Strings& words) const { return run(record_command(words)); }

  [[nodiscard]] Strings program(const json& script, const std::string& name = "script") const {
    write_file(path(name), script.dump());
    return {build_path("tests/made_up_program"), name};
  }

  // The script starts once the driver has.
  [[nodiscard]] Ran record_script(const json& script, const Strings& options = {}) const {
    return record(options + Strings{"--"} + program(steps(step("start"), script)));
  }

  // What the program printed is left in `facts_`.
  json profile_of(const json& script, const Strings& options = {}) {
    const Ran ran = record_script(script, options + Strings{"--json", "-o", "profile.json"});
    EXPECT_TRUE(exits(ran, 0));
    facts_.clear();
    for (const std::string& line : split(trim(ran.out), '\n')) {
      facts_.push_back(json::parse(line, nullptr, false));
    }
    return json::parse(read_file(path("profile.json")));
  }

  [[nodiscard]] json saved_workloads() const { return json::parse(read_file(path("recorded.json")))["workloads"]; }

  std::vector<json> facts_;
};

// Each size of a call as "ITEMS xCALLS NANOSECONDS", those that took longest first.
inline Strings sizes_of(const json& call) {
  return mapped(call.at("sizes"), [](const json& size) {
    const json& items = size.at("items");
    return fmt::format("{} x{} {}", items.is_null() ? "?" : fmt::format("{}", items.get<double>()),
                       size.at("calls").get<int>(), size.at("time_ns").get<std::int64_t>());
  });
}

inline Strings titles_in(const json& profile) {
  return mapped(profile.at("calls"), [](const json& call) { return call.at("call").get<std::string>(); });
}

} // namespace primtune::testing
