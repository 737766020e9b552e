// A workload file, with its loose JSON and its sizes.
#include "fuzz/refusal.hpp"
#include "workloads/workload_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace primtune;
  const std::string text(data, data + size);
  static const TemporaryDirectory empty;
  // A path from the root, or one that climbs, would have it read this machine's files.
  if (text.find_first_of("~\\") == std::string::npos && text.find("\"/") == std::string::npos &&
      text.find("../") == std::string::npos) {
    read_or_refuse([&] { parse_workload_file(text, empty.path(), Family{}); });
  }
  return 0;
}
