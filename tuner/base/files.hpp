#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace primtune {

namespace fs = std::filesystem;

// Contents by relative path.
using FileTree = std::map<std::string, std::string>;

std::string read_file(const fs::path& path);
std::optional<std::string> read_file_if_present(const fs::path& path);

// A file written aside, which takes the place of `path` only on commit(), so that no reader sees half of it.
class StagedFile {
public:
  StagedFile(fs::path path, std::string_view contents);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  void commit();

private:
  fs::path path_;
  fs::path aside_;
};

void write_file(const fs::path& path, std::string_view contents);
void write_tree(const fs::path& root, const FileTree& files);

class TemporaryDirectory {
public:
  explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path());
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

std::string last_system_error();

} // namespace primtune
