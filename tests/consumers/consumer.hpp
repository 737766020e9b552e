// Building real consumers with nvcc.
#pragma once

#include "support/made_up.hpp"
#include "support/sandbox.hpp"

#include <set>

namespace primtune::testing {

// Between them they have every enumerator and every delay constructor. programs/selection.cu spells them out again.
const std::vector<MadeUpRow>& taken_rows();

// Those that programs/four_calls.cu and programs/explicit_use.cu take.
std::vector<MadeUpRow> four_rows();

// Those that programs/size_classes.cu and programs/drop_in.cu take with PRIMTUNE_NATIVE. The last is Thrust's.
std::vector<MadeUpRow> rows_with_classes();

// The versions that scripts/install-cccl-versions supplies.
const Strings& cccl_versions();

// nvcc's flags for a test of which kernel a call takes: unoptimised device code takes half as long to compile. A kernel
// then calls its agent, whose name holds the policy.
Strings quickly();
Strings quickly_with(const fs::path& cccl);

// nvcc's flags for a program that prints its launches in place of making them.
Strings on_logging_runtime();

struct LoggedLaunch {
  std::string kernel;
  std::string threads;
  std::string start; // in_turn, overlapped or cluster
};

struct LoggedCall {
  std::int64_t reported_bytes = 0;
  std::vector<LoggedLaunch> launches;
};

class Consumer : public Sandbox {
protected:
  // Writes generated/ in the sandbox.
  void generate(const std::vector<Results>& results) const;

  // Compiles tests/consumers/programs/<program> to `output`, with warnings as errors.
  [[nodiscard]] Ran nvcc(const std::string& program, const Strings& flags, const std::string& output = "out") const;
  [[nodiscard]] std::string compiled(const std::string& program, const Strings& flags,
                                     const std::string& output = "out") const;

  // Runs ./out, which was built on_logging_runtime(), as on a card of `arch`. No call may fail.
  [[nodiscard]] std::map<std::string, LoggedCall> logged_calls(const std::string& arch = "90") const;

  // workloads.cu with and without `headers`, as tuned.o and stock.o.
  void compile_tuned_and_stock(const fs::path& headers, const Strings& flags) const;
};

// Runs for each of cccl_versions().
class OnEachCccl : public Consumer, public ::testing::WithParamInterface<std::string> {
protected:
  void SetUp() override;

  [[nodiscard]] static fs::path cccl() { return build_path("cccl") / GetParam(); }
};

std::string version_test_name(const ::testing::TestParamInfo<std::string>& version);

// The names of the kernels in PTX that hold `piece`.
inline std::set<std::string> kernel_names(const std::string& ptx, const std::string& piece) {
  std::set<std::string> names;
  for (const std::string& line : split(ptx, '\n')) {
    if (const std::size_t entry = line.find(".entry ");
        entry != std::string::npos && line.find(piece) != std::string::npos) {
      names.insert(line.substr(entry));
    }
  }
  return names;
}

// The headers' host functions that take a stream.
inline Strings launchers_in(const std::string& binary) {
  // Clang keeps a function's name only as the end of its section's.
  Strings names = mapped(split(binary, '\0'), [](const std::string& name) {
    return name.substr(name.starts_with(".rela.text._") ? name.find('_') : 0);
  });
  std::erase_if(names, [](const std::string& name) {
    return !name.starts_with("_ZN8primtune") || occurrences(name, "CUstream_st") == 0 ||
           occurrences(name, "is_captured") != 0;
  });
  return names;
}

// A function that launches kernels must have the build's architectures in its name, or the linker would share it with a
// file for other ones. CUB's namespace has them too.
inline void expect_launchers_to_name_their_architectures(const std::string& binary) {
  const Strings names = launchers_in(binary);
  EXPECT_THAT(names, ::testing::Contains(HasSubstr("8launcher")));
  EXPECT_THAT(names, ::testing::Each(::testing::AnyOf(HasSubstr("7TargetsI"), HasSubstr("_SM_"))));
}

} // namespace primtune::testing
