#pragma once

#include "compile/builder.hpp"
#include "support/made_up.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {

inline constexpr Arch gfx90a{0x90a, Vendor::amd};

// Runs for the installed rocPRIM, and for each that `scripts/test --rocprim DIR` names.
class OnEachRocprim : public Sandbox, public ::testing::WithParamInterface<std::string> {
protected:
  void SetUp() override;

  [[nodiscard]] static ChosenLibraries chosen_libraries();
  // `words` and the option that chooses this rocPRIM.
  [[nodiscard]] static Strings choosing(const Strings& words);
  [[nodiscard]] Family family() const { return builder_->family(); }

  // Rows whose values differ from stock's on every axis: scan's, reduce-by-key's and encode's.
  [[nodiscard]] MadeUpRow row(const std::string& workload, const std::string& form = "default") const;
  // Writes generated/ in the sandbox.
  void generate(const std::vector<MadeUpRow>& rows) const;

  std::unique_ptr<Builder> builder_;
};

Strings rocprim_directories();
std::string rocprim_test_name(const ::testing::TestParamInfo<std::string>& directory);

} // namespace primtune::testing
