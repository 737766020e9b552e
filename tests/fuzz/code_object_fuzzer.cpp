// AMD's code objects.
#include "fuzz/refusal.hpp"
#include "platforms/rocm/code_object.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace primtune;
  const std::string text(data, data + size);
  read_or_refuse([&] { read_code_objects(text); }, ExitStatus::failed);
  return 0;
}
