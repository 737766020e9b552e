#include "base/files/staged_file.hpp"
#include "cli/steps.hpp"
#include "db/store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>

namespace primtune {
namespace {

bool means_standard_output(const fs::path& path) { return path.empty() || path == "-"; }

bool writes_to(int descriptor, const fs::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

// The descriptor of this process that `path` stands for. A link such as /dev/fd/3 can stand for any. A file's own name
// stands only for standard output or error, because a script may hold a file open just to lock it.
std::optional<int> open_stream_at(const fs::path& path) {
  std::error_code ignored;
  const bool is_link = fs::is_symlink(path, ignored);
  for (const fs::path& entry : entries_of("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.filename());
    if ((is_link || descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) && writes_to(descriptor, path)) {
      return descriptor;
    }
  }
  return std::nullopt;
}

void write_and_close(Descriptor file, const fs::path& path, std::string_view contents) {
  if (file.get() < 0 || !file.write_all(contents) || !file.close()) {
    throw write_error("write", path, errno);
  }
}

// The file that is replaced, which a link leads to.
fs::path replaceable_file(const fs::path& path) {
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) {
    throw write_error("write", path, EISDIR);
  }
  fs::path target = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
  if (target.empty()) {
    throw write_error("follow the link", path, error.value());
  }
  // Renaming asks only for the right to change the directory, and would replace a file that the user has protected.
  if (faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) != 0 && errno != ENOENT) {
    throw write_error("write", path, errno);
  }
  return target;
}

void replace_file(const fs::path& path, std::string_view contents) {
  const fs::path target = replaceable_file(path);
  remove_abandoned_staged_files(fs::absolute(target).parent_path());
  StagedFile(target, contents, StagedFile::Written::on_disk).commit();
}

bool would_lose_contents(const fs::path& path, std::string_view contents) {
  std::error_code ignored;
  if (means_standard_output(path) || !fs::is_regular_file(path, ignored) || open_stream_at(path)) {
    return false;
  }
  const std::uintmax_t size = fs::file_size(path);
  return size != 0 && (size != contents.size() || read_file(path) != contents);
}

void protect_results(const Arguments& arguments, const fs::path& path) {
  std::error_code ignored;
  const auto is_the_output = [&](const fs::path& input) { return fs::equivalent(input, path, ignored); };
  if (is_sqlite_file(path) || std::ranges::any_of(arguments.results_files(), is_the_output)) {
    throw bad_input("{} is a database or an input, and writing there would overwrite it", path.string());
  }
}

} // namespace

void check_output_file(const Arguments& arguments, const fs::path& path) {
  if (means_standard_output(path)) {
    return;
  }
  protect_results(arguments, path);
  if (std::error_code ignored; !open_stream_at(path) && !fs::is_other(path, ignored)) {
    const StagedFile never_committed(replaceable_file(path), "");
  }
}

void write_output_file(const Arguments& arguments, const fs::path& path, std::string_view contents) {
  if (means_standard_output(path)) {
    std::cout << contents;
    return;
  }
  protect_results(arguments, path);
  std::error_code ignored;
  if (const std::optional<int> stream = open_stream_at(path)) {
    std::cout.flush();
    // A copy of the descriptor shares its position in the file. Opening the path again would start from the beginning.
    write_and_close(Descriptor(fcntl(*stream, F_DUPFD_CLOEXEC, 0)), path, contents);
  } else if (fs::is_other(path, ignored)) {
    write_and_close(Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)), path, contents);
  } else {
    replace_file(path, contents);
  }
}

void write_output_without_results(const Arguments& arguments, std::string_view contents, std::string_view why) {
  if (would_lose_contents(arguments.output, contents)) {
    throw bad_input("{}. Nothing was written, and {} is left as it is.", why, arguments.output);
  }
  std::cerr << why << '\n';
  write_output_file(arguments, arguments.output, contents);
}

} // namespace primtune
