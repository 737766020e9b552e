// What `primtune inspect` knows of each operation: how its kernel is named, and where CUB has tuned it.
#pragma once

#include "model/arch.hpp"
#include "model/operation.hpp"

#include <cstddef>
#include <limits>

namespace primtune {

// A template parameter of a kernel, and what a call must pass for a row to reach it.
struct KernelParameter {
  enum class Role {
    policy,              // CUB's own hub or selector
    elements,            // an array, whose element type is the workload's argument
    lengths,             // the same, of a type that may be a run length
    element,             // the argument itself
    like_lengths,        // an array of integers as wide as the argument
    run_count,           // a pointer to an integer
    equality,            // the keys' own operator==
    predicate,           // the identity
    flags_predicate,     // none, or for an opt-in's rows the identity
    op,                  // the argument, which is applied to the one before it
    accumulator,         // what CUB's public API makes of the argument and the operator after it
    tile_state,          // a template whose first argument is the accumulator
    initial_value,       // none, or one of the argument's type; it chooses the form
    plain_initial_value, // the same, where CUB does not wrap it in an InputValue
    force_inclusive,     // if it is set, the form is inclusive
    offset,              // its width chooses the form
    streaming,           // a context, which makes the form offset64
    segment_bounds,      // an array of integers, whose width chooses the form; all have one iterator
    segment_index,       // the type of those integers
    order,               // ascending or descending, which chooses the form
    helper_flag,         // set in a further kernel of the same call
    unset_flag,          // false, or no row of any kind reaches the call
    in_place,            // if it is 1, only primtune's own kernels reach the call
    ignored
  };

  Role role = Role::ignored;
  std::string name;                             // as messages call it
  std::size_t argument = 0;                     // of the workload
  int since = 0;                                // the first CCCL series that has it
  int before = std::numeric_limits<int>::max(); // the first that no longer does
  std::string advice;                           // for a call that gives it another type
};

// A template argument of CUB's hub or selector, as C++ spells it.
struct PolicyArgument {
  std::string type;
  std::string element; // if the type is a contiguous iterator
};

struct StockQuestion {
  int series = 0;
  Arch arch;
  std::vector<PolicyArgument> arguments;
};

// `unknown` is for an answer that turns on something which a kernel's name does not hold.
enum class StockPolicy { tuned, fallback, unknown };

// A call that is close to an operation's, but that no row reaches.
struct OtherCall {
  std::string api;
  std::string reason;
  std::string remedy; // empty if there is none
};

// One that runs the operation's kernel. A value is a type, a template without its arguments, or a constant's number.
struct CallWithSameKernel {
  OtherCall call;
  std::string parameter; // which tells the calls apart
  Strings when;          // it has one of these values,
  Strings unless;        // or none of these
};

// One that has kernels of its own.
struct RelatedKernels {
  OtherCall call;
  std::string prefix; // of their names
};

// A helper kernel whose name holds an argument of the call that the main kernel's lacks.
struct HelperArgument {
  std::string kernel;
  std::vector<std::size_t> shared; // where it has each of the main kernel's arguments
  std::size_t position = 0;        // and the further one
  KernelParameter parameter;
};

// The types of a call, by the names of its parameters and of its hub's or selector's arguments.
using NamedTypes = std::map<std::string, std::string>;

// A kernel of primtune's own that can take the place of the call's.
struct NativeKernel {
  // The Job in its name. {name} is one of the call's types, {offset} is as wide as its count, and _ is any type.
  std::string job;
  std::string class_prefix;                         // of the operation whose class rows it takes
  Strings class_types;                              // whose widths choose among them
  bool (*serves)(const NamedTypes& call) = nullptr; // null if it serves any call
};

// Whether the "operator" sums constant "values" in an integer "accumulator", which takes only the lengths of runs.
bool counts_items(const NamedTypes& call);

struct KernelSignature {
  std::string prefix; // of workload names
  std::string api;
  std::string kernel;
  std::map<int, std::string> choosers; // its hub or selector within cub::detail, from each series on
  std::vector<KernelParameter> parameters;
  std::size_t policy_arguments = 0; // the fewest that its hub or selector has
  StockPolicy (*stock_policy)(const StockQuestion& question) = nullptr;

  // Its kernel is another operation's, which stands for the calls that bring a policy of their own.
  bool borrows_kernel = false;
  // Given the kernel's template arguments, where operations share both the kernel and its policies. It may be null.
  bool (*is_its_call)(const Strings& arguments) = nullptr;
  bool takes_user_types = true;
  // CUB's operators on pairs of an index and a built-in item, with their names in workloads.
  std::map<std::string, std::string> index_operators;

  std::vector<CallWithSameKernel> same_kernel; // the first that fits is taken
  std::vector<RelatedKernels> relatives;
  Strings helpers; // kernels that are no calls of their own
  HelperArgument helper_argument;

  // Thrust's algorithm and its agent, where Thrust does the same job without CUB's policies.
  std::string thrust_algorithm;
  std::string thrust_agent;
  // Those of its kernel, if the native kernels take its place. Its "key" is the value type of its "keys".
  std::vector<KernelParameter> thrust_parameters;
  NamedTypes thrust_replacements; // what the adapter passes to them in the place of Thrust's own types

  // Whether its rows reach typed functors, keys of bool and an initial value of any numeric type.
  bool takes_other_spellings = false;
  // Whether an opt-in's exact rows reach an equality that is typed for the keys, although the plain rows do not.
  bool opt_in_takes_typed_equality = false;
  Strings policy_names;                     // of the first arguments of its hub or selector
  bool selector_takes_iterators = false;    // where its hub takes their items' types
  std::vector<NativeKernel> native_kernels; // a call has the first that serves it

  const Operation* operation = nullptr; // kernel_signatures() sets it

  [[nodiscard]] const std::string& chooser_in(int series) const;
  [[nodiscard]] std::vector<KernelParameter> parameters_in(int series) const;
};

// An implementation whose calls `inspect` finds in a binary.
class Recognisable {
public:
  virtual ~Recognisable() = default;
  [[nodiscard]] virtual KernelSignature signature() const = 0;
};

// Of those that share a kernel, its owner comes first.
const std::vector<KernelSignature>& kernel_signatures();

// From this series on, most operations choose policies with selectors and not with hubs.
inline constexpr int first_series_with_selectors = 304;

// A hub and then a selector, both in this namespace.
std::map<int, std::string> choosers_in(const std::string& scope, int selectors_since = first_series_with_selectors);

} // namespace primtune
