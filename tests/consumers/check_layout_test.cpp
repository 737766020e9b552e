// scripts/check-layout, on a made-up checkout.
#include "support/sandbox.hpp"

#include <fmt/format.h>

namespace primtune::testing {
namespace {

class CheckLayout : public Sandbox {
protected:
  // Checks a sound checkout with these files added.
  [[nodiscard]] Ran check_with(FileTree files) const {
    files.insert({{"db/store.cpp", "#include \"base/text.hpp\"\n#include <sys/stat.h>\n"},
                  {"kernels/include/scan.cuh", "namespace cub {}\n"},
                  {"tuner/base/text.hpp", "std::unique_ptr<Ship> /*for CUDA*/ cube = \"//\"; // nvcc's scan\n"},
                  {"tuner/codegen/manifest.cpp", "line.at(\"cccl\");\n"},
                  {"tuner/operations/histogram/operation.hpp", "Operation operation{.prefix = \"hist\"};\n"},
                  {"tuner/operations/histogram/shared_bins.cpp", "#include \"platforms/cuda/platform.hpp\"\n"}});
    fs::remove_all(path("checkout"));
    write_tree(path("checkout"), files);
    return run({source_path("scripts/check-layout"), "checkout"});
  }

  void expect_breach(const FileTree& files, const std::string& message) const {
    const Ran ran = check_with(files);
    EXPECT_TRUE(exits(ran, 1)) << message;
    EXPECT_THAT(ran.out, ::testing::EndsWith(message + "\n"));
    EXPECT_EQ(occurrences(ran.out, "\n"), 1) << ran.out;
  }
};

TEST_F(CheckLayout, IncludesPointOneWay) {
  EXPECT_TRUE(exits(check_with({}), 0));
  expect_breach({{"db/a.cpp", "\n#include \"tune/tune.hpp\"\n"}}, "db/a.cpp:2: db may not include from tune");
  expect_breach({{"tuner/cli/a.cpp", "#include <platforms/all.hpp>\n"}}, "cli may not include from platforms");
  expect_breach({{"tuner/base/a.cpp", "#include \"../cli/parse.hpp\"\n"}}, "base may not include from ..");
  expect_breach({{"tuner/misc/a.cpp", "\n"}}, "misc is not among the layers in scripts/check-layout");
}

TEST_F(CheckLayout, NoFolderIsCrowded) {
  FileTree files;
  for (int i = 0; i < 25; ++i) {
    files[fmt::format("kernels/harness/{}.cuh", i)] = "";
  }
  EXPECT_TRUE(exits(check_with(files), 0));
  files["kernels/harness/more.cuh"] = "";
  expect_breach(files, "kernels/harness: it has 26 files, and may have 25");
}

TEST_F(CheckLayout, NoTwoTypesHaveOneName) {
  const auto within = [](const std::string& space, const std::string& code) {
    return "namespace " + space + "{\n" + code + "\n} // namespace\n";
  };
  const std::string depth = within("primtune ", "enum class Depth { brief };");
  const std::string hidden = within("primtune ", within("", "struct Depth {};"));
  EXPECT_TRUE(exits(check_with({{"db/a.hpp", depth},
                                {"db/b.cpp", hidden},
                                {"db/c.cpp", hidden},
                                {"db/d.hpp", within("primtune ", "class Depth;")},
                                {"db/e.hpp", within("primtune::inner ", "struct Depth {};")}}),
                    0));
  for (const char* twin : {"struct Depth {\n};", "template <class T> class Depth final : Base<T> {};"}) {
    expect_breach({{"db/a.hpp", depth}, {"tuner/tune/b.cpp", within("primtune ", within("", "") + twin)}},
                  "db/a.hpp defines primtune::Depth too");
  }
}

TEST_F(CheckLayout, TheEngineNamesNoVendorOperationOrImplementation) {
  for (const auto& [code, word] : {std::pair("class RealCudaDevice;", "Cuda"),
                                   {R"(say("https://a.b", "needs hipcc");)", "hipcc"},
                                   {R"(line.at("cccl");)", "cccl"},
                                   {R"(name == "hist.i32")", "hist"},
                                   {"bool is_histogram;", "histogram"},
                                   {"SharedBins kernel;", "Shared_Bins"}}) {
    expect_breach({{"tuner/tune/a.cpp", code}},
                  fmt::format("tuner/tune/a.cpp:1: only platforms, operations and inspect may name {}", word));
  }
}

} // namespace
} // namespace primtune::testing
