// What a file holds, as libmagic judges by its contents.
#pragma once

#include "base/files/files.hpp"

namespace primtune {

// How much of a file's start is judged.
inline constexpr std::size_t judged_bytes = std::size_t{1} << 16U;

struct FileFormat {
  // Set only for a format that plain numbers are not mistaken for: "a zip archive".
  std::string name;
  // What to do with a file of that format, if it only wraps another: "unpack it first".
  std::string remedy;
  // As MIME names it, or "binary". Bytes that merely could be text have one too.
  std::string charset;
};

// Throws an Error if libmagic's database is missing.
FileFormat format_of(const fs::path& file);

// For a file that could not be parsed as JSON: what it is instead, and what to do. `otherwise` is the parser's cause.
std::string why_not_json(const fs::path& file, const std::string& otherwise);

} // namespace primtune
