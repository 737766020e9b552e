#include "base/text.hpp"
#include "db/dumped_samples.hpp"
#include "db/samples.hpp"

#include <gtest/gtest.h>

namespace primtune::testing {
namespace {

Samples two_cells() {
  return {{{1U << 16U, 1, 0, 5, ""}, 4096, {9000, 9100}, {8000, 8100}},
          {{1U << 28U, 256, 4, 3, ""}, 1ULL << 33U, {700'000}, {600'000}}};
}

// The samples, or why there are none.
template <class Read> std::string outcome_of_reading(Read read) {
  try {
    return dump(read());
  } catch (const nlohmann::json::exception& error) {
    return error.what();
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(StoredSamples, TakeTheShortCut) {
  EXPECT_EQ(dump(read_as_dumped(dump(two_cells())).value_or(Samples{})), dump(two_cells()));
}

TEST(StoredSamples, AreReadAsTheLibraryWouldAfterAnyOneEdit) {
  const std::string whole = dump(two_cells());
  const Strings pieces{"", "0", "7", "-", ",", "]", "[", "}", " ", ".5", "e2", "9999999999", "99999999999999999999"};
  for (std::size_t place = 0; place <= whole.size(); ++place) {
    for (const std::size_t removed : {0UL, 1UL, 4UL, whole.size()}) {
      for (const std::string& piece : pieces) {
        const std::string text = std::string(whole).replace(place, removed, piece);
        ASSERT_EQ(outcome_of_reading([&] { return samples_from_text(text); }),
                  outcome_of_reading([&] { return samples_from_json(nlohmann::json::parse(text)); }))
            << text;
      }
    }
  }
}

} // namespace
} // namespace primtune::testing
