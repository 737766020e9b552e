#include "workloads/user_types.hpp"

#include "compile/facts.hpp"
#include "model/types/type_name.hpp"
#include "workloads/workload_data.hpp"

namespace primtune {
namespace {

// In the order of kernels/harness/cub/user/describe.cuh. A code for each member follows.
enum Fact : std::size_t { size, alignment, is_own_class, is_copyable, is_stateless, first_member };

// A nested struct or an `alignas` may leave more padding than the numbers' own alignment does.
std::vector<Member> members_from(const std::vector<int>& facts, std::string_view binary) {
  const auto bytes = static_cast<std::size_t>(facts.at(size));
  const std::size_t mark = binary.find("primtune sample");
  if (mark == std::string_view::npos || mark < bytes) {
    return {};
  }
  const std::string_view sample = binary.substr(mark - bytes, bytes);
  std::vector<Member> members;
  for (std::size_t i = first_member; i < facts.size(); ++i) {
    append_member(members, {0, facts[i] % 100, static_cast<Scalar>(facts[i] / 100)});
    Member& member = members.back();
    const auto used = std::min(bytes, sample.find_first_not_of('\0', static_cast<std::size_t>(member.offset)));
    member.offset = std::max(member.offset, static_cast<int>(used) / member.bytes * member.bytes);
  }
  return members;
}

// A list in braces reaches only a union's first member, so the user must say what to compare. The check skips the bytes
// between members, and in a union those may be another member's.
void require_members_to_cover(const UserType& type) {
  int covered = 0;
  for (const Member& member : type.members) {
    covered += member.bytes;
  }
  if (covered != type.bytes) {
    throw bad_input(R"('{}' ({}) holds a union or a bit-field, so its "members" must cover all of its {} bytes, as in )"
                    R"("members": ["f64", "i32[2]"]. Give any padding a member of its own in the type.)",
                    type.name, type.spelling, type.bytes);
  }
}

void take_facts(UserType& type, const std::string& binary, bool has_union) {
  const std::vector<int> facts = numbers_named_in(binary).at(0);
  const std::string what = fmt::format("'{}' ({})", type.name, type.spelling);
  type.bytes = facts.at(size);
  if (facts.at(is_own_class) == 0) {
    throw bad_input(
        "{} is not a struct of your own; a built-in type or operator goes by its name here, such as f32 or max", what);
  }
  if (facts.at(is_copyable) == 0) {
    throw bad_input("{} must be trivially copyable and have a default constructor", what);
  }
  if ((facts.at(is_stateless) != 0) != type.is_operator) {
    throw bad_input("{} {}", what,
                    type.is_operator ? "has members, and only stateless operators can be tuned"
                                     : "has no members; an operator goes under \"operators\"");
  }
  if (type.bytes > max_element_bytes) {
    throw bad_input("{} has {} bytes, and at most {} can be tuned: a tile of larger ones hardly fits in shared memory",
                    what, type.bytes, max_element_bytes);
  }
  if (type.is_operator) {
    return;
  }
  if (has_union) {
    require_members_to_cover(type);
  }
  const bool are_given = !type.members.empty();
  type.members = are_given ? type.members : members_from(facts, binary);
  const int end = type.members.empty() ? 0 : type.members.back().offset + type.members.back().bytes;
  if (end > type.bytes || end <= type.bytes - facts.at(alignment)) {
    throw bad_input(
        R"({} has {} bytes, and {} account for {}; list its numbers in order, as in "members": ["f32[3]", "i32"])",
        what, type.bytes, are_given ? "its \"members\"" : "the members that could be found", end);
  }
}

// False if the header does not compile.
bool holds_union(Builder& builder, const UserType& type, const Custom& alone) {
  const std::string& source = builder.toolchain().sources.at(builder.platform().compilers->union_test);
  const Build build =
      builder.module(fill_template(source, {{"USER", user_preamble(alone)}, {"TYPE", type.alias()}}), alone);
  return build.succeeded() && numbers_named_in(read_file(build.path)).at(0).at(0) != 0;
}

UserType completed(Builder& builder, UserType type, Custom alone) {
  alone.types = {type};
  const bool has_union = !type.is_operator && holds_union(builder, type, alone);
  const std::string_view whole = builder.toolchain().sources.at(builder.platform().compilers->type_description);
  // The sample only serves to find members, and NVRTC fails on that of most unions.
  const std::string_view needed =
      whole.substr(0, has_union ? whole.find("__device__ void* primtune_sample") : whole.size());
  const auto source = [&](const std::string& declaration) {
    return fill_template(needed,
                         {{"DECLARATION", declaration}, {"USER", user_preamble(alone)}, {"TYPE", type.alias()}});
  };
  // The declaration is right if the header compiles behind it.
  const std::optional<std::string> declaration = forward_declaration(type.spelling);
  Build build = declaration ? builder.module(source(*declaration), alone) : Build{Outcome::compile_error};
  type.is_declarable = build.succeeded();
  if (!build.succeeded()) {
    try {
      build = builder.required_module(source(""), fmt::format("{}, for {},", type.header, type.spelling), alone);
    } catch (const Error& error) {
      throw Error(error.status(), error.what() + (error.status() == ExitStatus::bad_input
                                                      ? "\n" + builder.platform().compilers->header_advice
                                                      : ""));
    }
  }
  take_facts(type, read_file(build.path), has_union);
  return type;
}

} // namespace

void complete_user_types(Builder& builder, const std::vector<Workload*>& workloads) {
  // A name means one type within a workload file.
  std::map<std::string, UserType> types;
  for (Workload* workload : workloads) {
    if (!workload->custom->has_sources()) {
      throw bad_input("{} has types of your own; name the file that defines them with --workloads", workload->name());
    }
    if (!workload->custom->types.empty()) {
      Custom custom = *workload->custom;
      for (UserType& type : custom.types) {
        if (!types.contains(type.name)) {
          types[type.name] = completed(builder, type, custom);
        }
        type = types.at(type.name);
      }
      *workload = with_data_checked(*workload, std::move(custom));
    }
  }
}

void complete_user_types(Builder& builder, std::vector<Task>& tasks) {
  const std::vector<Workload*> workloads = mapped(tasks, [](Task& task) { return &task.workload; });
  complete_user_types(builder, workloads);
}

} // namespace primtune
