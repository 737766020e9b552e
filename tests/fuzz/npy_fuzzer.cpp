// The header of a .npy file.
#include "fuzz/refusal.hpp"
#include "workloads/npy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace primtune;
  const std::string text(data, data + size);
  read_or_refuse([&] { parse_npy_header(text); });
  return 0;
}
