#pragma once

#include <map>
#include <string>
#include <vector>

struct Outputs {
  std::map<std::string, std::vector<double>> exact;
  std::map<std::string, std::vector<double>> rounded;
};

// workloads.cu, compiled with the generated headers and without.
Outputs run_tuned();
Outputs run_stock();
