// Which spellings of a call compile to the machine code of the one that is measured.
#include "consumers/consumer.hpp"

#include <elf.h>

namespace primtune::testing {
namespace {

template <class T> T read_at(const std::string& file, std::size_t offset) {
  T value{};
  file.copy(reinterpret_cast<char*>(&value), sizeof(T), offset);
  return value;
}

std::string machine_code(const std::string& cubin, const std::string& kernel) {
  const auto header = read_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t i) {
    return read_at<Elf64_Shdr>(cubin, header.e_shoff + (i * header.e_shentsize));
  };
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    if (&cubin.at(section(header.e_shstrndx).sh_offset + section(i).sh_name) == ".text." + kernel) {
      return cubin.substr(section(i).sh_offset, section(i).sh_size);
    }
  }
  throw std::runtime_error("no code for " + kernel);
}

using Spellings = Consumer;

TEST_F(Spellings, TakeTheRowAndSomeHaveTheMachineCodeOfTheMeasuredCall) {
  const std::string values = "256 13 warp_transpose default warp_scans fixed 350 450";
  const std::string of_scan = values + " warp_transpose";
  generate({made_up_results({{"scan.i32.sum", "inclusive.offset32", of_scan},
                             {"scan.f32.sum", "inclusive.offset32", of_scan},
                             {"scan.f32.max", "inclusive.offset32", of_scan},
                             {"scan.i64.sum", "exclusive.offset32", of_scan},
                             {"rbk.i32.i32.sum", "offset32", values},
                             {"rle.i8.i32", "offset32", values}})});
  const Strings flags{"-gencode=arch=compute_90,code=sm_90", "--keep", "-Igenerated", "-I", build_path("cccl/3.0")};
  ASSERT_TRUE(exits(nvcc("spellings.cu", flags + on_logging_runtime()), 0));
  const std::string cubin = read_file(path("spellings.cubin"));
  const std::map<std::string, LoggedCall> calls = logged_calls();
  const auto kernel_of = [&](const std::string& call, const std::string& way) {
    return calls.at(call + " " + way).launches.back().kernel;
  };
  for (const std::string name :
       {"plus<int>", "thrust::plus<float>", "InclusiveScanInit", "long long", "an int to start from"}) {
    // Their code differs, and so only a GPU can tell how the row suits them.
    EXPECT_THAT(kernel_of(name, "row"), HasSubstr("3rowILi900E")) << name;
  }
  for (const auto& [name, measured] : {std::pair("maximum<float>", "maximum of float"),
                                       {"equal_to<int>", "sum by key"},
                                       {"char keys", "encode of bytes"},
                                       {"bool keys", "encode of bytes"}}) {
    EXPECT_THAT(kernel_of(name, "row"), HasSubstr("3rowILi900E")) << name;
    EXPECT_THAT(kernel_of(name, "stock"), Not(HasSubstr("3rowILi900E"))) << name;
    for (const std::string way : {"stock", "row"}) {
      EXPECT_NE(kernel_of(name, way), kernel_of(measured, way)) << name;
      EXPECT_TRUE(machine_code(cubin, kernel_of(name, way)) == machine_code(cubin, kernel_of(measured, way)))
          << name << ' ' << way;
    }
  }
}

} // namespace
} // namespace primtune::testing
