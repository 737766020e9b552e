#include "base/files/files.hpp"

#include "base/files/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace primtune {

Error write_error(std::string_view action, const fs::path& path, int error) {
  const std::string text =
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
  if (is_lack_of_space(error)) {
    return missing("{}. Make room there, and run the same command again.", text);
  }
  return {error == EIO ? ExitStatus::failed : ExitStatus::bad_input, text};
}

void make_directories(const fs::path& path) {
  std::error_code error;
  if (!path.empty() && !fs::create_directories(path, error) && error) {
    throw write_error("create the directory", path, error.value());
  }
}

std::string last_system_error() { return std::generic_category().message(errno); }

bool is_lack_of_space(int error) { return error == ENOSPC || error == EDQUOT || error == EFBIG; }

Descriptor::~Descriptor() { static_cast<void>(close()); }

bool Descriptor::write_all(std::string_view contents) const {
  while (!contents.empty()) {
    const ssize_t written = write(number_, contents.data(), contents.size());
    if (written < 0) {
      return false;
    }
    contents.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

std::vector<fs::path> entries_of(const fs::path& directory) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

std::string read_file(const fs::path& path, std::uintmax_t limit_mib) {
  std::error_code error;
  if (fs::is_directory(path, error)) {
    throw bad_input("cannot read {}: it is a directory", path.string());
  }
  const auto require_within_limit = [&](std::uintmax_t bytes) {
    if (bytes > (limit_mib << 20U)) {
      throw bad_input("cannot read {}: it is larger than the limit of {} MiB", path.string(), limit_mib);
    }
  };
  // A pipe has no size, and neither has a file that another process has just removed.
  if (const std::uintmax_t size = fs::file_size(path, error); !error) {
    require_within_limit(size);
  }
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string contents;
  std::array<char, 16384> buffer{};
  while (true) {
    const ssize_t size = file.get() < 0 ? -1 : read(file.get(), buffer.data(), buffer.size());
    if (size < 0) {
      throw bad_input("cannot read {}: {}", path.string(), last_system_error());
    }
    if (size == 0) {
      return contents;
    }
    require_within_limit(contents.size() + static_cast<std::size_t>(size));
    contents.append(buffer.data(), static_cast<std::size_t>(size));
  }
}

std::optional<std::string> read_file_if_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) ? std::optional(read_file(path)) : std::nullopt;
}

void write_file(const fs::path& path, std::string_view contents) { StagedFile(path, contents).commit(); }

void write_tree(const fs::path& root, const FileTree& files) {
  for (const auto& [name, contents] : files) {
    write_file(root / name, contents);
  }
}

TemporaryDirectory::TemporaryDirectory(const fs::path& parent, std::string_view prefix) {
  make_directories(parent);
  std::string name = (parent / prefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw missing("cannot create a directory in {}: {}", parent.string(), last_system_error());
  }
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace primtune
