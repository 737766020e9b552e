#include "workloads/npy.hpp"

#include "model/json.hpp"
#include "workloads/loose_json.hpp"

namespace primtune {
namespace {

using nlohmann::json;

// The header is a Python literal of strings, integers, booleans, tuples, lists and one dictionary.
json as_json(std::string_view literal) {
  std::string text;
  for (std::size_t at = 0; at < literal.size(); ++at) {
    const char letter = literal[at];
    if (letter == '\'' || letter == '"') {
      const std::size_t end = std::min(literal.find(letter, at + 1), literal.size());
      std::string content = printable(literal.substr(at + 1, end - at - 1));
      std::ranges::replace(content, '"', '_');
      text += '"' + content + '"';
      at = end;
    } else if (letter == '(' || letter == ')') {
      text += letter == '(' ? '[' : ']';
    } else if (letter != 'L') { // which ends Python 2's long integers
      text += lower(std::string(1, letter));
    }
  }
  return parse_loose_json(text);
}

std::uint64_t product_of(const Node& shape) {
  constexpr std::uint64_t most = 1U << 20U;
  std::uint64_t product = 1;
  for (const Node& extent : shape.list(32)) {
    product = std::min(most, product * extent.count(0, most));
  }
  return product;
}

void add_fields(const Node& dtype, std::uint64_t count,
                std::vector<NpyHeader::Field>& fields) { // NOLINT(misc-no-recursion)
  constexpr std::size_t most_fields = 1024;
  if (dtype.value().is_array()) {
    for (std::uint64_t repeat = 0; repeat < count; ++repeat) {
      for (const Node& field : dtype.list(most_fields)) {
        const std::vector<Node> parts = field.list(3);
        if (parts.size() < 2 || fields.size() > most_fields) {
          throw field.error("a field is a name, a dtype and perhaps a shape, and there are at most 1,024");
        }
        const std::size_t before = fields.size();
        add_fields(parts[1], parts.size() == 3 ? product_of(parts[2]) : 1, fields);
        if (fields.size() == before) {
          throw field.error("the field is empty");
        }
      }
      count = dtype.value().empty() ? 0 : count;
    }
    return;
  }
  const std::string text = dtype.text();
  const auto bytes = text.size() > 2 ? parse_integer(text.substr(2)) : std::nullopt;
  if (!bytes || *bytes < 1 || *bytes > 1 << 20 || std::string_view("<>|=").find(text[0]) == std::string_view::npos) {
    throw bad_input("its dtype '{}' is not of plain numbers", printable(text));
  }
  if (text[0] == '>' && *bytes > 1) {
    throw bad_input("its byte order is big-endian ('{}'); save array.astype(array.dtype.newbyteorder('<'))",
                    printable(text));
  }
  fields.push_back({text[1], static_cast<std::uint64_t>(*bytes), count});
}

} // namespace

NpyHeader parse_npy_header(std::string_view start) {
  if (!start.starts_with(npy_magic)) {
    throw bad_input("it does not start as a .npy file does");
  }
  const std::size_t length_at = npy_magic.size() + 2;
  const int version = start.size() < length_at ? 1 : static_cast<unsigned char>(start[npy_magic.size()]);
  if (version < 1 || version > 3) {
    throw bad_input("its .npy version is {}, and 1 to 3 are read", version);
  }
  const std::size_t text_at = length_at + (version == 1 ? 2 : 4);
  std::uint64_t length = 0;
  for (std::size_t at = std::min(text_at, start.size()); at > length_at; --at) {
    length = (length << 8U) | static_cast<unsigned char>(start[at - 1]);
  }
  if (text_at + length > longest_npy_header) {
    throw bad_input("its header has {} bytes, and at most {} are read", text_at + length, longest_npy_header);
  }
  if (start.size() < text_at + length) {
    throw bad_input("it is truncated within its header");
  }
  const Strings keys{"descr", "fortran_order", "shape"};
  const json literal = Node(json(), "its header").within([&] { return as_json(start.substr(text_at, length)); });
  const std::map<std::string, Node> entries = Node(literal, "its header").members(keys, keys);
  NpyHeader header{.data_offset = text_at + length,
                   .dtype = printable(entries.at("descr").value().dump().substr(0, 200)),
                   .is_fortran_order = entries.at("fortran_order").flag()};
  add_fields(entries.at("descr"), 1, header.fields);
  for (const Node& extent : entries.at("shape").list(32)) {
    header.shape.push_back(extent.count(0, std::uint64_t{1} << 48U));
  }
  return header;
}

} // namespace primtune
