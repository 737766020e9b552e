#pragma once

#include "consumers/consumer.hpp"

namespace primtune::testing {

class WithMadeUpCupti : public Consumer {
protected:
  [[nodiscard]] Strings command(const Strings& words, const Strings& variables = {},
                                const std::string& fake = "{}") const {
    return Strings{"env", "CUDA_HOME=" + path("none").string(),
                   "LD_LIBRARY_PATH=" + build_path("tests/record/cupti").string()} +
           variables + on_fakes(words, fake);
  }
};

} // namespace primtune::testing
