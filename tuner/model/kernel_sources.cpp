#include "model/kernel_sources.hpp"

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace primtune {

FileTree kernel_sources(Vendor vendor) {
  const bool is_amd = vendor == Vendor::amd;
  FileTree sources = embedded_tree("kernels/");
  std::erase_if(sources, [&](const auto& file) {
    return is_amd ? file.first.starts_with("cub/") || file.first.starts_with("native/")
                  : file.first.starts_with("rocprim/");
  });
  // The kernels share their type names and their policy types with the generated headers.
  const Strings shared = is_amd ? Strings{"*/types.hpp", "*/knobs.hpp"}
                                : Strings{"*/types.cuh", "*/user.cuh", "*/row.cuh", "*_row.cuh", "*/native_op.cuh"};
  for (const auto& [name, contents] :
       embedded_tree(is_amd ? "tuner/codegen/templates_rocprim/" : "tuner/codegen/templates/")) {
    if (matches_any_glob(shared, name)) {
      sources[name] = contents;
    }
  }
  constexpr std::string_view standard_headers =
      "algorithm array assert.h cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring float.h functional "
      "limits limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h tuple utility";
  for (const std::string& name : is_amd ? Strings{} : split(standard_headers, ' ')) {
    sources[fmt::format("{}/{}", user_stand_ins, name)] = "#include \"../standard_library.cuh\"\n";
  }
  return sources;
}

std::string hash_sources(const FileTree& sources) {
  Hash hash;
  for (const auto& [name, contents] : sources) {
    hash.add(name).add(contents);
  }
  return hash.short_hex();
}

} // namespace primtune
