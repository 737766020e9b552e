// An export, and the policies in it.
#include "codegen/headers.hpp"
#include "db/exchange.hpp"
#include "db/results_files.hpp"
#include "fuzz/refusal.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace primtune;
  const std::string text(data, data + size);
  read_or_refuse([&] {
    std::vector<Sourced<Decision>> decisions;
    for (const Results& group : read_export(text, "input")) {
      for (const Decision& decision : group.decisions) {
        validate(group.provenance, decision, "input");
        decisions.push_back({group.provenance, decision});
      }
    }
    render_headers(choices_from(decisions));
  });
  return 0;
}
