#include "base/files/installation.hpp"
#include "support/sandbox.hpp"

namespace primtune::testing {
namespace {

using Installation = Sandbox;

TEST_F(Installation, TheShippedResultsAreNamedWhereThisProgramHasThem) {
  write_tree(path(), {{"prefix/bin/primtune", ""},
                      {"prefix/share/primtune/results/sm_90.json", ""},
                      {"checkout/build/primtune", ""},
                      {"checkout/db/results/sm_90.json", ""},
                      {"alone/bin/primtune", ""}});
  fs::create_symlink(path("prefix/bin/primtune"), path("link"));
  const std::string start = ", such as the shipped " + fs::canonical(path()).string();
  EXPECT_EQ(such_as_shipped_results(path("link")), start + "/prefix/share/primtune/results/sm_90.json");
  EXPECT_EQ(such_as_shipped_results(path("checkout/build/primtune")), start + "/checkout/db/results/sm_90.json");
  EXPECT_EQ(such_as_shipped_results(path("alone/bin/primtune")), "");
}

} // namespace
} // namespace primtune::testing
