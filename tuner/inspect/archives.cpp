#include "inspect/objects.hpp"

#include <ar.h>

#include <fstream>

namespace primtune {
namespace {

constexpr std::string_view thin_magic = "!<thin>\n";
constexpr std::uint64_t longest_member_name = 4096;

struct ArchiveMember {
  std::string name;
  Extent contents;
};

// GNU ar puts long names in a table, and BSD ar ahead of the contents.
ArchiveMember name_member(const std::string& field, const Extent& contents, const Extent& long_names) {
  if (field.starts_with("#1/")) {
    const auto length = static_cast<std::uint64_t>(parse_integer(field.substr(3)).value_or(0));
    const std::string name = contents.part(0, length, "a member's name").read(0, longest_member_name);
    return {name.substr(0, name.find('\0')), contents.part(length, contents.size() - length, "a member")};
  }
  std::string name = field;
  if (field.starts_with('/')) {
    const std::int64_t at = parse_integer(field.substr(1, field.find(':') - 1)).value_or(-1);
    name = long_names.read(static_cast<std::uint64_t>(at), longest_member_name);
  }
  name = name.substr(0, name.find('\n'));
  return {name.substr(0, name.size() - (name.ends_with('/') ? 1 : 0)), contents};
}

void for_each_member(const Extent& archive, const std::function<void(const ArchiveMember&)>& visit) {
  const bool is_thin = archive.starts_with(thin_magic);
  Extent long_names = archive.part(0, 0, "its table of names");
  for (std::uint64_t at = SARMAG; at < archive.size(); at += at % 2) {
    const auto header = archive.record<ar_hdr>(at, "a member's header");
    const std::string field = trim({header.ar_name, sizeof header.ar_name});
    const std::int64_t size = parse_integer(trim({header.ar_size, sizeof header.ar_size})).value_or(-1);
    if (size < 0 || std::string_view(header.ar_fmag, sizeof header.ar_fmag) != ARFMAG) {
      throw bad_input("{} is damaged: there is no member's header at byte {}", printable(archive.label()), at);
    }
    const bool is_table = field == "/" || field == "//" || field == "/SYM64/";
    const auto stored = static_cast<std::uint64_t>(is_thin && !is_table ? 0 : size);
    const Extent contents = archive.part(at + sizeof header, stored, "a member");
    if (field == "//") {
      long_names = contents;
    } else if (!is_table) {
      visit(name_member(field, contents, long_names));
    }
    at += sizeof header + stored;
  }
}

std::ifstream open_binary(const fs::path& path, const std::string& label) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) {
    throw bad_input("cannot read {}: {}", printable(label), error.message());
  }
  if (!fs::is_regular_file(status)) {
    throw bad_input("cannot read {}: it is {}", printable(label),
                    fs::is_directory(status) ? "a directory; name the binaries in it" : "not a regular file");
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw bad_input("cannot read {}: {}", printable(label), last_system_error());
  }
  return stream;
}

void read_thin_archive(const Extent& archive, const fs::path& directory, const ObjectVisitor& visit) {
  for (const std::string& name : thin_archive_members(archive)) {
    const std::string label = fmt::format("{}({})", archive.label(), name);
    std::ifstream stream = open_binary(directory / name, label + ", a member of a thin archive");
    const Extent member(stream, label);
    if (member.starts_with(thin_magic)) {
      throw bad_input("{} is a thin archive within a thin archive; inspect it by itself", printable(label));
    }
    if (!visit_if_object(member, visit) && member.starts_with(ARMAG)) {
      read_archive(member, visit);
    }
  }
}

std::string what_it_is(const Extent& file) {
  static const std::map<std::string, std::string> kinds{
      {"#!", "a script; name the program or the libraries that it runs"},
      {"PK\3\4", "a zip file or a wheel; unpack it, and name the libraries in it"},
      {"MZ", "a Windows program, and only ELF files and archives of them can be read"}};
  for (const auto& [magic, kind] : kinds) {
    if (file.starts_with(magic)) {
      return kind;
    }
  }
  return file.size() == 0 ? "empty" : "not an executable, a shared library, an archive or an object";
}

} // namespace

void read_archive(const Extent& archive, const ObjectVisitor& visit) {
  for_each_member(archive, [&](const ArchiveMember& member) {
    visit_if_object(member.contents.labelled(fmt::format("{}({})", archive.label(), member.name)), visit);
  });
}

std::set<std::string> thin_archive_members(const Extent& archive) {
  constexpr std::size_t most_members = 20'000;
  std::set<std::string> names;
  for_each_member(archive, [&](const ArchiveMember& member) {
    names.insert(member.name);
    if (names.size() > most_members) {
      throw bad_input("{} is a thin archive of over {} files, which is the limit", printable(archive.label()),
                      most_members);
    }
  });
  return names;
}

void read_binary(const fs::path& path, const ObjectVisitor& visit) {
  std::ifstream stream = open_binary(path, path.string());
  const Extent file(stream, path.string());
  if (file.starts_with(ARMAG)) {
    read_archive(file, visit);
  } else if (file.starts_with(thin_magic)) {
    read_thin_archive(file, path.parent_path(), visit);
  } else if (!visit_if_object(file, visit)) {
    throw bad_input("{} is {}", printable(file.label()), what_it_is(file));
  }
}

} // namespace primtune
