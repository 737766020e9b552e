#include "base/files.hpp"

#include "base/error.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace primtune {
namespace {

void make_directories(const fs::path& path) {
  std::error_code error;
  if (!path.empty() && !fs::create_directories(path, error) && error) {
    throw bad_input("cannot create the directory {}: {}", path.string(), error.message());
  }
}

} // namespace

std::string last_system_error() { return std::generic_category().message(errno); }

std::string read_file(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    throw bad_input("cannot read {}: it is a directory", path.string());
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw bad_input("cannot read {}: {}", path.string(), last_system_error());
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

std::optional<std::string> read_file_if_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) ? std::optional(read_file(path)) : std::nullopt;
}

StagedFile::StagedFile(fs::path path, std::string_view contents) : path_(std::move(path)) {
  static std::atomic<int> count = 0;
  make_directories(path_.parent_path());
  aside_ = path_.parent_path() / fmt::format(".{}.{}-{}.part", path_.filename().string(), getpid(), count++);
  std::ofstream file(aside_, std::ios::binary);
  if (!file) {
    throw bad_input("cannot write {}: {}", path_.string(), last_system_error());
  }
  file << contents;
  file.close();
  if (!file) {
    const std::string cause = last_system_error();
    unlink(aside_.c_str());
    throw failure("cannot write {}: {}", path_.string(), cause);
  }
}

StagedFile::~StagedFile() { unlink(aside_.c_str()); }

void StagedFile::commit() {
  std::error_code error;
  fs::rename(aside_, path_, error);
  if (error) {
    throw bad_input("cannot write {}: {}", path_.string(), error.message());
  }
}

void write_file(const fs::path& path, std::string_view contents) { StagedFile(path, contents).commit(); }

void write_tree(const fs::path& root, const FileTree& files) {
  for (const auto& [name, contents] : files) {
    write_file(root / name, contents);
  }
}

TemporaryDirectory::TemporaryDirectory(const fs::path& parent) {
  make_directories(parent);
  std::string name = (parent / "primtune-XXXXXX").string();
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
