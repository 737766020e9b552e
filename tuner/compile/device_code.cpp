#include "compile/device_code.hpp"

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "compile/toolchain.hpp"

#include <mutex>
#include <set>

namespace primtune {
namespace {

FileTree own_files(const std::string& root, const Platform* platform) {
  FileTree files = embedded_tree(root);
  std::erase_if(files,
                [&](const auto& file) { return matches_any_glob(platform->compilers->foreign_code, file.first); });
  return files;
}

// The adapters have the names of the library's own headers, which are what the harness means by those names.
FileTree all_code(const Platform* platform) {
  FileTree code = shipped_headers(platform);
  std::erase_if(code, [](const auto& file) { return !file.first.starts_with("primtune/"); });
  code.merge(own_files("kernels/harness/", platform));
  return code;
}

// Follows #include lines through primtune's own files, whatever conditions they stand under.
class IncludeWalk {
public:
  IncludeWalk(const FileTree& code, std::string stand_ins) : code_(code), stand_ins_(std::move(stand_ins)) {}

  FileTree reached;
  std::set<std::string> texts; // without the lines that were followed, and those that hold no code

  void read(const std::string& source, const fs::path& folder) { // NOLINT(misc-no-recursion): each file is read once
    std::string text;
    for (const std::string& line : split(source, '\n')) {
      const std::string code = trim(line);
      if (const auto file = included_by(code, folder); file == code_.end()) {
        text += code.empty() || code.starts_with("//") ? "" : code + "\n";
      } else if (reached.insert(*file).second) {
        read(file->second, fs::path(file->first).parent_path());
      }
    }
    texts.insert(text);
  }

private:
  [[nodiscard]] FileTree::const_iterator included_by(const std::string& line, const fs::path& folder) const {
    constexpr std::size_t start = std::string_view("#include <").size();
    if (line.starts_with("#include ") && line.size() > start) {
      const std::string name = line.substr(start, line.find_first_of("\">", start) - start);
      for (const fs::path& root : {folder, fs::path(stand_ins_), fs::path()}) {
        if (const auto file = code_.find((root / name).lexically_normal()); file != code_.end()) {
          return file;
        }
      }
    }
    return code_.end();
  }

  const FileTree& code_;
  std::string stand_ins_;
};

std::string hash_kernels(const Workload& workload) {
  const Compilers& compilers = *workload.family.platform->compilers;
  const FileTree code = all_code(workload.family.platform);
  Strings paths{"common/harness.cuh", compilers.consumer};
  for (const Workload& build : {workload, workload.plain()}) {
    for (const Implementation* each : build.searched()) {
      std::ranges::copy(each->description().sources, std::back_inserter(paths));
    }
  }
  const auto source = [&](const std::string& path, const std::string& stem) {
    return path.ends_with(".in")
               ? fill_template(code.at(path), {{"STEM", stem}, {"USER", ""}, {"ARGUMENTS", ""}, {"CALLS", ""}})
               : "#include \"" + path + "\"";
  };
  const Operation& operation = *workload.operation;
  Strings sources{source(fixture_template(workload), operation.stem)};
  for (const std::string& path : paths) {
    sources.push_back(source(path, operation.stem));
    if ((workload.opt_in != nullptr || workload.has_iterators()) && !operation.stand_in_stem.empty()) {
      sources.push_back(source(path, operation.stand_in_stem));
    }
  }
  return digest_of_code(sources, code, compilers.stand_ins);
}

} // namespace

FileTree shipped_headers(const Platform* platform) { return own_files("kernels/include/", platform); }

FileTree harness_sources(const Platform* platform) {
  FileTree sources = own_files("kernels/harness/", platform);
  const FileTree code = all_code(platform);
  IncludeWalk walk(code, platform->compilers->stand_ins);
  for (const auto& [path, source] : sources) {
    walk.read(source, fs::path(path).parent_path());
  }
  sources.merge(walk.reached);
  return sources;
}

std::string program_source(const std::string& path, const Call& call) {
  return fill_template(
      embedded_files().at("kernels/harness/" + path),
      {{"STEM", call.jit_stem()}, {"USER", user_preamble(*call.workload.custom)}, {"ARGUMENTS", call.jit_arguments()}});
}

const std::string& fixture_template(const Workload& workload) {
  const Compilers& compilers = *workload.family.platform->compilers;
  return workload.layout().has_segments() ? compilers.segmented_fixture : compilers.fixture;
}

std::string digest_of_code(const Strings& sources, const FileTree& code, const std::string& stand_ins) {
  IncludeWalk walk(code, stand_ins);
  std::ranges::for_each(sources, [&](const std::string& source) { walk.read(source, {}); });
  Hash hash;
  std::ranges::for_each(walk.texts, [&](const std::string& text) { hash.add(text); });
  return hash.short_hex();
}

const std::string& kernel_hash(const Workload& workload) {
  static std::mutex mutex;
  static std::map<std::pair<std::vector<const Implementation*>, bool>, std::string> hashes;
  const std::scoped_lock lock(mutex);
  std::string& hash = hashes[{workload.searched(), workload.has_iterators()}];
  hash = hash.empty() ? hash_kernels(workload) : hash;
  return hash;
}

} // namespace primtune
