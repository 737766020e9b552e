// What the helper kernels of one object say about its calls.
#pragma once

#include "inspect/kernel_signatures.hpp"

#include <set>

namespace primtune {

class HelperArguments {
public:
  void add(const KernelSignature& signature, std::string_view demangled);

  // The further argument of each call that runs this main kernel; one empty string if no helper_argument tells.
  [[nodiscard]] std::set<std::string> of(const std::string& kernel, std::string_view demangled) const;

private:
  std::map<std::pair<std::string, Strings>, std::set<std::string>> arguments_; // by the main kernel and its own
};

} // namespace primtune
