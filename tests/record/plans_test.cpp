// What is read from each kernel, against CCCL's own sources and real kernels' names.
#include "consumers/consumer.hpp"
#include "model/inputs/segments.hpp"
#include "model/workload_names.hpp"
#include "platforms/cuda/recording/kernel_rules.hpp"
#include "platforms/cuda/recording/recorder.hpp"
#include "record/scripts.hpp"
#include "record/shapes.hpp"

namespace primtune::testing {
namespace {

using ::testing::AnyOf;

std::string without_comments(std::string_view text) {
  std::string code;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '/' && text.substr(at, 2) == "/*") {
      at = text.find("*/", at) + 1;
    } else if (text[at] == '/' && text.substr(at, 2) == "//") {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else {
      code += text[at];
    }
  }
  return code;
}

// The last word of each item in the list that starts at `text`'s bracket. A parameter with no name gives its type.
Strings last_words(std::string_view text) {
  Strings items(1);
  int depth = 0;
  for (const char each : text) {
    depth += each == '(' || each == '<' ? 1 : (each == ')' || each == '>' ? -1 : 0);
    if (depth == 0) {
      break;
    }
    if (depth == 1 && each == ',') {
      items.emplace_back();
    } else {
      items.back() += std::isalnum(each) != 0 || each == '_' || each == '=' ? each : ' ';
    }
  }
  return mapped(items, [](const std::string& item) { return split(trim(split(item, '=').front()), ' ').back(); });
}

// The parameters of each declaration of a kernel in a version of CCCL.
std::multimap<std::string, Strings> declared_kernels(const fs::path& cccl) {
  std::multimap<std::string, Strings> kernels;
  for (const auto& file : fs::recursive_directory_iterator(cccl / "cub/device/dispatch")) {
    const std::string code = file.is_regular_file() ? without_comments(read_file(file.path())) : "";
    for (std::size_t at = code.find("KERNEL_ATTRIBUTES"); at != std::string::npos;
         at = code.find("KERNEL_ATTRIBUTES", at + 1)) {
      const std::size_t name = code.find("void", at) + 4;
      std::size_t list = code.find('(', name);
      // Launch bounds may stand on either side of `void`.
      if (const std::string first = trim(code.substr(name, list - name)); first == "__launch_bounds__") {
        const std::size_t end = code.find("Kernel(", list);
        const std::size_t begin = code.find_last_of(" \n", end);
        kernels.emplace(trim(code.substr(begin, end + 6 - begin)), last_words(std::string_view(code).substr(end + 6)));
      } else {
        kernels.emplace(first, last_words(std::string_view(code).substr(list)));
      }
    }
  }
  return kernels;
}

void expect_rule_to_fit(const KernelRule& rule, const Strings& names) {
  const auto name_at = [&](int place) { return names.at(static_cast<std::size_t>(place)); };
  if (rule.count >= 0 && rule.offsets >= 0) {
    EXPECT_EQ(name_at(rule.count), "num_segments");
  } else if (rule.count >= 0) {
    EXPECT_THAT(name_at(rule.count), AnyOf("num_items", "kernel_num_items", "keys_count", "OffsetT"));
  }
  if (rule.keys >= 0) {
    EXPECT_THAT(name_at(rule.keys), AnyOf("d_keys_in", "d_in"));
  }
  if (rule.flags >= 0) {
    EXPECT_EQ(name_at(rule.flags) + " " + name_at(rule.kept_count), "d_flags d_num_selected_out");
  }
  if (rule.offsets >= 0) {
    EXPECT_EQ(name_at(rule.offsets) + " " + name_at(rule.offsets + 1), "d_begin_offsets d_end_offsets");
  }
  if (rule.first_bit >= 0) {
    EXPECT_EQ(name_at(rule.first_bit), "current_bit");
    EXPECT_THAT(name_at(rule.first_bit + 1), AnyOf("pass_bits", "num_bits"));
  }
}

TEST(RecordRules, FitTheSourcesOfEveryCccl) {
  std::set<std::string> seen;
  for (const std::string& version : cccl_versions()) {
    for (const auto& [kernel, names] : declared_kernels(build_path("cccl") / version)) {
      SCOPED_TRACE(fmt::format("{} in {}", kernel, version));
      seen.insert(kernel);
      if (const KernelRule* rule = rule_for(kernel, names.size())) {
        expect_rule_to_fit(*rule, names);
      } else {
        // The loops over extents share their names with the plain ones.
        EXPECT_TRUE(any_rule_for(kernel) == nullptr || kernel == "static_kernel" || kernel == "dynamic_kernel");
      }
    }
  }
  for (const KernelRule& rule : kernel_rules()) {
    EXPECT_TRUE(seen.contains(rule.kernel) || rule.kernel.ends_with("Agent") || rule.is_native) << rule.kernel;
  }
}

TEST(RecordRules, FitThrustsLaunchOfReduceByKeyInEveryCccl) {
  for (const std::string& version : cccl_versions()) {
    const std::string code = read_file(build_path("cccl") / version / "thrust/system/cuda/detail/reduce_by_key.h");
    const Strings passed = last_words(code.substr(code.find('(', code.find("rbka.launch"))));
    const KernelRule* rule = rule_for("ReduceByKeyAgent", passed.size());
    ASSERT_NE(rule, nullptr) << version;
    EXPECT_EQ(passed.at(static_cast<std::size_t>(rule->count)), "num_items") << version;
    EXPECT_EQ(passed.at(static_cast<std::size_t>(rule->keys)), "keys_input_it") << version;
  }
}

TEST(RecordPlans, ReadACountInAWrappedNamespace) {
  const std::string kernel = kernel_with({"DeviceScanKernel"}, "wrapped_3.4.txt");
  const injected::WatchPlan plan = plan_cuda_launch(kernel, {8, 8, 8, 4, 1, 1, 8, 4});
  ASSERT_EQ(plan.counts.size(), 1);
  EXPECT_EQ(std::pair(plan.counts[0].parameter, plan.counts[0].bytes), std::pair(6UL, 8UL));
  EXPECT_THAT(name_cuda_calls({kernel}).at(0).workload, ::testing::StartsWith("scan."));
}

TEST(RecordPlans, ReadPastThePointerThatThrustPassesFirstForVeryWideItems) {
  const std::string kernel = kernel_with({"_vshmem", "llEEEv"}, "wide_items_3.0.txt");
  const injected::WatchPlan plan = plan_cuda_launch(kernel, {8, 8, 8, 8, 8, 8, 24, 1, 1, 8, 8});
  ASSERT_EQ(plan.counts.size(), 1);
  EXPECT_EQ(std::pair(plan.counts[0].parameter, plan.counts[0].bytes), std::pair(9UL, 8UL));
  EXPECT_EQ(std::pair(plan.keys.parameter, plan.element_bytes), std::pair(1UL, 4UL));
  EXPECT_EQ(name_cuda_calls({kernel}).at(0).api, "thrust::reduce_by_key");
}

TEST(RecordPlans, SampleOnlyPlainArrays) {
  const std::vector<std::size_t> job{56, 8, 8};
  EXPECT_EQ(plan_cuda_launch(kernel_with({"RunLengthsIs"}, "predicted_native_3.0.txt"), job).element_bytes, 2);
  // This iterator is as wide as a pointer, but reads what lies before it.
  EXPECT_EQ(
      plan_cuda_launch(kernel_with({"RunLengths", "reverse_iterator"}, "predicted_native_3.0.txt"), job).element_bytes,
      0);
  EXPECT_EQ(plan_cuda_launch(kernel_with({"4ScanI"}), {32, 8, 8}).element_bytes, 0);
}

TEST(RecordNames, TellTheCallOfEachNativeKernel) {
  Strings kernels = split(trim(read_file(source_path("tests/kernel_names/recorded_3.0.txt"))), '\n');
  std::erase_if(kernels, [](const std::string& name) { return occurrences(name, "run_tiles") == 0; });
  const auto described = [](const NamedCall& call) { return call.workload + " " + join(call.forms, " "); };
  EXPECT_THAT(mapped(name_cuda_calls(kernels), described),
              ::testing::UnorderedElementsAre("scan.i32.sum inclusive.offset32 inclusive.offset64",
                                              "scan.i64.sum inclusive.offset32 inclusive.offset64",
                                              "scan.f32.sum inclusive.offset32 inclusive.offset64",
                                              "scan.f64.sum inclusive.offset32 inclusive.offset64",
                                              "rle.i32.i32 offset32", "rbk.i32.f32.sum offset64"));
}

TEST(RecordNames, GiveEachKernelOfEveryCcclToOneCall) {
  for (const std::string& file : Strings{"2.8", "assorted_3.2", "assorted_3.5", "predicted_native_3.0"}) {
    const Strings kernels = split(trim(read_file(source_path("tests/kernel_names/" + file + ".txt"))), '\n');
    std::size_t named = 0;
    for (const NamedCall& call : name_cuda_calls(kernels)) {
      named += call.kernels.size();
      EXPECT_NE(call.api, "");
      EXPECT_NE(call.workload.empty(), call.obstacle.reason.empty()) << call.api << " " << call.types;
    }
    EXPECT_EQ(named, kernels.size()) << file;
  }
}

TEST(RecordShapes, FindTheDistributionThatMadeTheLengths) {
  const InputKind& inputs = parse_workload("segreduce.f32.sum").operation->inputs;
  const std::vector<std::pair<int, std::string>> shapes{
      {1, "constant"},          {500, "constant"},     {2, ""},          {256, ""}, {20, "geometric"},
      {100, segments_of_about}, {64, sparse_segments}, {1000, "zipf1.5"}};
  for (const auto& [number, distribution] : shapes) {
    const Cell made{.items = 2'000'000, .max_run = number, .runs = distribution};
    const std::vector<std::uint64_t> offsets = segment_offsets(made);
    injected::Lengths lengths{.samples = 1, .items = made.items, .whole_items = made.items};
    lengths.ends = lengths.whole = offsets.size() - 1;
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      const std::uint64_t length = offsets[i] - offsets[i - 1];
      lengths.empty += length == 0 ? 1 : 0;
      lengths.longest = std::max(lengths.longest, length);
      lengths.squares += static_cast<double>(length * length);
    }
    const Cell found = nearest_shape(lengths, inputs);
    EXPECT_EQ(found.runs, made.runs) << made.shape();
    EXPECT_NEAR(found.max_run, made.max_run, 0.03 * made.max_run) << made.shape();
  }
}

} // namespace
} // namespace primtune::testing
