// A user's type, by its name and as results hold it. Whatever is accepted reaches a header as code.
#include "fuzz/refusal.hpp"
#include "model/types/custom.hpp"
#include "model/types/type_name.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace primtune;
  const std::string text(data, data + size);
  read_or_refuse([&] {
    const std::string name = parse_type_name(text);
    forward_declaration(name);
    if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:<>, -") !=
        std::string::npos) {
      std::abort();
    }
  });
  read_or_refuse([&] { parse_definition(text); });
  return 0;
}
