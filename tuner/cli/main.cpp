#include "cli/program.hpp"

int main(int count, char** words) {
  return primtune::run_primtune({words + 1, words + count}, primtune::real_hardware());
}
