#include "platforms/rocm/platform.hpp"

#include <charconv>

namespace primtune {
namespace {

// With or without its features, as in gfx90a:xnack-. Which targets exist is for their compiler to say.
std::optional<int> parse_gfx(const std::string& text) {
  if (!text.starts_with("gfx")) {
    return std::nullopt;
  }
  const std::string digits = text.substr(3, text.find(':') - 3);
  int number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  // All but the last two digits are the generation, in decimal, which has yet to reach 20.
  const bool has_generation = (number >= 0x100 && number < 0xa00) || (number >= 0x1000 && number < 0x1a00);
  if (error != std::errc() || end != digits.data() + digits.size() || !has_generation || digits.size() > 4) {
    throw bad_input("unknown architecture '{}'. AMD's are written like gfx90a or gfx1030.", printable(text));
  }
  return number;
}

std::optional<int> gfx_of_card(const std::string& text) {
  static const std::map<std::string, int> cards{
      {"mi50", 0x906},   {"mi100", 0x908},  {"mi210", 0x90a},  {"mi250", 0x90a},  {"mi250x", 0x90a}, {"mi300", 0x942},
      {"mi300a", 0x942}, {"mi300x", 0x942}, {"mi325x", 0x942}, {"mi350x", 0x950}, {"mi355x", 0x950}};
  return cards.contains(text) ? std::optional(cards.at(text)) : std::nullopt;
}

} // namespace

const Platform& rocm_platform() {
  static const Platform platform{
      .vendor = "AMD",
      .runtime = "HIP",
      .library = "rocPRIM",
      .jit = "hiprtc",
      .driver = "hipcc",
      .monitor = "rocm-smi",
      .resource_names = {"VGPRs", "LDS"},
      .home_variable = "ROCM_PATH",
      .visibility_variable = "HIP_VISIBLE_DEVICES",
      .more_visibility_variables = {"ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"},
      .arch_name = [](int number) { return fmt::format("gfx{:x}", number); },
      .parse_arch = parse_gfx,
      .likely_arch = gfx_of_card,
      .known_architectures = "AMD's, such as gfx90a",
      .usual_arch = 0x90a,
      .arch_flag = "--offload-arch=",
      .more_flags = "-std=c++17 ",
      .include_flags = [](const fs::path& directory) { return Strings{"-I" + directory.string()}; },
      .generations = {rocprim_5, rocprim_6, rocprim_6_4},
      .compilers = &rocm_compilers(),
      .open_device = open_hip_device,
      .kernel_driver = "/dev/kfd",
      .render_headers = render_rocprim_headers};
  return platform;
}

} // namespace primtune
