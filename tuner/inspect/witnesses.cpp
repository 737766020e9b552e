#include "inspect/witnesses.hpp"

#include "inspect/type_names.hpp"

#include <algorithm>

namespace primtune {

void Witnesses::add(const KernelSignature& signature, std::string_view demangled) {
  const Witness& witness = signature.witness;
  const Strings arguments = split_template(source_spelling(demangled)).arguments;
  if (arguments.size() <= std::max(witness.position, std::ranges::max(witness.shared))) {
    return;
  }
  Strings shared;
  for (const std::size_t position : witness.shared) {
    shared.push_back(arguments[position]);
  }
  arguments_[{signature.kernel, shared}].insert(arguments[witness.position]);
}

std::set<std::string> Witnesses::of(const std::string& kernel, std::string_view demangled) const {
  const auto found = arguments_.find({kernel, split_template(source_spelling(demangled)).arguments});
  return found == arguments_.end() ? std::set<std::string>{""} : found->second;
}

} // namespace primtune
