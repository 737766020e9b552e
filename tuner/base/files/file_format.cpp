#include "base/files/file_format.hpp"

#include "base/embedded.hpp"
#include "base/files/installation.hpp"
#include "base/text.hpp"

#include <magic.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <utility>

namespace primtune {
namespace {

// libmagic also finds images, sounds and DOS programs in one file of raw numbers in forty, so only these count.
FileFormat format_by_mime_type(const std::string& type) {
  constexpr const char* unpack = "unpack it first";
  static const std::map<std::string, FileFormat> formats{
      {"application/json", {"JSON text"}},
      {"application/vnd.apache.arrow.file", {"an Arrow or Feather file"}},
      {"application/vnd.apache.parquet", {"a Parquet file"}},
      {"application/vnd.oasis.opendocument.spreadsheet", {"a spreadsheet"}},
      {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", {"a spreadsheet"}},
      {"application/vnd.sqlite3", {"an SQLite database"}},
      {"application/x-7z-compressed", {"a 7-Zip archive", unpack}},
      {"application/x-bzip2", {"compressed with bzip2", unpack}},
      {"application/x-gzip", {"compressed with gzip", unpack}},
      {"application/x-hdf5", {"an HDF5 file"}},
      {"application/x-lz4", {"compressed with LZ4", unpack}},
      {"application/x-matlab-data", {"a MATLAB file"}},
      {"application/x-python-pickle", {"a Python pickle"}},
      {"application/x-rar", {"a RAR archive", unpack}},
      {"application/x-safetensors", {"a safetensors file"}},
      {"application/x-tar", {"a tar archive", unpack}},
      {"application/x-xz", {"compressed with xz", unpack}},
      {"application/zip", {"a zip archive"}},
      {"application/zstd", {"compressed with Zstandard", unpack}},
      {"audio/x-wav", {"a WAV file"}},
      {"image/png", {"a PNG image"}},
      {"text/csv", {"CSV text"}},
      {"text/html", {"a web page"}},
      {"text/x-git-lfs-pointer", {"a Git LFS pointer", "fetch the file with `git lfs pull`"}}};
  return formats.contains(type) ? formats.at(type) : FileFormat{};
}

// A null `rules` means libmagic's own database. Nothing is returned if they cannot be loaded.
std::optional<FileFormat> ask_libmagic(const fs::path& file, const char* rules) {
  const std::unique_ptr<magic_set, decltype(&magic_close)> magic(
      magic_open(MAGIC_MIME | MAGIC_SYMLINK | MAGIC_ERROR | MAGIC_NO_CHECK_ELF | MAGIC_NO_CHECK_CDF), magic_close);
  if (!magic || magic_load(magic.get(), rules) != 0) {
    return std::nullopt;
  }
  magic_setparam(magic.get(), MAGIC_PARAM_BYTES_MAX, &judged_bytes);
  // It has no answer for bytes that lead one of its rules astray.
  const char* const answer = magic_file(magic.get(), file.c_str());
  const std::string mime = answer != nullptr ? answer : "; charset=binary";
  FileFormat format = format_by_mime_type(mime.substr(0, mime.find(';')));
  format.charset = mime.substr(mime.rfind('=') + 1);
  return format;
}

// Our rules come first. The answer is not sure if they do not know the file and libmagic's database is missing.
std::pair<FileFormat, bool> format_and_whether_sure(const fs::path& file) {
  // libmagic compiles rules only from a file.
  const std::string& rules = embedded_files().at("tuner/base/files/formats.magic");
  const Descriptor in_memory(memfd_create("rules", MFD_CLOEXEC));
  const bool is_written = std::cmp_equal(write(in_memory.get(), rules.data(), rules.size()), rules.size());
  const auto ours =
      is_written ? ask_libmagic(file, fmt::format("/proc/self/fd/{}", in_memory.get()).c_str()) : std::nullopt;
  if (!ours) {
    throw missing("libmagic cannot load primtune's rules: {}", last_system_error());
  }
  // A wheel brings the database that its copy of libmagic was made for.
  const std::optional<fs::path> database = find_shipped("share/primtune/magic.mgc");
  const auto best = ours->name.empty() ? ask_libmagic(file, database ? database->c_str() : nullptr) : ours;
  return {best.value_or(*ours), best.has_value()};
}

} // namespace

FileFormat format_of(const fs::path& file) {
  const auto [format, is_sure] = format_and_whether_sure(file);
  if (!is_sure) {
    throw missing("libmagic's database, which tells what a file holds, is missing. Install it (on Debian: apt-get "
                  "install libmagic-mgc)");
  }
  return format;
}

std::string why_not_json(const fs::path& file, const std::string& otherwise) {
  // What was in a pipe is gone.
  if (std::error_code absent; !fs::is_regular_file(file, absent) || fs::is_empty(file, absent)) {
    return otherwise;
  }
  const auto [name, remedy, charset] = format_and_whether_sure(file).first;
  if (charset.starts_with("utf-16") || charset.starts_with("utf-32")) {
    return fmt::format("it is {} text; save it as UTF-8", upper(charset.substr(0, 6)));
  }
  if (!name.empty() && name != "JSON text" && name != "CSV text") { // broken JSON may look like either
    return fmt::format("it is {}{}{}", name, remedy.empty() ? "" : "; ", remedy);
  }
  return charset == "us-ascii" || charset == "utf-8" ? otherwise : "it is not UTF-8 text: " + otherwise;
}

} // namespace primtune
