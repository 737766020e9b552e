// Which files of keys are read as raw, and which are refused for what they hold.
#include "support/user_workloads.hpp"
#include "unit/error_of.hpp"
#include "workloads/workload_file.hpp"

#include <numeric>
#include <random>

namespace primtune::testing {
namespace {

class DataFormats : public Sandbox {
protected:
  [[nodiscard]] std::uint64_t items_of(const std::string& contents, const std::string& type,
                                       const std::string& keys = R"("keys.dat")") const {
    write_file(path("keys.dat"), contents);
    const std::string file = R"({"workloads": {"name": "rle.)" + type + R"(.i32", "keys": )" + keys + "}}";
    return parse_workload_file(file, path(), Family{}).workloads.at(0).custom->keys.items;
  }

  [[nodiscard]] std::string refusal(const std::string& contents, const std::string& type = "i32") const {
    return error_of([&] { return items_of(contents, type); });
  }

  static std::string numbers(const std::string& separator) {
    std::vector<int> values(100);
    std::iota(values.begin(), values.end(), 100);
    return fmt::format("{}{}", fmt::join(values, separator), separator);
  }

  template <class T> static std::string counting_from(int first, int count, int run) {
    std::vector<T> keys;
    for (int key = first; key < first + count; ++key) {
      keys.insert(keys.end(), static_cast<std::size_t>(run), static_cast<T>(key));
    }
    return bytes_of_values(keys);
  }
};

TEST_F(DataFormats, NumbersWrittenAsTextAreRefusedForEveryWidth) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : numbers("\r\n")) {
    utf16 += {letter, '\0'};
  }
  for (const std::string& text : {numbers("\n"), numbers(" "), numbers(","), numbers(".5e-3\tname\r\n"), utf16,
                                  "cl\xE9\n" + numbers("\n"), std::string("1\n2\n")}) {
    for (const std::string type : {"u8", "i32"}) {
      EXPECT_THAT(refusal(text, type), HasSubstr("keys.dat, the keys of rle." + type + ".i32: it is text,")) << text;
    }
  }
  EXPECT_THAT(refusal("apple\nbanana\ncherry\nfig\n"), HasSubstr("it is text,"));
}

TEST_F(DataFormats, OtherFormatsAreNamedWhateverTheFileIsCalled) {
  using namespace std::string_literals;
  const std::string raw = counting_from<std::int32_t>(0, 64, 4);
  write_file(path("k"), raw);
  const std::vector<std::pair<std::string, std::string>> files{
      {"compressed with gzip", run({"gzip", "--stdout", "k"}).out},
      {"a tar archive", run({"tar", "--create", "--file=-", "k"}).out},
      {"a zip archive", "PK\3\4\x14\0"s + std::string(20, '\0') + "\x09\0\0\0arr_0.npy"s + raw},
      {"a Python pickle", "\x80\x04\x95\x09\0\0\0\0\0\0\0]\x94(K\x01K\x02\x65."s},
      {"a Python pickle", "\x80\x03\x42\0\x04\0\0"s + raw + "q\0."s},
      {"a Python pickle", "(lp0\nI1\naI2\na."},
      {"a Python pickle", "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19."s + raw},
      {"a safetensors file",
       "\x38\0\0\0\0\0\0\0"s + R"({"k":{"dtype":"I32","shape":[256],"data_offsets":[0,1024]}})" + raw},
      {"a Parquet file", "PAR1" + raw + "PAR1"},
      {"an Arrow or Feather file", "ARROW1\0\0"s + raw},
      {"an HDF5 file", "\x89HDF\r\n\x1A\n" + raw},
      {"JSON text", "[" + numbers(", ") + "0]"},
      {"a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\nsize 1024\n"}};
  for (const auto& [name, contents] : files) {
    EXPECT_THAT(refusal(contents, "u8"), HasSubstr("it is " + name + ", and neither .npy nor raw bytes"));
  }
}

TEST_F(DataFormats, RawKeysThatResembleSomethingElseAreRead) {
  std::mt19937 random(1);
  std::string letters(4096, ' ');
  std::string printable_bytes = letters;
  std::ranges::generate(letters, [&] { return "ACGT\n"[random() % 5]; });
  std::ranges::generate(printable_bytes, [&] { return static_cast<char>(' ' + (random() % 95)); });
  for (const std::string& keys :
       {letters, printable_bytes, counting_from<char>(' ', 95, 64), counting_from<char>('0', 10, 64),
        counting_from<char>(0, 128, 3), std::string(64, '\n')}) {
    EXPECT_EQ(items_of(keys, "u8"), keys.size()) << keys.substr(0, 20);
  }
  // These start as a pickle, gzip, a DOS program, zlib, an image and UTF-16 do, and the last is all letters.
  for (const int first : {0x280, 0x950480, 0x8B1F, 0x5A4D, 0x9C78, 0x20000, 0xFEFF, 0x41414141}) {
    EXPECT_EQ(items_of(counting_from<std::int32_t>(first, 16, 8), "i32"), 128) << first;
  }
  EXPECT_EQ(items_of(counting_from<float>(0, 100, 3), "f32"), 300);
  // As text these are "  " and "1,".
  for (const int first : {0x2020, 0x2C31}) {
    EXPECT_EQ(items_of(counting_from<std::int16_t>(first, 1, 500), "i16"), 500) << first;
  }
  // The key -2 is a byte-order mark.
  EXPECT_EQ(items_of("\xFE\xFF" + counting_from<std::int16_t>(1, 20, 10), "i16"), 201);
}

TEST_F(DataFormats, AWorkloadFileMayInsistThatAFileIsRaw) {
  EXPECT_THAT(refusal(numbers("\n")), HasSubstr(R"(name it as {"file": "keys.dat", "raw": true})"));
  const std::string insisting = R"({"file": "keys.dat", "raw": true})";
  EXPECT_EQ(items_of(numbers("\n"), "i32", insisting), 100);
  EXPECT_EQ(items_of("\x93NUMPY..", "i32", insisting), 2);
  EXPECT_THAT(error_of([&] { return items_of("1\n2", "i32", insisting); }), HasSubstr("not a whole number of i32"));
  EXPECT_THAT(error_of([&] { return items_of("1\n2\n", "i32", R"({"file": "keys.dat", "raw": false})"); }),
              HasSubstr("it is text"));
}

TEST_F(DataFormats, TheNameOfARawFileDoesNotMatter) {
  write_file(path("keys.mat"), counting_from<std::int32_t>(0, 10, 2));
  EXPECT_EQ(items_of("", "i32", R"("keys.mat")"), 20);
}

TEST_F(DataFormats, DataOfAUsersTypeIsJudgedBeforeTheTypeIsCompiled) {
  write_file(path("v.dat"), numbers("\n"));
  const auto error_with = [&](const std::string& values) {
    return error_of([&] {
      return parse_workload_file(with_test_types(R"({"name": "scan.best.argmax", "values": )" + values + "}"), path(),
                                 Family{});
    });
  };
  EXPECT_THAT(error_with(R"("v.dat")"), HasSubstr("the values of scan.best.argmax: it is text"));
  EXPECT_EQ(error_with(R"({"file": "v.dat", "raw": true})"), "(nothing was thrown)");
}

} // namespace
} // namespace primtune::testing
