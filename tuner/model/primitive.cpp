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

std::string row_key(const Workload& workload, const std::string& form) {
  return join(type_arguments(workload), ", ") + ", " + join(split(form, '.'), ", ");
}

} // namespace primtune
