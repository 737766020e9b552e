#include "inspect/helper_arguments.hpp"

#include "inspect/type_names.hpp"

namespace primtune {

void HelperArguments::add(const KernelSignature& signature, std::string_view demangled) {
  const HelperArgument& helper_argument = signature.helper_argument;
  const Strings arguments = split_template(source_spelling(demangled)).arguments;
  if (arguments.size() <= std::max(helper_argument.position, std::ranges::max(helper_argument.shared))) {
    return;
  }
  Strings shared;
  for (const std::size_t position : helper_argument.shared) {
    shared.push_back(arguments[position]);
  }
  arguments_[{signature.kernel, shared}].insert(arguments[helper_argument.position]);
}

std::set<std::string> HelperArguments::of(const std::string& kernel, std::string_view demangled) const {
  const auto found = arguments_.find({kernel, split_template(source_spelling(demangled)).arguments});
  return found == arguments_.end() ? std::set<std::string>{""} : found->second;
}

} // namespace primtune
