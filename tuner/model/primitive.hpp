// What the engine knows of a primitive. Each is described once, in primitives/.
#pragma once

#include "base/text.hpp"
#include "model/custom.hpp"
#include "model/launch_plan.hpp"
#include "model/space.hpp"
#include "model/types.hpp"

#include <optional>
#include <string>
#include <vector>

namespace primtune {

class Primitive;

inline constexpr std::string_view native_prefix = "native_";

// Of workloads' names: native_scan.i8.sum gives scan.i8.sum, and any other stays.
inline bool is_native_name(std::string_view name) { return name.starts_with(native_prefix); }
inline std::string plain_name(const std::string& name) {
  return is_native_name(name) ? name.substr(native_prefix.size()) : name;
}

// What a call takes where its workload has no row.
inline std::string without_a_row(std::string_view name) { return is_native_name(name) ? "plain" : "stock"; }

// What a compiler can tell apart: a primitive, its types and its operator.
struct Workload {
  const Primitive* primitive = nullptr;
  std::string name;  // "scan.i32.sum"
  Strings arguments; // {"i32", "sum"}
  CustomPointer custom = nothing_custom();

  // Of a type among its arguments.
  [[nodiscard]] int bytes(std::size_t argument) const;

  // A native workload is the same call in a build with PRIMTUNE_NATIVE, and has rows of its own.
  [[nodiscard]] bool is_native() const;
  // The same call in a build without it.
  [[nodiscard]] Workload plain() const;
};

// A way of calling a workload that compiles to a kernel of its own, and so needs its own row.
struct Form {
  std::string name; // "inclusive.offset32": the C++ tags that key its row, joined by dots
  int index = 0;    // tells the fixture which reference to compute

  [[nodiscard]] int offset_bytes() const { return name.ends_with("offset64") ? 8 : 4; }
};

struct Parameter {
  std::string name;
  ParameterKind kind;
};

struct Description {
  std::string prefix; // of workload names
  std::string stem;   // of its files in kernels/, and its namespace in the headers
  std::string header; // the data header that holds its rows
  std::vector<Parameter> parameters;
  Strings form_parameters;
  // Its part of each suite, without the prefix.
  Strings standard_workloads;
  Strings extended_workloads;
  Strings more_operators;              // than every primitive takes
  std::string row_lookup = "rows.cuh"; // the header in primtune/detail/ that makes rows of its tunings
  // Globs of the device code that only some primitives use. A change to it leaves the others' results current.
  Strings sources;
  Family family = Family::cub;
  const Primitive* plain = nullptr; // of a native primitive, the one whose calls it takes
};

// What a JIT-compiled variant says of itself.
struct VariantFacts {
  Policy policy;
  int shared_bytes = 0;
};

// The values of the run-time axes can be left out of the build and set before each launch.
enum class RuntimeAxes { compiled_in, left_open };

class Primitive {
public:
  Primitive() = default;
  Primitive(const Primitive&) = delete;
  Primitive& operator=(const Primitive&) = delete;
  virtual ~Primitive() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  [[nodiscard]] virtual Space space(const Workload& workload) const = 0;
  [[nodiscard]] virtual Layout layout(const Workload& workload) const = 0;

  // Why a well-formed name is still no workload.
  [[nodiscard]] virtual std::optional<std::string> why_unsupported(const Workload& /*workload*/) const {
    return std::nullopt;
  }

  // The forms that this version of the library has. The first is the one that is searched.
  [[nodiscard]] virtual std::vector<Form> forms(int library_series) const = 0;

  // Why a policy cannot take the place of stock on this version of the library, if that is certain without compiling
  // it.
  [[nodiscard]] virtual std::optional<std::string> prune(const Workload& workload, const Policy& policy,
                                                         const Policy& stock, int library_series) const = 0;

  // How a policy is known to crash or give wrong output on this version of the library, if it is.
  [[nodiscard]] virtual std::optional<std::string> known_fault(const Workload& /*workload*/, const Policy& /*policy*/,
                                                               int /*library_series*/) const {
    return std::nullopt;
  }

  // The speed to expect of a policy before it is measured, with a good one near 1. It steers a search and never
  // excludes.
  [[nodiscard]] virtual double prior(const Workload& workload, const Policy& policy) const = 0;

  // The same on inputs that do not fill the GPU, for which a native kernel is searched apart.
  [[nodiscard]] virtual double prior_when_small(const Workload& workload, const Policy& policy) const {
    return prior(workload, policy);
  }

  // The policy that stands for all those which one build serves.
  [[nodiscard]] virtual Policy built_as(const Policy& policy, RuntimeAxes runtime) const = 0;

  // A program is the common source and then that of any number of variants, each under a name of its own.
  // No policy means the library's own.
  [[nodiscard]] virtual std::string common_source(const Workload& workload) const = 0;
  [[nodiscard]] virtual std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                                   RuntimeAxes runtime) const = 0;
  [[nodiscard]] virtual std::vector<VariantFacts> read_facts(const Workload& workload,
                                                             const std::string& binary) const = 0;

  // The last launch is the kernel whose resources count.
  [[nodiscard]] virtual Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const = 0;

  // For a Program that program() began. It is all that the measuring worker asks of a primitive.
  [[nodiscard]] virtual LaunchPlan plan(const Program& program, const Operands& operands) const = 0;

  // Short enough for a table.
  [[nodiscard]] virtual std::string brief(const Workload& workload, const Policy& policy) const = 0;

  // Text that a consumer's binary holds exactly when one of its kernels was compiled with this row.
  [[nodiscard]] virtual std::string row_signature(Arch arch, const Policy& policy) const = 0;

  // The declarations in a row of the data header.
  [[nodiscard]] virtual Strings row_members(const Workload& workload, const Policy& policy) const = 0;
};

// A workload's arguments as C++ types: {"f32", "std_plus<f32>"}.
Strings type_arguments(const Workload& workload);

// Whether its result depends on the order in which items are folded, as a floating-point sum's does.
bool rounds_by_order(const Workload& workload);

// A workload's types and a form's tags, as template arguments: those of a call, and those that key its row. They
// differ only in users' types. A primitive with one form has no tags.
std::string call_arguments(const Workload& workload, const std::string& form);
std::string row_key(const Workload& workload, const std::string& form);

// A buffer of one of a workload's types.
BufferLayout buffer_of(const Workload& workload, std::size_t argument, std::string name, BufferLayout::Role role);

// The primitive's layout in one form, with what the check needs to know of a user's type or operator.
Layout checked_layout(const Workload& workload, const Form& form);

} // namespace primtune
