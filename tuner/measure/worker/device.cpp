#include "measure/worker/device.hpp"

#include "base/process.hpp"

#include <filesystem>

namespace primtune {
namespace {

// The platform has GPUs, but not that many.
struct OrdinalOutOfRange : Error {
  explicit OrdinalOutOfRange(const Error& error) : Error(error) {}
};

} // namespace

void require_ordinal(int ordinal, int count, const Platform& platform) {
  if (ordinal < count) {
    return;
  }
  std::string restrictions;
  Strings variables = platform.more_visibility_variables;
  variables.push_back(platform.visibility_variable);
  for (const std::string& name : variables) {
    if (const std::optional<std::string> value = environment_variable(name.c_str())) {
      restrictions += fmt::format(" {} {}={}", restrictions.empty() ? "under" : "and", name, printable(*value));
    }
  }
  throw OrdinalOutOfRange(missing("there is no GPU {}: {} sees {}{}, which --device numbers from 0", ordinal,
                                  platform.runtime, count, restrictions));
}

std::unique_ptr<Device> open_device(const Platform* platform, int ordinal) {
  try {
    return (platform != nullptr ? platform : default_platform())->open_device(ordinal);
  } catch (const OrdinalOutOfRange&) {
    throw;
  } catch (const Error&) {
    for (const Platform* other : platforms()) {
      if (std::error_code ignored; platform == nullptr && fs::exists(other->kernel_driver, ignored)) {
        return other->open_device(ordinal);
      }
    }
    throw;
  }
}

} // namespace primtune
