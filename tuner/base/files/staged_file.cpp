#include "base/files/staged_file.hpp"

#include "base/files/file_system.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <random>

namespace primtune {
namespace {

// The tag is random, because a process in another container or on another machine may have this one's id.
std::string staged_name_for(const fs::path& path) {
  constexpr std::size_t room_for_name = 200; // The rest of a file name's 255 bytes is for the tag.
  static const std::uint64_t process = (std::uint64_t{std::random_device()()} << 32U) | std::random_device()();
  static std::atomic<int> count = 0;
  return fmt::format(".{}.{:016x}-{}.part", path.filename().string().substr(0, room_for_name), process, count++);
}

// Other programs name their unfinished files *.part too, so the whole tag must match.
bool has_staged_name(const fs::path& path) {
  static const std::string pattern = ".*." + join(Strings(16, "[0-9a-f]"), "") + "-[0-9]*.part";
  return matches_glob(pattern, path.filename());
}

// The descriptor of a new, locked file beside `path`, whose name goes in `aside`; or -1, as from open().
int create_locked(const fs::path& path, mode_t mode, fs::path& aside) {
  while (true) {
    aside = path.parent_path() / staged_name_for(path);
    const int file = open(aside.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    // Until it is locked, another process may take it for abandoned and remove it.
    if (file < 0 || flock(file, LOCK_EX) != 0 || access(aside.c_str(), F_OK) == 0) {
      return file;
    }
    close(file);
  }
}

bool copy_access_list(const fs::path& from, const Descriptor& to) {
  constexpr const char* name = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(from.c_str(), name, list.data(), list.size());
  if (size < 0) {
    // The new file may have inherited a list from its directory.
    return fremovexattr(to.get(), name) == 0 || errno == ENODATA || errno == ENOTSUP;
  }
  return fsetxattr(to.get(), name, list.data(), static_cast<std::size_t>(size), 0) == 0;
}

// Whatever a step fails to give, as on a file system without permissions, the file stays at least as private.
void copy_access(const fs::path& from, const struct stat& old, const Descriptor& to) {
  // Only root may give a file away, but any member of the group may keep that.
  const bool has_same_group =
      fchown(to.get(), old.st_uid, old.st_gid) == 0 || fchown(to.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const bool keeps_group_rights = has_same_group && copy_access_list(from, to);
  // A new group gets only the rights that the old group and everyone else both had.
  const mode_t group_rights = keeps_group_rights ? S_IRWXG : (old.st_mode & S_IRWXO) << 3U;
  fchmod(to.get(), old.st_mode & (S_IRWXU | group_rights | S_IRWXO));
}

} // namespace

StagedFile::StagedFile(fs::path path, std::string_view contents, Written written) : path_(std::move(path)) {
  make_directories(path_.parent_path());
  struct stat old{};
  const bool replaces_a_file = stat(path_.c_str(), &old) == 0 && S_ISREG(old.st_mode);
  Descriptor file(create_locked(path_, replaces_a_file ? 0600 : 0666, aside_));
  if (file.get() < 0) {
    throw write_error("write", path_, errno);
  }
  // The lock outlasts `file` in a copy of it. On SMB, one that was taken by opening the path again would bar the
  // writes.
  lock_.emplace(fcntl(file.get(), F_DUPFD_CLOEXEC, 0));
  if (replaces_a_file) {
    copy_access(path_, old, file);
  }
  if (!file.write_all(contents) || (written == Written::on_disk && fdatasync(file.get()) != 0 && errno != EINVAL) ||
      !file.close()) {
    const int error = errno;
    unlink(aside_.c_str());
    throw write_error("write", path_, error);
  }
}

StagedFile::~StagedFile() { unlink(aside_.c_str()); }

void StagedFile::commit() {
  if (rename(aside_.c_str(), path_.c_str()) != 0) {
    throw write_error("write", path_, errno);
  }
  lock_.reset();
}

void remove_abandoned_staged_files(const fs::path& directory) {
  const bool trusts_locks = !network_file_system(directory);
  for (const fs::path& path : entries_of(directory)) {
    std::error_code ignored;
    if (!has_staged_name(path) || !fs::is_regular_file(path, ignored)) {
      continue;
    }
    // The lock is held until the file is gone, so that a writer who was about to take it notices.
    const FileLock lock(path, FileLock::Wait::no);
    if (is_older_than(path, abandoned_after) || (trusts_locks && lock.is_held())) {
      fs::remove(path, ignored);
    }
  }
}

} // namespace primtune
