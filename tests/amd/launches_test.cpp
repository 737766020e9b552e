// primtune's launches against those that rocPRIM's own host code makes for the same call.
#include "amd/recording_hip.hpp"
#include "amd/rocm.hpp"
#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "model/workload_names.hpp"
#include "platforms/rocm/code_object.hpp"

#include <bit>

namespace primtune::testing {
namespace {

// Never read: no kernel runs.
std::byte* made_up_address(std::uintptr_t index) { return std::bit_cast<std::byte*>((index + 1) << 40U); }

LaunchPlan plan_of(const Program& program, const Operands& operands) {
  return program.implementation->plan(program, operands);
}

void expect_same_arguments(const Step& ours, const RecordedLaunch& theirs) {
  ASSERT_EQ(ours.arguments.size(), theirs.arguments.size());
  for (std::size_t i = 0; i < ours.arguments.size(); ++i) {
    std::vector<std::byte> bytes = theirs.arguments[i];
    ASSERT_EQ(ours.arguments[i].bytes().size(), bytes.size()) << "argument " << i;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      bytes[at] = ours.arguments[i].is_read(at) ? bytes[at] : std::byte{0};
    }
    EXPECT_EQ(ours.arguments[i].bytes(), bytes) << "argument " << i;
  }
}

class Launches : public OnEachRocprim {
protected:
  using LibraryCall = int(int index, const OperationCall* call, void* storage, std::size_t* bytes, void* stream);

  // The storage that rocPRIM asks for. The launches of a call with `given` bytes are then in recording_hip().
  static std::size_t call_library(const Build& library, std::size_t index, const Operands& operands,
                                  std::size_t given) {
    OperationCall call{};
    std::ranges::copy(operands.buffers, std::begin(call.buffers));
    call.items = operands.items;
    auto* const function = SharedLibrary(library.path).find<LibraryCall>("primtune_call");
    std::size_t bytes = 0;
    recording_hip().launches.clear();
    EXPECT_EQ(function(static_cast<int>(index), &call, nullptr, &bytes, nullptr), 0);
    EXPECT_EQ(function(static_cast<int>(index), &call, operands.storage, &given, nullptr), 0);
    return bytes;
  }

  static Operands operands_for(const Layout& layout, std::uint64_t items, Arch arch) {
    return {layout,
            64,
            items,
            {made_up_address(0), made_up_address(1), made_up_address(2), made_up_address(3), made_up_address(4)},
            made_up_address(5),
            arch};
  }

  static void expect_same_call(const Build& library, std::size_t index, const Program& program,
                               const Operands& operands) {
    const LaunchPlan plan = plan_of(program, operands);
    EXPECT_GE(call_library(library, index, operands, plan.storage_bytes), plan.storage_bytes);
    const std::vector<RecordedLaunch>& launches = recording_hip().launches;
    if (!plan.zeroed.empty()) {
      // rocPRIM writes that zero with a kernel of another operation.
      ASSERT_EQ(launches.size(), 1);
      const KernelArgument count(plan.zeroed.data());
      EXPECT_TRUE(std::ranges::any_of(launches.front().arguments, [&](const std::vector<std::byte>& argument) {
        return !std::ranges::search(argument, count.bytes()).empty();
      }));
      return;
    }
    ASSERT_EQ(plan.steps.size(), launches.size());
    for (std::size_t i = 0; i < launches.size(); ++i) {
      SCOPED_TRACE(launches[i].kernel);
      EXPECT_EQ(plan.steps[i].kernel, launches[i].kernel);
      EXPECT_EQ(plan.steps[i].blocks, launches[i].blocks);
      EXPECT_EQ(plan.steps[i].threads, launches[i].threads);
      expect_same_arguments(plan.steps[i], launches[i]);
    }
  }

  // The workloads are of one operation.
  void expect_as_rocprim(const Strings& names, const Strings& flags = {}) {
    std::vector<MadeUpRow> rows;
    std::vector<Call> calls;
    for (const std::string& name : names) {
      const Workload workload = parse_workload(name, family());
      calls.push_back({workload, workload.forms(builder_->series()).front()});
      rows.push_back(row(name, calls.back().form.name));
    }
    generate(rows);
    const Strings with_gpus{"--offload-arch=" + arch_.name(), "-std=c++17", "-include",
                            source_path("tests/amd/programs/made_up_gpus.hpp")};
    const Build library =
        builder_->consumer(calls, {.header_directory = path("generated"), .user_flags = with_gpus + flags});
    ASSERT_TRUE(library.succeeded()) << library.log;
    recording_hip() = {.device = arch_ == gfx90a ? 0 : 2, .kernels = read_code_objects(read_file(library.path))};

    for (std::size_t i = 0; i < calls.size(); ++i) {
      const Workload& workload = calls[i].workload;
      const Layout layout = workload.layout();
      const Candidate candidate = parse_row(workload, rows[i].policy()).classes.front().candidate;
      const Variant variant = builder_->variant(Call::first_of(workload), candidate, candidate.tile());
      ASSERT_TRUE(variant.build.succeeded()) << variant.build.log;
      const auto tile = static_cast<std::uint64_t>(variant.program.tile);
      for (const std::uint64_t items :
           {0UL, 1UL, tile, tile + 1, 768 * tile, (768 * tile) + 1, 9'999'991UL, full_size}) {
        SCOPED_TRACE(fmt::format("{} with {} items", workload.name(), items));
        expect_same_call(library, i, variant.program, operands_for(layout, items, arch_));
      }
    }
    expect_stock_with_stocks_storage(library, calls.front().workload);
    expect_stock_elsewhere(library, calls.front().workload);
  }

