#include "base/files/file_system.hpp"

#include "base/stop.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace primtune {
namespace {

constexpr std::string_view run_prefix = "primtune-run-";
constexpr std::string_view lock_name = "lock";
constexpr std::string_view new_lock_name = "new-lock";

// NFS grants an exclusive lock only on what is open for writing, which a directory cannot be.
int open_to_lock(const fs::path& path) {
  std::error_code ignored;
  return open(path.c_str(), (fs::is_directory(path, ignored) ? O_RDONLY : O_RDWR) | O_CLOEXEC);
}

// A user's directory may have such a name too, so it must also hold a run's lock file, or nothing at all.
bool is_own_run_directory(const fs::path& path) {
  struct stat status{};
  std::error_code ignored;
  return matches_glob(std::string(run_prefix) + "??????", path.filename()) && lstat(path.c_str(), &status) == 0 &&
         S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (fs::exists(path / lock_name, ignored) || fs::exists(path / new_lock_name, ignored) ||
          fs::is_empty(path, ignored));
}

void remove_abandoned_runs(const fs::path& parent) {
  const bool trusts_locks = !network_file_system(parent);
  for (const fs::path& path : entries_of(parent)) {
    if (!is_own_run_directory(path)) {
      continue;
    }
    std::error_code ignored;
    const bool has_lock = fs::exists(path / lock_name, ignored);
    const FileLock lock(path / lock_name, FileLock::Wait::no);
    const bool is_in_use = has_lock && !lock.is_held();
    if (!is_in_use && ((has_lock && trusts_locks) || is_older_than(path, abandoned_after))) {
      fs::remove_all(path, ignored);
    }
  }
}

} // namespace

std::optional<std::string> network_file_system(const fs::path& path) {
  // FUSE may be local, but sshfs and the mounts of object stores cannot be told from that.
  static const std::map<std::uint32_t, std::string> names{
      {0x6969, "NFS"},        {0x517B, "SMB"},      {0xFF534D42, "SMB"},  {0xFE534D42, "SMB"},
      {0x0BD00BD0, "Lustre"}, {0x47504653, "GPFS"}, {0x00C36400, "Ceph"}, {0x19830326, "BeeGFS"},
      {0x5346414F, "AFS"},    {0x6B414653, "AFS"},  {0x01021997, "9P"},   {0x65735546, "FUSE"}};
  struct statfs status{};
  const auto found =
      statfs(path.c_str(), &status) == 0 ? names.find(static_cast<std::uint32_t>(status.f_type)) : names.end();
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

FileLock::FileLock(const fs::path& path, Wait wait) : file_(open_to_lock(path)) {
  constexpr std::chrono::milliseconds stop_check{20};
  while (flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || wait == Wait::no) {
      return;
    }
    throw_if_stopping();
    std::this_thread::sleep_for(stop_check);
  }
  is_held_ = true;
}

bool is_older_than(const fs::path& path, std::chrono::hours age) {
  std::error_code error;
  const fs::file_time_type changed = fs::last_write_time(path, error);
  return !error && changed < fs::file_time_type::clock::now() - age;
}

RunDirectory::RunDirectory(const fs::path& parent) : directory_(parent, run_prefix) {
  // It takes its name only once it is held, so that it is never seen free while this process lives.
  const fs::path unnamed = path() / new_lock_name;
  if (Descriptor(open(unnamed.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)).get() < 0) {
    throw write_error("write", unnamed, errno);
  }
  if (lock_.emplace(unnamed, FileLock::Wait::no).is_held()) {
    fs::rename(unnamed, path() / lock_name);
  }
  remove_abandoned_runs(parent);
}

} // namespace primtune
