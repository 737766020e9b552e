#include "workloads/workload_data.hpp"

#include "base/files/file_format.hpp"
#include "base/hash.hpp"
#include "workloads/npy.hpp"

#include <fstream>
#include <utility>

namespace primtune {
namespace {

// What a file's elements must be.
struct Element {
  std::string name;
  std::uint64_t bytes;
  std::vector<Member> members;
  bool is_built_in;
};

std::string bytes_at(const std::string& path, std::uint64_t offset, std::size_t most) {
  std::string bytes(most, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw bad_input("cannot read it: {}", last_system_error());
  }
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(most));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

bool can_hold(const NpyHeader::Field& field, const Member& member, const Element& element) {
  // NumPy has no bfloat16.
  const std::map<Scalar, std::string> kinds{{Scalar::integer, element.is_built_in ? element.name.substr(0, 1) : "iu"},
                                            {Scalar::boolean, "b"},
                                            {Scalar::bf16, "u"}};
  const std::string wanted = kinds.contains(member.kind) ? kinds.at(member.kind) : "f";
  return std::cmp_equal(field.bytes, member.bytes) && wanted.find(field.kind) != std::string::npos;
}

// Each member lies on a field of its kind, or within raw bytes.
bool matches(const std::vector<NpyHeader::Field>& fields, std::uint64_t repeats, const Element& element) {
  std::uint64_t offset = 0;
  auto member = element.members.begin();
  for (std::uint64_t repeat = 0; repeat < repeats && offset <= element.bytes && !fields.empty(); ++repeat) {
    for (const NpyHeader::Field& field : fields) {
      const std::uint64_t start = std::exchange(offset, offset + (field.bytes * field.count));
      for (; member != element.members.end() && std::cmp_less(member->offset, offset); ++member) {
        const bool is_aligned = (static_cast<std::uint64_t>(member->offset) - start) % field.bytes == 0;
        if (field.kind != 'V' && !(is_aligned && can_hold(field, *member, element))) {
          return false;
        }
      }
    }
  }
  return offset == element.bytes;
}

DataFile npy_data(DataFile file, const std::string& start, std::uint64_t size, const Element& element) {
  const NpyHeader header = parse_npy_header(start);
  const std::vector<std::uint64_t>& shape = header.shape;
  // A row of numbers may be one struct.
  const std::uint64_t row = shape.size() == 2 ? shape[1] : 1;
  if (shape.empty() || shape.size() > 2 || (row != 1 && (element.is_built_in || row > element.bytes))) {
    throw bad_input("its shape is ({}), and one element of {} to a row is wanted; save array.ravel() if that is meant",
                    fmt::join(shape, ", "), element.name);
  }
  if (header.is_fortran_order && row > 1) {
    throw bad_input("it is in Fortran's order; save numpy.ascontiguousarray(array)");
  }
  if (!matches(header.fields, row, element)) {
    throw bad_input("its dtype is {}{}, which is not {} ({} bytes)", header.dtype,
                    row == 1 ? "" : fmt::format(", {} to a row", row), element.name, element.bytes);
  }
  file.offset = header.data_offset;
  file.items = shape[0];
  if (size - file.offset != file.items * element.bytes) {
    throw bad_input("it is {}: its shape needs {} bytes of data, and it has {}",
                    size - file.offset < file.items * element.bytes ? "truncated" : "longer than its header says",
                    file.items * element.bytes, size - file.offset);
  }
  return file;
}

// Throws if it is neither .npy nor raw.
bool is_npy(const std::string& path, std::uint64_t element_bytes) {
  const std::string start = bytes_at(path, 0, judged_bytes);
  if (start.starts_with(npy_magic)) {
    return true;
  }
  require_raw_data(path, start, element_bytes);
  // One that has lost its start must not pass for raw.
  return lower(fs::path(path).extension().string()) == ".npy";
}

DataFile checked(DataFile file, bool is_raw, const Element& element) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(file.path, error);
  if (error) {
    throw bad_input("cannot read it as a file: {}", error.message());
  }
  if (!is_raw && is_npy(file.path, element.bytes)) {
    file = npy_data(file, bytes_at(file.path, 0, longest_npy_header), size, element);
  } else if (file.items = size / element.bytes; size % element.bytes != 0) {
    throw bad_input("its {} bytes are not a whole number of {} ({} bytes each); is it truncated?", size, element.name,
                    element.bytes);
  }
  if (file.items == 0) {
    throw bad_input("it holds no items");
  }
  return file;
}

// Runs `read`, and names the file in its Error.
template <class Read> void reading(const Workload& workload, bool are_values, Read read) {
  try {
    read();
  } catch (const Error& error) {
    const Custom& custom = *workload.custom;
    throw Error(error.status(), fmt::format("{}, the {} of {}: {}", (are_values ? custom.values : custom.keys).path,
                                            are_values ? "values" : "keys", workload.name(), error.what()));
  }
}

void add_contents(Hash& hash, const DataFile& file, std::uint64_t element_bytes) {
  constexpr std::uint64_t piece = 1U << 24U;
  const std::uint64_t bytes = std::min(file.items, most_items) * element_bytes;
  for (std::uint64_t done = 0; done < bytes; done += piece) {
    hash.add(bytes_at(file.path, file.offset + done, std::min(piece, bytes - done)));
  }
}

std::string setup_digest(const Custom& custom, Hash data) {
  const CellPlan& plan = custom.cells;
  if (custom.types.empty() && plan.sizes.empty() && plan.shapes.empty()) {
    return {};
  }
  data.add(fmt::format("{} {} {}", custom.sources_digest, custom.tolerance, plan.watches_other_sizes));
  // Stored results hold the digest, so these shapes stay, whatever the operation's own are.
  const InputKind digested{.shapes = {{0, 2, 1}, {0, 16, 1}, {0, 256, 1}}};
  for (const Cell& cell : digested.cells(Effort::confirm, most_items, plan)) {
    data.add(fmt::format("{} {}", cell.name(), cell.weight));
  }
  for (const UserType& type : custom.types) {
    data.add(type.spelling)
        .add({reinterpret_cast<const char*>(type.members.data()), type.members.size() * sizeof(Member)});
  }
  return data.short_hex();
}

} // namespace

