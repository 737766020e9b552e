#include "platforms/cuda/platform.hpp"

#include "platforms/cuda/recording/recorder.hpp"
#include "platforms/cuda/toolkit.hpp"

namespace primtune {
namespace {

// These are suggested for a slip, and are taken without asking a compiler. A new architecture need not be added.
constexpr std::array familiar_numbers{70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

std::string sm_name(int number) { return fmt::format("sm_{}", number); }

Strings sm_names() { return mapped(familiar_numbers, sm_name); }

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

// No toolkit that has a known CCCL compiles for less than sm_50. A larger number is a card's, like 4090.
std::optional<int> parse_sm(const std::string& text) {
  const std::int64_t number = written_number(text).value_or(0);
  return number >= 50 && number < 400 ? std::optional(static_cast<int>(number)) : std::nullopt;
}

template <class Numbers> int nearest_number(const Numbers& numbers, std::int64_t number) {
  return std::ranges::min(numbers, {}, [&](int known) { return std::abs(known - number); });
}

// Empty where there is no compiler to ask, as on a machine that only reads results.
std::vector<int> installed_numbers() {
  try {
    return nvrtc_architectures(find_cuda().nvrtc);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::missing_environment) {
      throw;
    }
    return {};
  }
}

void check_typed_sm(int number) {
  if (number < familiar_numbers.front()) {
    throw bad_input("{} is too old: the delays that primtune tunes need {} or later", sm_name(number),
                    sm_name(familiar_numbers.front()));
  }
  if (std::ranges::count(familiar_numbers, number) != 0) {
    return;
  }
  static const std::vector<int> known = installed_numbers();
  if (!known.empty() && std::ranges::count(known, number) == 0) {
    throw bad_input("unknown architecture '{}'; did you mean {}? The installed CUDA knows {}. CUDA_HOME chooses "
                    "another toolkit.",
                    sm_name(number), sm_name(nearest_number(known, number)), join(mapped(known, sm_name), ", "));
  }
}

std::optional<int> likely_sm(const std::string& text) {
  static const std::map<std::string, int> cards{{"v100", 70},  {"t4", 75},     {"a30", 80},   {"a100", 80},
                                                {"a10", 86},   {"a40", 86},    {"l4", 89},    {"l40", 89},
                                                {"l40s", 89},  {"h100", 90},   {"h200", 90},  {"gh200", 90},
                                                {"b200", 100}, {"gb200", 100}, {"b300", 103}, {"gb300", 103}};
  if (cards.contains(text)) {
    return cards.at(text);
  }
  if (const auto number = written_number(text); number && *number >= 0 && *number < 200) {
    return nearest_number(familiar_numbers, *number);
  }
  return text.starts_with('s') || text.starts_with("compute") ? parse_sm(nearest(text, sm_names())) : std::nullopt;
}

// A build system may put the toolkit's own -I first, as PyTorch's does. nvcc hands -Xcompiler options to the
// preprocessor ahead of every -I, so that one decides. The plain one is for `verify`, and other tools that read flags.
Strings nvcc_include_flags(const fs::path& directory) {
  const std::string flag = "-I" + directory.string();
  if (const std::size_t bad = flag.find_first_of(",\"'`$\\\n"); bad != std::string::npos) {
    throw bad_input("nvcc cannot take {} as an include directory, because of its '{}'. Copy the headers elsewhere, and "
                    "name that directory with --out.",
                    printable(directory.string()), printable(flag.substr(bad, 1)));
  }
  // nvcc runs the preprocessor through a shell.
  return {flag, "-Xcompiler=" + (is_one_shell_word(flag) ? flag : '"' + flag + '"')};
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
                                 .check_typed_arch = check_typed_sm,
                                 .known_architectures =
                                     join(sm_names(), ", ") + ", any other that the installed CUDA knows",
                                 .usual_arch = 90,
                                 .macro_scale = 10,
                                 .arch_flag = "-arch=",
                                 .include_flags = nvcc_include_flags,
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
