#pragma once

#include "base/error.hpp"
#include "base/values.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

namespace primtune {

namespace fs = std::filesystem;

// Contents by relative path.
using FileTree = std::map<std::string, std::string>;

// Owns what open() returned, even if that is -1.
class Descriptor : NotCopied {
public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool write_all(std::string_view contents) const;
  // A network file system may report only here that a write failed.
  [[nodiscard]] bool close();

private:
  int number_;
};

// Whether a path leads nowhere but below the directory that it is taken from.
inline bool is_inside(const fs::path& relative) {
  return relative.is_relative() && std::ranges::count(relative, fs::path("..")) == 0;
}

// As many as can be listed, in no order.
std::vector<fs::path> entries_of(const fs::path& directory);

// Several times a full export of every suite, which is the largest file that is usually read whole.
inline constexpr std::uintmax_t largest_file_mib = 1024;

// A file over the limit is refused unread. A pipe has no size, so it is read until it passes the limit.
std::string read_file(const fs::path& path, std::uintmax_t limit_mib = largest_file_mib);
std::optional<std::string> read_file_if_present(const fs::path& path);

void make_directories(const fs::path& path);

// Each file is replaced in one step, so that no reader sees half of it.
void write_file(const fs::path& path, std::string_view contents);
void write_tree(const fs::path& root, const FileTree& files);

class TemporaryDirectory : NotCopied {
public:
  explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path(),
                              std::string_view prefix = "primtune-");
  ~TemporaryDirectory();

  [[nodiscard]] const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

std::string last_system_error();

// Whether an errno value means a full disk, a quota or a limit on the size of files.
bool is_lack_of_space(int error);

// Reads "cannot ACTION PATH: CAUSE", and has the exit status that the errno value calls for.
Error write_error(std::string_view action, const fs::path& path, int error);

} // namespace primtune
