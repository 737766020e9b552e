#include "jit/compiler.hpp"

#include "jit/driver.hpp"

#include <algorithm>

namespace primtune {
namespace {

class RealCompiler final : public Compiler {
public:
  CompileResult compile(const CompileRequest& request) override {
    if (request.product == CompileRequest::Product::library) {
      return compile_with_driver(request);
    }
    if (!jit_) {
      jit_ = request.vendor == Vendor::amd ? load_hiprtc(request.compiler) : load_nvrtc(request.compiler);
    }
    return jit_->compile(request);
  }

private:
  std::unique_ptr<Compiler> jit_; // a worker serves one pool, and so one toolchain
};

int largest_before(const std::string& log, std::string_view unit) {
  std::int64_t largest = 0;
  for (std::size_t end = log.find(unit); end != std::string::npos; end = log.find(unit, end + 1)) {
    const std::size_t begin = log.find_last_not_of("0123456789", end - 1) + 1;
    largest = std::max(largest, parse_integer(std::string_view(log).substr(begin, end - begin)).value_or(0));
  }
  return static_cast<int>(largest);
}

} // namespace

std::unique_ptr<Compiler> make_real_compiler() { return std::make_unique<RealCompiler>(); }

Resources read_ptxas_log(const std::string& log, const std::string& kernel) {
  std::string part = log;
  if (const std::string heading = "Compiling entry function '"; !kernel.empty()) {
    const std::size_t begin = std::min(log.size(), log.find(heading + kernel + "'"));
    part = log.substr(begin, log.find(heading, begin + 1) - begin);
  }
  return {largest_before(part, " registers"), largest_before(part, " bytes smem"),
          largest_before(part, " bytes spill stores")};
}

} // namespace primtune
