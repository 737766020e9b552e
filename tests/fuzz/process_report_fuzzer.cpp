// What a recorded process hands back.
#include "fuzz/refusal.hpp"
#include "record/process_report.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  primtune::read_or_refuse([&] { primtune::parse_process_report(text); });
  return 0;
}
