// What a compiler can tell apart.
#pragma once

#include "model/implementation.hpp"
#include "model/types/custom.hpp"

namespace primtune {

struct StandIn;

// An operation on some types, with an operator, in one kind of build.
struct Workload {
  const Operation* operation = nullptr;
  Strings arguments; // {"i32", "sum"}
  Family family;
  const OptIn* opt_in = nullptr; // null for the default build
  CustomPointer custom = nothing_custom();
  // Set for one call inside a program: the digest of its name there. Its arguments are then those of its class.
  std::string own_name;

  // "scan.i32.sum", or "scan.any32.any@5f0c19d2": how it is typed, shown and stored.
  [[nodiscard]] std::string name() const;
  // The name under which it has its rows, which signed and unsigned integers share.
  [[nodiscard]] std::string row_name() const { return canonical_name(name()); }
  // The same in the default build.
  [[nodiscard]] Workload plain() const { return {operation, arguments, family, nullptr, custom, own_name}; }
  [[nodiscard]] bool is_own() const { return !own_name.empty(); }
  [[nodiscard]] bool has_size_classes() const { return opt_in != nullptr; }

  // Whether it stands for all calls with types of some widths, whatever their iterators, operator and form. A
  // program's own row must suit those too, since other calls of its key compile it.
  [[nodiscard]] bool is_class() const {
    return (opt_in != nullptr || is_own()) && !arguments.empty() && is_class_argument(arguments.front());
  }
  // The workload on plain arrays that has the same inputs and outputs, in the default build.
  [[nodiscard]] Workload on_arrays() const;
  [[nodiscard]] IteratorKind iterator(std::size_t argument) const;
  [[nodiscard]] bool has_iterators() const; // that its name gives in the place of arrays
  // Of a type among its arguments.
  [[nodiscard]] int bytes(std::size_t argument) const;
  [[nodiscard]] Layout layout() const { return operation->layout(*this); }
  [[nodiscard]] std::vector<Cell> cells(Effort effort, std::uint64_t largest) const;

  [[nodiscard]] const LibraryImplementation& library() const;
  // The implementations that are searched for it: the library's in the default build, and else the opt-in's.
  [[nodiscard]] std::vector<const Implementation*> searched() const;
  [[nodiscard]] std::vector<Form> forms(int library_series) const;
};

// A workload in one form: what a row is for.
struct Call {
  Workload workload;
  Form form;
  // Set in the calls of a panel.
  const StandIn* stand_in = nullptr;
  const OtherApi* other_api = nullptr;

  // In the form that is searched first.
  static Call first_of(const Workload& workload) { return {workload, workload.forms(0).front()}; }
  [[nodiscard]] Call plain() const { return {workload.plain(), form}; }
  // Of the cells that are its own within a panel.
  [[nodiscard]] std::string condition() const;
  // These name the files and the templates with which a JIT build and a consumer make the call.
  [[nodiscard]] const std::string& jit_stem() const;
  [[nodiscard]] const std::string& consumer_stem() const;

  bool operator==(const Call& other) const {
    return form.name == other.form.name && workload.name() == other.workload.name();
  }

  // Its types and its form's tags as template arguments: those of a consumer's call, and those that key its row. They
  // differ only in users' types.
  [[nodiscard]] std::string template_arguments() const;
  [[nodiscard]] std::string tuning_key() const;
  // Those of a JIT build, in which the first form's tags are implied.
  [[nodiscard]] std::string jit_arguments() const;
  // With what the check needs to know of a user's type or operator.
  [[nodiscard]] Layout layout() const;
  // The numbers in each item that it folds, if they are built-in ones that come from an array and whose sums round.
  [[nodiscard]] std::vector<Member> rounding() const;
  [[nodiscard]] bool is_only_repeated() const;
};

// Whether its result depends on the order in which items are folded, as a floating-point sum's does.
bool rounds_by_order(const Workload& workload);

// Whether PRIMTUNE_REPEATABLE allows it only the kernels that repeat. It exempts integers under a built-in operator.
bool needs_a_fixed_order(const Workload& workload);

// A buffer of one of a workload's types.
BufferLayout buffer_of(const Workload& workload, std::size_t argument, std::string name, BufferLayout::Role role);

} // namespace primtune
