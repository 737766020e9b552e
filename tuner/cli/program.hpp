#pragma once

#include "compile/compiler.hpp"
#include "measure/bench.hpp"

namespace primtune {

// What the worker processes work with. Tests build the same program around fakes.
struct Hardware {
  std::function<std::unique_ptr<Compiler>()> make_compiler;
  std::function<std::unique_ptr<Bench>(const Platform*, int ordinal)> make_bench;
};

Hardware real_hardware();

int run_primtune(const Strings& words, const Hardware& hardware);

} // namespace primtune
