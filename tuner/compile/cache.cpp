#include "compile/cache.hpp"

#include "base/files/staged_file.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "base/stop.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <limits>
#include <sstream>

namespace primtune {
namespace {

// Whatever keeps an entry from being read only makes it absent.
std::string contents_or_nothing(const fs::path& path) {
  try {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) ? read_file(path) : "";
  } catch (const Error&) {
    return "";
  }
}

// A note ends in a digest of itself and its key, so that it cannot be changed or moved unnoticed.
std::string sealed(const std::string& key, const std::string& facts) {
  return fmt::format("{} {}\n", facts, Hash().add(key).add(facts).short_hex());
}

bool is_sealed(const std::string& key, const std::string& note) {
  return note == sealed(key, note.substr(0, note.rfind(' ')));
}

void mark_as_used(const fs::path& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

bool has_entry_name(const fs::path& name) {
  const std::string stem = name.stem();
  return (name.extension() == ".bin" || name.extension() == ".txt") && stem.size() == Hash().hex().size() &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// The directory may hold a user's files too, and one that is named after its MD5 sum has the name of an entry.
bool has_entry_contents(const fs::path& path) {
  const std::string contents = contents_or_nothing(path);
  return path.extension() == ".bin" ? Hash().add(contents).hex() == path.stem() : is_sealed(path.stem(), contents);
}

// Most notes are far smaller than the block that each takes.
std::uint64_t in_whole_blocks(std::uint64_t bytes) {
  constexpr std::uint64_t block = 4096;
  return (bytes + block - 1) / block * block;
}

} // namespace

std::uint64_t cache_limit() {
  const std::string text = environment_variable("PRIMTUNE_CACHE_LIMIT").value_or("4G");
  const std::size_t unit = std::string_view("KMGT").find(upper(text).back());
  const std::size_t shift = unit == std::string_view::npos ? 0 : 10 * (unit + 1);
  const std::int64_t number = parse_integer(text.substr(0, text.size() - (shift == 0 ? 0 : 1))).value_or(-1);
  if (number < 0 || number > (std::numeric_limits<std::int64_t>::max() >> shift)) {
    throw bad_input("PRIMTUNE_CACHE_LIMIT={} is not a size; write it like 500M or 20G", printable(text));
  }
  return static_cast<std::uint64_t>(number) << shift;
}

BinaryCache::BinaryCache(fs::path directory, std::uint64_t limit) : directory_(std::move(directory)), limit_(limit) {}

BinaryCache::~BinaryCache() {
  // Listing a large cache on a network file system would hold up a stop.
  if (!is_stopping()) {
    trim();
  }
}

std::string BinaryCache::key(const CompileRequest& request, const std::string& toolchain) {
  Hash hash;
  hash.add(toolchain).add(std::to_string(static_cast<int>(request.product))).add(request.source);
  for (const std::string& option : request.options) {
    hash.add(option);
  }
  for (const auto& [name, contents] : request.headers) {
    hash.add(name).add(contents);
  }
  return hash.hex();
}

std::optional<Build> BinaryCache::find(const std::string& key) const {
  const fs::path note_path = directory_ / (key + ".txt");
  const std::string note = contents_or_nothing(note_path);
  if (!is_sealed(key, note)) {
    return std::nullopt;
  }
  Build build{.was_cached = true};
  std::string digest;
  std::istringstream(note) >> digest >> build.resources.registers >> build.resources.shared_bytes >>
      build.resources.spill_bytes >> build.seconds;
  const std::optional<fs::path> binary = has_entry_name(digest + ".bin") ? hold(digest) : std::nullopt;
  if (!binary) {
    return std::nullopt;
  }
  build.path = *binary;
  mark_as_used(note_path);
  return build;
}

Build BinaryCache::insert(const std::string& key, const std::string& binary, const Resources& resources,
                          double seconds) const {
  const std::string digest = Hash().add(binary).hex();
  const std::string name = digest + ".bin";
  std::optional<fs::path> held = hold(digest);
  if (!held) {
    write_file(directory_ / name, binary);
    held = hold(digest);
  }
  if (!held) {
    // Another process has trimmed it away already.
    held = own_name(name);
    write_file(*held, binary);
  }
  write_file(directory_ / (key + ".txt"),
             sealed(key, fmt::format("{} {} {} {} {:.1f}", digest, resources.registers, resources.shared_bytes,
                                     resources.spill_bytes, seconds)));
  trim_if_due(in_whole_blocks(binary.size()) + in_whole_blocks(1));
  return {.path = *held, .resources = resources, .seconds = seconds};
}

fs::path BinaryCache::own_name(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  if (!held_) {
    try {
      held_.emplace(directory_);
    } catch (const Error&) {
      // A cache that this process may only read.
      held_.emplace();
    }
  }
  return held_->path() / name;
}

// A second link keeps the contents when the first is removed, so trimming needs no lock.
std::optional<fs::path> BinaryCache::hold(const std::string& digest) const {
  const fs::path entry = directory_ / (digest + ".bin");
  const std::string binary = contents_or_nothing(entry);
  if (Hash().add(binary).hex() != digest) {
    return std::nullopt;
  }
  mark_as_used(entry);
  fs::path held = own_name(entry.filename());
  std::error_code error;
  fs::create_hard_link(entry, held, error);
  if (error && contents_or_nothing(held) != binary) {
    write_file(held, binary);
  }
  return held;
}

void BinaryCache::trim_if_due(std::uint64_t bytes_added) const {
  std::unique_lock lock(mutex_);
  const bool is_due = bytes_added >= bytes_until_trim_;
  bytes_until_trim_ = is_due ? limit_ / 10 : bytes_until_trim_ - bytes_added;
  lock.unlock();
  if (is_due) {
    trim();
  }
}

void BinaryCache::trim() const {
  remove_abandoned_staged_files(directory_);
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, std::string>> entries;
  std::uint64_t total = 0;
  std::error_code error;
  for (const fs::path& path : entries_of(directory_)) {
    if (has_entry_name(path.filename())) {
      if (const std::uint64_t bytes = in_whole_blocks(fs::file_size(path, error)); !error) {
        entries.emplace_back(fs::last_write_time(path, error), bytes, path);
        total += bytes;
      }
    }
  }
  std::ranges::sort(entries);
  for (const auto& [used, bytes, path] : entries) {
    if (total <= limit_) {
      break;
    }
    if (has_entry_contents(path)) {
      fs::remove(path, error);
    }
    total -= bytes;
  }
}

fs::path default_cache_directory() {
  if (const auto cache = environment_variable("XDG_CACHE_HOME")) {
    return fs::path(*cache) / "primtune";
  }
  return fs::path(environment_variable("HOME").value_or(".")) / ".cache/primtune";
}

} // namespace primtune
