#include "codegen/headers.hpp"

namespace primtune {

FileTree render_headers(const Choices& choices) {
  FileTree files;
  for (const Platform* platform : platforms()) {
    Choices own = choices;
    std::erase_if(own, [&](const auto& entry) { return entry.first.arch.platform != platform; });
    if (!own.empty() || platform == default_platform()) {
      files.merge(platform->render_headers(own));
    }
  }
  for (auto& [name, contents] : files) {
    contents.insert(0, banner);
  }
  return files;
}

} // namespace primtune
