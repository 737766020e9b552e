#include "platforms/cuda/platform.hpp"

#include "platforms/cuda/recording/recorder.hpp"

namespace primtune {
namespace {

constexpr std::array sm_numbers{70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

std::string sm_name(int number) { return fmt::format("sm_{}", number); }

Strings sm_names() { return mapped(sm_numbers, sm_name); }

// It takes sm_90, sm90, 90, 9.0 and sm_90a alike.
std::optional<std::int64_t> written_number(std::string digits) {
  digits.erase(0, digits.starts_with("sm_") ? 3 : (digits.starts_with("sm") ? 2 : 0));
  if (digits.ends_with('a') || digits.ends_with('f')) {
    digits.pop_back();
  }
  if (digits.size() >= 3 && digits[digits.size() - 2] == '.') {
    digits.erase(digits.size() - 2, 1);
  }
  return parse_integer(digits);
}

std::optional<int> parse_sm(const std::string& text) {
  const auto* const found = std::ranges::find(sm_numbers, written_number(text).value_or(0));
  return found == sm_numbers.end() ? std::nullopt : std::optional(*found);
}

std::optional<int> likely_sm(const std::string& text) {
  static const std::map<std::string, int> cards{{"v100", 70},  {"t4", 75},     {"a30", 80},   {"a100", 80},
                                                {"a10", 86},   {"a40", 86},    {"l4", 89},    {"l40", 89},
                                                {"l40s", 89},  {"h100", 90},   {"h200", 90},  {"gh200", 90},
                                                {"b200", 100}, {"gb200", 100}, {"b300", 103}, {"gb300", 103}};
  if (cards.contains(text)) {
    return cards.at(text);
  }
  // A larger number is a card's, like 4090.
  if (const auto number = written_number(text); number && *number >= 0 && *number < 200) {
    return std::ranges::min(sm_numbers, {}, [&](int known) { return std::abs(known - *number); });
  }
  return text.starts_with('s') || text.starts_with("compute") ? parse_sm(nearest(text, sm_names())) : std::nullopt;
}

} // namespace

const Platform& cuda_platform() {
  static const Platform platform{.vendor = "NVIDIA",
                                 .runtime = "CUDA",
                                 .library = "CCCL",
                                 .jit = "NVRTC",
                                 .driver = "nvcc",
                                 .monitor = "nvidia-smi",
                                 .resource_names = {"registers", "shared"},
                                 .home_variable = "CUDA_HOME",
                                 .visibility_variable = "CUDA_VISIBLE_DEVICES",
                                 .arch_name = sm_name,
                                 .parse_arch = parse_sm,
                                 .likely_arch = likely_sm,
                                 .known_architectures = join(sm_names(), ", "),
                                 .usual_arch = 90,
                                 .macro_scale = 10,
                                 .arch_flag = "-arch=",
                                 .runs_older_code = true,
                                 .known_series = {208, 300, 301, 302, 303, 304, 305},
                                 .borrowing_macro = "PRIMTUNE_ANY_CCCL",
                                 .compilers = &cuda_compilers(),
                                 .open_device = open_cuda_device,
                                 .render_headers = render_cub_headers,
                                 .recorder = &cuda_recorder()};
  return platform;
}

} // namespace primtune
