#pragma once

#include "base/files/files.hpp"
#include "base/text.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace primtune::testing {

using ::testing::HasSubstr;
using ::testing::Not;

// Tests run from the repository's root.
fs::path source_path(const fs::path& relative);

// A sanitized test starts sanitized programs, unless it asks for the plain ones.
enum class Programs { like_the_test, plain };
fs::path build_path(const fs::path& relative, Programs programs = Programs::like_the_test);

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

// A directory of its own for each test, and programs that run in it.
class Sandbox : public ::testing::Test {
protected:
  // For a test of their speed, or one that repeats the same run many times.
  void use_plain_programs() { programs_ = Programs::plain; }

  [[nodiscard]] fs::path path(const fs::path& relative = {}) const { return directory_.path() / relative; }
  [[nodiscard]] Strings in_sandbox(const Strings& command) const;
  [[nodiscard]] Ran run(const Strings& command) const;

  [[nodiscard]] Ran primtune(const Strings& words) const;
  // `fake` is a JSON object of fakes::Settings.
  [[nodiscard]] Strings on_fakes(const Strings& words, const std::string& fake = "{}") const;
  [[nodiscard]] Ran fake(const Strings& words, const std::string& fake = "{}") const {
    return run(on_fakes(words, fake));
  }

  [[nodiscard]] FileTree tree(const fs::path& relative) const;

private:
  TemporaryDirectory directory_;
  Programs programs_ = Programs::like_the_test;
};

::testing::AssertionResult exits(const Ran& ran, int status);

Strings operator+(Strings first, const Strings& second);

std::size_t occurrences(const std::string& text, const std::string& piece);

} // namespace primtune::testing
