#include "support/sandbox.hpp"

#include "base/process.hpp"

namespace primtune::testing {

fs::path source_path(const fs::path& relative) { return fs::current_path() / relative; }

fs::path build_path(const fs::path& relative, Programs programs) {
  const fs::path own = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const bool is_plain = fs::exists(own / "CMakeCache.txt");
  const bool has_two_builds = relative == "primtune" || relative == "tests/primtune_on_fakes";
  return (is_plain || (has_two_builds && programs == Programs::like_the_test) ? own : own.parent_path()) / relative;
}

Strings Sandbox::in_sandbox(const Strings& command) const {
  return Strings{"env", "-C", path(), "XDG_CACHE_HOME=" + path("cache").string()} + command;
}

Ran Sandbox::run(const Strings& command) const {
  const TemporaryDirectory streams;
  const fs::path err = streams.path() / "err";
  const Finished finished = run_program(Strings{"sh", "-c", R"(exec "$@" 2>"$0")", err} + in_sandbox(command));
  return {finished.status, finished.output, read_file(err)};
}

Ran Sandbox::primtune(const Strings& words) const { return run(Strings{build_path("primtune", programs_)} + words); }

Strings Sandbox::on_fakes(const Strings& words, const std::string& fake) const {
  // Fake binaries must not be found where real ones are looked for.
  const std::string cache = "XDG_CACHE_HOME=" + path("fake-cache").string();
  return Strings{"env", cache, "PRIMTUNE_FAKE=" + fake, build_path("tests/primtune_on_fakes", programs_)} + words;
}

FileTree Sandbox::tree(const fs::path& relative) const {
  FileTree files;
  for (const auto& entry : fs::recursive_directory_iterator(path(relative))) {
    if (entry.is_regular_file()) {
      files[entry.path().lexically_relative(path(relative))] = read_file(entry.path());
    }
  }
  return files;
}

::testing::AssertionResult exits(const Ran& ran, int status) {
  if (ran.status == status) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "status " << ran.status << ", not " << status << "\n" << ran.out << ran.err;
}

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::size_t occurrences(const std::string& text, const std::string& piece) {
  std::size_t count = 0;
  for (std::size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) {
    ++count;
  }
  return count;
}

} // namespace primtune::testing