  // The made-up rows have smaller tiles than stock, and so need more.
  void expect_stock_with_stocks_storage(const Build& library, const Workload& workload) {
    const Layout layout = workload.layout();
    const Operands operands = operands_for(layout, full_size, arch_);
    const LaunchPlan stock = plan_of(builder_->stock(workload).program, operands);
    EXPECT_GT(call_library(library, 0, operands, stock.storage_bytes), stock.storage_bytes);
    expect_launches_of(stock);
  }

  static void expect_launches_of(const LaunchPlan& plan) {
    EXPECT_TRUE(std::ranges::equal(recording_hip().launches, plan.steps, [](const auto& theirs, const Step& ours) {
      return theirs.blocks == ours.blocks && theirs.threads == ours.threads;
    }));
  }

  void expect_stock_elsewhere(const Build& library, const Workload& workload) {
    Builder other({{build_path("primtune"), "--compile-worker"}, chosen_library(), path("cache"), 1},
                  {0x906, &rocm_platform()});
    const Layout layout = workload.layout();
    const Operands operands = operands_for(layout, full_size, other.arch());
    const LaunchPlan stock = plan_of(other.stock(workload).program, operands);
    recording_hip().device = 1;
    EXPECT_EQ(call_library(library, 0, operands, stock.storage_bytes), stock.storage_bytes);
    expect_launches_of(stock);
  }
};

// The sizes of the types decide how the look-back state and the carries are laid out.
TEST_P(Launches, OfScanAreRocprims) {
  // No kernel runs, so none needs optimising. The other operations are built with the default flags.
  expect_as_rocprim({"scan.i32.sum", "scan.i8.max", "scan.bf16.sum", "scan.i128.sum", "scan.i64.min"}, {"-O0"});
}

TEST_P(Launches, OfReduceByKeyAreRocprims) {
  expect_as_rocprim({"rbk.i32.f64.std_plus", "rbk.i64.i8.min", "rbk.i16.i128.sum"});
}

TEST_P(Launches, OfEncodeAreRocprims) { expect_as_rocprim({"rle.i16.i64"}); }

TEST_P(Launches, AreHeldAgainstTheCodeObject) {
  const Workload workload = parse_workload("scan.i64.sum", family());
  const Layout layout = workload.layout();
  const Variant stock = builder_->stock(workload);
  const std::vector<KernelMetadata> kernels = read_code_objects(read_file(stock.build.path));
  const auto bind_with = [&](const std::function<void(KernelMetadata&)>& change) {
    std::vector<KernelMetadata> changed = kernels;
    change(*std::ranges::find(changed, stock.program.launches.back().kernel, &KernelMetadata::name));
    Program program = stock.program;
    return bind_to_kernels(program, layout, gfx90a, changed).why_pruned.value_or("");
  };
  EXPECT_EQ(bind_with([](KernelMetadata& /*kernel*/) {}), "");
  EXPECT_THAT(bind_with([](KernelMetadata& kernel) { kernel.largest_workgroup = 32; }),
              HasSubstr("launch bound of 32"));
  EXPECT_THROW(bind_with([](KernelMetadata& kernel) { kernel.parameters.front().bytes = 4; }), Error);
  EXPECT_THROW(bind_with([](KernelMetadata& kernel) { kernel.parameters.pop_back(); }), Error);

  // As rocPRIM 3.3 compiles a kernel that is for another architecture.
  const Build empty = builder_->required_module(R"(extern "C" __global__ void nothing() {})", "an empty kernel");
  const std::uint64_t empty_bytes = read_code_objects(read_file(empty.path)).at(0).code_bytes;
  EXPECT_THAT(bind_with([&](KernelMetadata& kernel) { kernel.code_bytes = empty_bytes; }), HasSubstr("empty kernel"));
}

INSTANTIATE_TEST_SUITE_P(Rocprim, Launches, ::testing::ValuesIn(rocprim_directories()), rocprim_test_name);

// Only ROCm 7.2 runs these. Here its blocks take their numbers from a counter.
class Gfx950 : public Launches {
protected:
  Gfx950() { arch_ = {0x950, &rocm_platform()}; }
};

TEST_P(Gfx950, ScanIsLaunchedAsByRocprim) { expect_as_rocprim({"scan.i8.max", "scan.i128.sum"}, {"-O0"}); }

TEST_P(Gfx950, EncodeIsLaunchedAsByRocprim) { expect_as_rocprim({"rle.i16.i64"}); }

TEST_P(Gfx950, ReduceByKeyIsLaunchedAsByRocprim) { expect_as_rocprim({"rbk.i32.f64.sum"}, {"-O0"}); }

INSTANTIATE_TEST_SUITE_P(Rocm7, Gfx950, ::testing::Values(""), rocprim_test_name);

} // namespace
} // namespace primtune::testing
