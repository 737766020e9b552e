// Reading files within a limit, and replacing them.
#include "base/files/staged_file.hpp"
#include "support/sandbox.hpp"
#include "unit/error_of.hpp"

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace primtune::testing {
namespace {

using Files = Sandbox;

TEST_F(Files, OneThatIsTooLargeIsRefusedByItsSize) {
  write_file(path("large"), "");
  fs::resize_file(path("large"), 1U << 20U);
  EXPECT_EQ(read_file(path("large"), 1).size(), 1U << 20U);
  // It would take minutes to read, and more memory than there is.
  fs::resize_file(path("large"), std::uintmax_t{1} << 40U);
  EXPECT_THAT(error_of([&] { read_file(path("large"), 1'000'000); }), HasSubstr("limit of 1000000 MiB"));
  EXPECT_THAT(error_of([&] { read_file(path("large")); }), HasSubstr("limit of 1024 MiB"));
}

TEST_F(Files, AnEndlessStreamIsRefusedAtTheLimit) {
  EXPECT_THAT(error_of([] { read_file("/dev/zero", 1); }),
              HasSubstr("/dev/zero: it is larger than the limit of 1 MiB"));
}

TEST_F(Files, AReplacementHasTheOldOwnerAndPermissionsEvenBeforeItsCommit) {
  write_file(path("private"), "old");
  // Only root can give a file away.
  const uid_t owner = geteuid() == 0 ? 1234 : geteuid();
  const gid_t group = geteuid() == 0 ? 5678 : getegid();
  ASSERT_EQ(chown(path("private").c_str(), owner, group), 0);
  fs::permissions(path("private"), fs::perms{0640});
  const StagedFile staged(path("private"), "new");
  ASSERT_EQ(entries_of(path()).size(), 2U);
  for (const fs::path& file : entries_of(path())) {
    struct stat status{};
    ASSERT_EQ(stat(file.c_str(), &status), 0);
    EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & 0777U), std::tuple(owner, group, 0640U));
  }
}

// With a list, the group's permission bits are only a mask. Without the list they would let the whole group in.
TEST_F(Files, AReplacementKeepsTheAccessList) {
  constexpr const char* name = "system.posix_acl_access";
  constexpr auto no_id = static_cast<std::uint32_t>(ACL_UNDEFINED_ID);
  const struct {
    posix_acl_xattr_header header{POSIX_ACL_XATTR_VERSION};
    std::array<posix_acl_xattr_entry, 5> entries{{{ACL_USER_OBJ, ACL_READ | ACL_WRITE, no_id},
                                                  {ACL_USER, ACL_READ, getuid()},
                                                  {ACL_GROUP_OBJ, 0, no_id},
                                                  {ACL_MASK, ACL_READ, no_id},
                                                  {ACL_OTHER, 0, no_id}}};
  } list;
  write_file(path("shared"), "old");
  if (setxattr(path("shared").c_str(), name, &list, sizeof list, 0) != 0) {
    GTEST_SKIP() << "the temporary directory has no access lists: " << last_system_error();
  }
  write_file(path("shared"), "new");
  EXPECT_EQ(getxattr(path("shared").c_str(), name, nullptr, 0), static_cast<ssize_t>(sizeof list));
}

TEST_F(Files, AStagedFileIsNotTakenForAbandonedWhileItsWriterLives) {
  const fs::path longest = path(std::string(255, 'n'));
  StagedFile staged(longest, "contents");
  remove_abandoned_staged_files(path());
  staged.commit();
  EXPECT_EQ(read_file(longest), "contents");
}

TEST_F(Files, AStagedFileThatWasAbandonedBeforeItsFirstByteIsRemoved) {
  const fs::path left = path(".rows.cuh.0123456789abcdef-0.part");
  write_file(left, "");
  remove_abandoned_staged_files(path());
  EXPECT_FALSE(fs::exists(left));
}

TEST_F(Files, AWriterLosesNothingToAnotherThatClearsUpAllTheTime) {
  const std::jthread clearer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      remove_abandoned_staged_files(path());
    }
  });
  for (int round = 0; round < 2000; ++round) {
    StagedFile(path("file"), std::to_string(round)).commit();
    ASSERT_EQ(read_file(path("file")), std::to_string(round));
  }
}

} // namespace
} // namespace primtune::testing
