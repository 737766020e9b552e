// Gives the same bytes to each reader behind `primtune inspect`: as a binary, as mangled names, and as a demangled one.
#include "fuzz/refusal.hpp"
#include "inspect/listing.hpp"
#include "inspect/rows/known_types.hpp"
#include "inspect/type_names.hpp"

#include <nlohmann/json.hpp>

#include <cstdlib>
#include <sstream>

namespace primtune {
namespace {

void fuzz_demangled_name(const std::string& text) {
  if (const std::optional<FoundCall> call = read_call(text)) {
    for (const int arch : {75, 90, 100, 120}) {
      stock_policy(*call, call->series, Arch{arch});
    }
    CompiledCall::of(*call);
  }
  for (const KernelSignature& signature : kernel_signatures()) {
    if (const std::optional<FoundCall> call = read_thrusts_call(signature, text)) {
      CompiledCall::of(*call);
    }
  }
  NativeKernels().add(text);
  if (known_size(known_value_type(text).value_or(text)).value_or(1) < 1) {
    std::abort();
  }
  if (suggested_name(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    std::abort();
  }
}

void fuzz_binary(const std::string& bytes) {
  Inventory inventory;
  const ObjectVisitor add = [&](const ObjectFile& object) { inventory.add(object); };
  std::istringstream stream(bytes);
  const Extent file(stream, "input");
  if (file.starts_with("!<arch>\n")) {
    read_archive(file, add);
  } else if (file.starts_with("!<thin>\n")) {
    thin_archive_members(file); // and no further, since that would open whatever files it names
  } else if (!visit_if_object(file, add)) {
    ObjectFile object;
    NameScanner scanner([&](std::string_view name) { object.kernels.emplace(name); });
    scanner.feed(bytes);
    scanner.finish();
    add(object);
  }
  const KnownRows rows({}, "no rows");
  if (!nlohmann::json::accept(workload_listing(inventory, rows)) || inventory_summary(inventory, rows).empty()) {
    std::abort();
  }
}

} // namespace
} // namespace primtune

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  primtune::fuzz_demangled_name(bytes);
  primtune::read_or_refuse([&] { primtune::fuzz_binary(bytes); });
  return 0;
}
