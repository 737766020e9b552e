// What holds for any bytes and names.
#include "inspect/type_names.hpp"
#include "unit/error_of.hpp"
#include "unit/inspect_listings.hpp"
#include "unit/properties.hpp"

namespace primtune::testing::inspection {
namespace {

using ::testing::ContainsRegex;

std::string text_of(const Strings& pieces) {
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
}

TEST(InspectProperties, NamesDoNotDependOnHowTheBytesArrive) {
  EXPECT_TRUE(always([] {
    const std::string bytes = text_of({"_ZN", "_", "Z", "N", "3cub", " ", std::string(1, '\0')}) +
                              std::string(index_below(8) == 0 ? longest_mangled_name - index_below(4) : 0, 'x') +
                              text_of({"_ZN", "a", " "});
    const auto names_by = [&](std::size_t step) {
      Strings names;
      NameScanner scanner([&](std::string_view name) { names.emplace_back(name); });
      for (std::size_t at = 0; at < bytes.size(); at += step) {
        scanner.feed(std::string_view(bytes).substr(at, step));
      }
      scanner.finish();
      return names;
    };
    const Strings whole = names_by(bytes.size());
    RC_ASSERT(names_by(1 + index_below(5) + (bytes.size() / 1000 * 100)) == whole);
    RC_ASSERT(whole.empty() == (bytes.find("_ZN") == std::string::npos));
  }));
}

std::string any_type(int depth) {
  std::string type = *rc::gen::elementOf(
      Strings{"int", "a::b", "c const*", "f(x, y)::{lambda(z)#1}", "(anonymous namespace)::d", "e::operator>(x)::g"});
  Strings arguments(depth == 0 ? 0 : index_below(3));
  std::ranges::generate(arguments, [&] { return any_type(depth - 1); });
  return arguments.empty() ? type : type + "<" + join(arguments, ", ") + " >";
}

TEST(InspectProperties, TemplateArgumentsComeBackWhole) {
  EXPECT_TRUE(always([] {
    Strings arguments(1 + index_below(4));
    std::ranges::generate(arguments, [] { return any_type(3); });
    RC_ASSERT(split_template("k<" + join(arguments, ", ") + ">").arguments == arguments);
  }));
}

TEST(InspectProperties, SuggestedNamesAreLowerCaseIdentifiers) {
  EXPECT_TRUE(always([] {
    const std::string name = suggested_name(text_of({"A", "b", "9", "_", "::", "<", ">", ", ", ".", "\xff", "int"}));
    RC_ASSERT(::testing::Value(name, ContainsRegex("^[a-z][a-z0-9_]*$")));
  }));
}

TEST(InspectProperties, TheOrderOfTheFilesDoesNotShow) {
  const Strings names = captured("3.0") + captured("3.5") + captured("wrapped_3.4") + captured("assorted_3.2");
  EXPECT_TRUE(always([&] {
    const auto any_object = [&](const std::string& label) {
      return object_of(elf_with_names({names[index_below(names.size())], names[index_below(names.size())]}), label);
    };
    const ObjectFile first = any_object("first");
    const ObjectFile second = any_object("second");
    RC_ASSERT(listing_of({first, second}) == listing_of({second, first}));
  }));
}

TEST(InspectProperties, ADamagedFileGivesAValidListingOrIsRefused) {
  const Strings names = captured("3.1") + captured("assorted_3.1");
  EXPECT_TRUE(always([&] {
    std::string bytes = elf_with_names({names[index_below(names.size())], names[index_below(names.size())]});
    for (std::size_t count = index_below(6); count > 0; --count) {
      bytes[index_below(bytes.size())] = static_cast<char>(index_below(256));
    }
    try {
      const json listing = json::parse(listing_of({object_of(bytes)}));
      RC_ASSERT(::testing::Value(error_of([&] { return workloads_in(listing); }), "(nothing was thrown)"));
    } catch (const Error& error) {
      RC_ASSERT(error.status() == ExitStatus::bad_input);
    }
  }));
}

} // namespace
} // namespace primtune::testing::inspection
