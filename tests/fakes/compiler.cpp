#include "compile/compiler.hpp"
#include "base/process.hpp"
#include "codegen/tunings.hpp"
#include "fakes.hpp"
#include "inspect/calls.hpp"

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace primtune::fakes {
namespace {

std::string between(const std::string& text, std::size_t from, std::string_view opening, std::string_view closing) {
  const std::size_t begin = text.find(opening, from) + opening.size();
  return text.substr(begin, text.find(closing, begin) - begin);
}

std::string stock_policy(const std::string& source) {
  if (triggers("sort_kernel", source)) {
    return "128, 6, 5, 1, 3, 0, 2, 384, 5";
  }
  if (triggers("reduce_kernel", source)) {
    return "128, 6, 2, 5, 2";
  }
  const bool stores = triggers("scan_kernel", source) || triggers("cub/scan_by_key", source);
  return fmt::format("128, 6, 4, 0, 2, 1, 348, 450, {}", stores ? 4 : 0);
}

// Its binaries hold only the mangled names that primtune reads from real ones.
class FakeCompiler final : public Compiler {
public:
  CompileResult compile(const CompileRequest& request) override {
    if (!settings_.compile_log.empty()) {
      std::ofstream(settings_.compile_log, std::ios::app) << request.source << '\n';
      while (!fs::exists("go")) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    }
    if (strikes(settings_, settings_.compiler_crash, request.source)) {
      std::abort();
    }
    if (strikes(settings_, settings_.compiler_killed, request.source)) {
      raise(SIGKILL);
    }
    if (strikes(settings_, settings_.compiler_out_of_memory, request.source)) {
      return {true, {}, std::string(std::size_t{1} << 50U, 'x')};
    }
    if (strikes(settings_, settings_.compiler_hang, request.source)) {
      run_program({"sh", "-c", "echo $PPID >hung.new && mv hung.new hung && exec sleep 600"});
    }
    if (request.product == CompileRequest::Product::library) {
      std::this_thread::sleep_for(std::chrono::milliseconds(request.headers.empty() ? 0 : settings_.library_ms));
    }
    const auto is_refused = [&](const auto& file) { return strikes(settings_, settings_.library_error, file.second); };
    if (strikes(settings_, settings_.compile_error, request.source) ||
        std::ranges::any_of(request.headers, is_refused)) {
      return {false, settings_.error_log, {}};
    }
    return {true, {}, request.product == CompileRequest::Product::module ? module(request) : library(request)};
  }

private:
  [[nodiscard]] std::string module(const CompileRequest& request) const {
    const bool is_native = triggers("#include \"native/", request.source);
    const std::string stock = stock_policy(request.source);
    std::string names = request.source;
    for (const std::string& line : split(request.source, '\n')) {
      if (line.starts_with("PRIMTUNE_VARIANT") || line.starts_with("PRIMTUNE_PASSES") ||
          line.starts_with("PRIMTUNE_REDUCTION")) {
        names += fmt::format("8primtune5factsIJLi{}E", triggers(settings_.too_large, line) ? 65536 : 1024);
        const std::string cubs = triggers("row<0, ", line) ? between(line, 0, "row<0, ", ">") + ", 0" : stock;
        for (const std::string& value : split(is_native ? between(line, 0, ", ", ")") : cubs, ',')) {
          names += "Li" + trim(value) + "E";
        }
      }
    }
    return names;
  }

  [[nodiscard]] std::string library(const CompileRequest& request) const {
    constexpr std::string_view comment = "a finalist of ";
    std::string names = "library";
    for (const auto& [file, text] : request.headers) {
      for (std::size_t at = text.find(comment); at != std::string::npos; at = text.find(comment, at + 1)) {
        const Workload workload = parse_workload(between(text, at, comment, ":"));
        const Row row = parse_row(workload, between(text, at, ": ", "\n"));
        if (workload.opt_in == nullptr || std::ranges::count(request.options, "-D" + workload.opt_in->macro) != 0) {
          names += row_signature({settings_.arch}, workload, row);
        }
      }
    }
    return names;
  }

  Settings settings_ = read_settings();
};

} // namespace

std::unique_ptr<Compiler> make_compiler() {
  return read_settings().real_compilers ? make_real_compiler() : std::make_unique<FakeCompiler>();
}

} // namespace primtune::fakes
