// What a workload file adds to a workload's name.
#pragma once

#include "base/text.hpp"
#include "model/inputs/cell.hpp"
#include "model/layout.hpp"

#include <memory>

namespace primtune {

// A user's struct or stateless functor.
struct UserType {
  std::string name; // in workloads' names
  std::string spelling;
  bool is_operator = false;
  // These two come from compiling it.
  int bytes = 0;
  bool is_declarable = false;
  // Results do not hold these.
  std::string header; // as an #include gives it, with its quotes or brackets
  std::vector<Member> members;

  // Its spelling, made one word.
  [[nodiscard]] std::string identifier() const;
  // A global name for it, which means the same in every namespace.
  [[nodiscard]] std::string alias() const { return "primtune_user_" + identifier(); }
  [[nodiscard]] std::string header_to_include() const { return "primtune/user/" + identifier() + ".cuh"; }
};

// A call inside a program, as `primtune optimize` found it. The digests are in hexadecimal.
struct OwnCall {
  std::string key;    // chooses the calls that compile its row
  std::string title;  // for a reader
  std::string kernel; // a digest of the types of its stock kernel
  // The digest of the whole is that of this kernel's machine code, or `unknown_code`.

  static constexpr const char* unknown_code = "0";
};

struct Custom {
  std::vector<UserType> types; // those that the workload's name uses
  // A digest of all that makes measurements differ from those of the bare name: headers, cells, data, tolerance.
  std::string digest;
  std::optional<OwnCall> own_call;

  // Results do not hold the rest.
  Strings include_paths;
  Strings forms;                           // empty for all
  std::map<std::string, std::string> axes; // as --set takes them
  CellPlan cells;
  DataFile keys;
  DataFile values;
  bool are_keys_raw = false; // the workload file insists, whatever they look like
  bool are_values_raw = false;
  std::vector<unsigned char> first_value; // in `values`
  double tolerance = -1;                  // negative for the default
  std::string sources_digest;             // of the types' headers and of what they include

  [[nodiscard]] const UserType* find(const std::string& name) const;
  // False for one that was read from results, whose types cannot be compiled.
  [[nodiscard]] bool has_sources() const;
};

using CustomPointer = std::shared_ptr<const Custom>;

const CustomPointer& nothing_custom();

bool is_hexadecimal(const std::string& text, std::size_t digits);

// Whether it can name a user's type in a workload: a lower-case identifier that is not a built-in name.
bool is_user_name(const std::string& name);

// The part that results hold, as one line of JSON; empty if there is nothing to it.
std::string definition_of(const Custom& custom);
// Every field is checked, since it may come from an import and ends up in headers.
CustomPointer parse_definition(const std::string& text);

// Source that makes the types available under their aliases.
std::string user_preamble(const Custom& custom);

} // namespace primtune
