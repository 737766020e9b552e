#include "model/primitive.hpp"

namespace primtune {

Strings type_arguments(const Workload& workload) {
  Strings types = workload.arguments;
  const std::vector<Parameter>& parameters = workload.primitive->description().parameters;
  for (std::size_t i = 1; i < types.size(); ++i) {
    if (parameters[i].kind == ParameterKind::op) {
      types[i] = operator_type(types[i], types[i - 1]);
    }
  }
  return types;
}

bool rounds_by_order(const Workload& workload) {
  const Strings& arguments = workload.arguments;
  return workload.primitive->description().parameters.back().kind == ParameterKind::op &&
         !is_integer(arguments[arguments.size() - 2]) && (arguments.back() == "sum" || arguments.back() == "std_plus");
}

std::string row_key(const Workload& workload, const std::string& form) {
  const bool has_tags = !workload.primitive->description().form_parameters.empty();
  return join(type_arguments(workload), ", ") + (has_tags ? ", " + join(split(form, '.'), ", ") : "");
}

} // namespace primtune