void check_data_formats(const Workload& workload) {
  const Custom& custom = *workload.custom;
  for (const bool are_values : {false, true}) {
    const std::string& path = (are_values ? custom.values : custom.keys).path;
    if (std::error_code absent; !path.empty() && !fs::is_regular_file(path, absent)) {
      throw bad_input("there is no file {}", path);
    }
    if (!path.empty() && !(are_values ? custom.are_values_raw : custom.are_keys_raw)) {
      // The least is refused for elements of one byte.
      reading(workload, are_values, [&] { is_npy(path, 1); });
    }
  }
}

Workload with_data_checked(Workload workload, Custom custom) {
  workload.custom = std::make_shared<Custom>(custom);
  std::uint64_t items = 0;
  const std::vector<BufferLayout> buffers = workload.layout().buffers;
  // The inputs come first, in the order of the types in the name.
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].file.path.empty()) {
      continue;
    }
    const std::string& type = workload.arguments.at(i);
    const UserType* own = custom.find(type);
    const Element element{type, static_cast<std::uint64_t>(workload.bytes(i)),
                          own != nullptr ? own->members : std::vector{member_of(type)}, own == nullptr};
    const bool are_values = buffers[i].is_folded;
    DataFile& file = are_values ? custom.values : custom.keys;
    reading(workload, are_values,
            [&] { file = checked(file, are_values ? custom.are_values_raw : custom.are_keys_raw, element); });
    if (items != 0 && items != file.items) {
      throw bad_input("{} has {} keys and {} has {} values", custom.keys.path, items, file.path, file.items);
    }
    items = file.items;
    if (are_values) {
      const std::string first = bytes_at(file.path, file.offset, element.bytes);
      custom.first_value.assign(first.begin(), first.end());
    }
  }
  // Only now are they read whole, so that a large file is refused at once.
  Hash data;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].file.path.empty()) {
      add_contents(data.add(buffers[i].name), buffers[i].is_folded ? custom.values : custom.keys,
                   static_cast<std::uint64_t>(workload.bytes(i)));
    }
  }
  if (items != 0 && custom.cells.sizes.empty()) {
    custom.cells.sizes = {{.items = std::min(items, most_items), .weight = 1}};
  }
  custom.digest = setup_digest(custom, data);
  workload.custom = std::make_shared<Custom>(std::move(custom));
  return workload;
}

} // namespace primtune
