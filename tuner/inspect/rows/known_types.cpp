#include "inspect/rows/known_types.hpp"

#include "base/parallel.hpp"
#include "inspect/type_names.hpp"
#include "model/types/types.hpp"

#include <algorithm>

namespace primtune {
namespace {

// Both bound the work on a name that was made up.
constexpr int deepest_type = 6;
constexpr std::int64_t most_type_bytes = 1 << 20;

struct Storage {
  std::int64_t bytes = 0;
  std::int64_t alignment = 1;
};

bool is_one_of(const TemplateId& id, const Strings& names) {
  return id.tail.empty() && !id.arguments.empty() &&
         std::ranges::any_of(names, [&](const std::string& name) { return id.is(name); });
}

// CUDA's float2 and the like.
std::optional<Storage> vector_storage(const std::string& type) {
  static const std::map<std::string, std::int64_t> lanes{{"char", 1},  {"short", 2},    {"int", 4},   {"long", 8},
                                                         {"float", 4}, {"longlong", 8}, {"double", 8}};
  if (type.size() < 2 || type.back() < '1' || type.back() > '4') {
    return std::nullopt;
  }
  const std::size_t start = type.starts_with('u') ? 1 : 0;
  const auto lane = lanes.find(type.substr(start, type.size() - 1 - start));
  if (lane == lanes.end()) {
    return std::nullopt;
  }
  const std::int64_t bytes = lane->second * (type.back() - '0');
  return Storage{bytes, type.back() == '3' ? lane->second : std::min<std::int64_t>(bytes, 16)};
}

std::optional<Storage> scalar_storage(const std::string& type) {
  static const std::map<std::string, std::int64_t> others{
      {"bool", 1},      {"std::byte", 1},     {"cuda::std::byte", 1}, {"__nv_fp8_e4m3", 1}, {"__nv_fp8_e5m2", 1},
      {"c10::Half", 2}, {"c10::BFloat16", 2}, {"__half2", 4},         {"__nv_bfloat162", 4}};
  std::int64_t bytes = others.contains(type) ? others.at(type) : 0;
  if (const std::optional<std::string> name = element_name(type)) {
    bytes = bytes_of(*name);
  } else if (type.ends_with('*')) {
    bytes = 8;
  } else if (type.starts_with("c10::Float8_")) {
    bytes = 1;
  }
  return bytes == 0 ? vector_storage(type) : Storage{bytes, bytes};
}

std::optional<Storage> storage_of(const std::string& type, int depth);

std::optional<Storage> side_by_side(const Strings& members, int depth) {
  Storage whole;
  const auto pad_to = [&](std::int64_t alignment) {
    whole.bytes = (whole.bytes + alignment - 1) / alignment * alignment;
  };
  for (const std::string& member : members) {
    const std::optional<Storage> part = storage_of(member, depth);
    if (!part) {
      return std::nullopt;
    }
    pad_to(part->alignment);
    whole = {whole.bytes + part->bytes, std::max(whole.alignment, part->alignment)};
  }
  pad_to(whole.alignment);
  return whole;
}

std::optional<Storage> template_storage(const TemplateId& id, int depth) {
  if (is_one_of(id, {"std::pair", "std::tuple", "thrust::pair", "thrust::tuple", "cub::KeyValuePair"})) {
    return side_by_side(id.arguments, depth);
  }
  if (is_one_of(id, {"std::chrono::duration"})) {
    return storage_of(id.arguments.front(), depth);
  }
  if (is_one_of(id, {"std::chrono::time_point"})) {
    return storage_of(id.arguments.back(), depth);
  }
  const bool is_array = is_one_of(id, {"std::array"});
  if (!is_array && !is_one_of(id, {"std::complex", "thrust::complex", "c10::complex"})) {
    return std::nullopt;
  }
  const std::string& extent = id.arguments.back();
  const std::int64_t count = is_array ? parse_integer(extent.substr(0, extent.find('u'))).value_or(0) : 2;
  const std::optional<Storage> part = storage_of(id.arguments.front(), depth);
  if (!part || count < 1 || count > most_type_bytes) {
    return std::nullopt;
  }
  // The complex numbers of device libraries are aligned to their whole size.
  return Storage{count * part->bytes, is_array || id.name == "std::complex" ? part->alignment : 2 * part->bytes};
}

std::optional<Storage> storage_of(const std::string& type, int depth) {
  std::optional<Storage> storage = scalar_storage(type);
  if (!storage && depth < deepest_type) {
    storage = template_storage(split_template(type), depth + 1);
  }
  return storage && storage->bytes <= most_type_bytes ? storage : std::nullopt;
}

// Its last two arguments are the value type's reference and the value type, where the program gave them.
std::optional<std::string> transformed_type(const TemplateId& id) {
  for (std::size_t i = id.arguments.size(); i-- > 2;) {
    if (!TemplateId{id.arguments[i]}.is("thrust::use_default")) {
      return contiguous_element(id.arguments[i].substr(0, id.arguments[i].find_last_not_of('&') + 1) + "*");
    }
  }
  const TemplateId function = split_template(id.arguments[0]);
  return is_one_of(function, {"__return_type_wrapper"}) ? std::optional(function.arguments[0]) : std::nullopt;
}

std::optional<std::string> value_type_of(const std::string& iterator, int depth) {
  const TemplateId id = split_template(iterator);
  if (auto element = contiguous_element(iterator); element || depth == deepest_type) {
    return element;
  }
  const auto is_kind = [&](const std::string& kind) { return is_one_of(id, {"thrust::" + kind, "cuda::" + kind}); };
  if (is_kind("constant_iterator") || is_kind("counting_iterator")) {
    return id.arguments[0];
  }
  if (is_kind("permutation_iterator") || is_kind("reverse_iterator") || is_one_of(id, {"std::reverse_iterator"})) {
    return value_type_of(id.arguments[0], depth + 1);
  }
  if (is_kind("transform_iterator")) {
    return transformed_type(id);
  }
  if (!is_kind("zip_iterator")) {
    return std::nullopt;
  }
  Strings members = id.is("thrust::zip_iterator") ? split_template(id.arguments[0]).arguments : id.arguments;
  for (std::string& member : members) {
    member = value_type_of(member, depth + 1).value_or("");
  }
  return std::ranges::count(members, "") == 0 ? std::optional("cuda::std::tuple<" + join(members, ", ") + ">")
                                              : std::nullopt;
}

} // namespace

std::optional<int> known_size(const std::string& type) {
  const std::optional<Storage> storage = storage_of(type, 0);
  return storage ? std::optional(static_cast<int>(storage->bytes)) : std::nullopt;
}

std::optional<std::string> known_value_type(const std::string& iterator) { return value_type_of(iterator, 0); }

} // namespace primtune
