#pragma once

#include "compile/builder.hpp"
#include "platforms/rocm/platform.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {

inline const Arch gfx90a{0x90a, &rocm_platform()};

// Runs for the installed rocPRIM, and for each that `scripts/test --rocprim DIR` names.
class OnEachRocprim : public Sandbox, public ::testing::WithParamInterface<std::string> {
protected:
  void SetUp() override;

  [[nodiscard]] static std::optional<fs::path> chosen_library();
  // `words` and the option that chooses this rocPRIM.
  [[nodiscard]] static Strings choosing(const Strings& words);
  [[nodiscard]] Family family() const { return builder_->family(); }

  [[nodiscard]] bool is_of_rocm_5() const { return family().first_series == rocprim_5; }
  [[nodiscard]] bool has_tiles() const { return family().first_series == rocprim_6; }

  // Rows whose values differ from stock's on every axis: scan's, reduce-by-key's and encode's.
  [[nodiscard]] MadeUpRow row(const std::string& workload, const std::string& form = "default") const;
  // Writes generated/ in the sandbox.
  void generate(const std::vector<MadeUpRow>& rows) const;

  Arch arch_ = gfx90a;
  std::unique_ptr<Builder> builder_;
};

Strings rocprim_directories();
std::string rocprim_test_name(const ::testing::TestParamInfo<std::string>& directory);

} // namespace primtune::testing
