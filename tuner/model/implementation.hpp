// One way to compute an operation. Each is described once, in that operation's folder under operations/.
#pragma once

#include "model/job.hpp"
#include "model/launch_plan.hpp"
#include "model/operation.hpp"
#include "model/space.hpp"

namespace primtune {

struct Workload;

// A macro with which a build allows kernels that are not the library's. Its calls have rows of their own, whose size
// classes may take any implementation.
struct OptIn {
  std::string name; // begins its workloads' names, and is the flag that tunes them
  std::string macro;
  Arch oldest;
};

// A way of calling a workload that compiles to a kernel of its own, and so needs its own row.
struct Form {
  std::string name; // "inclusive.offset32": the C++ tags that key its row, joined by dots
  int index = 0;    // tells the fixture which reference to compute

  [[nodiscard]] int offset_bytes() const { return name.ends_with("offset64") ? 8 : 4; }
};

// The values of the run-time axes can be left out of the build and set before each launch.
enum class RuntimeAxes { compiled_in, left_open };

class Implementation : NotCopied {
public:
  struct Description {
    const Operation* operation = nullptr;
    std::string name; // in the text of a row
    Family family;
    const OptIn* opt_in = nullptr; // null for the library's own kernels, which every build may take
    // Among the device code: the template of a JIT program, and any files that only a consumer's build reads.
    Strings sources;
  };

  explicit Implementation(Description description) : description_(std::move(description)) {}
  virtual ~Implementation() = default;

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] virtual std::optional<std::string> why_unsupported(const Workload& /*workload*/) const {
    return std::nullopt;
  }

  // Whether it promises the same bits on every run where sums round. Confirmation holds it to that.
  [[nodiscard]] virtual bool repeats() const { return false; }

  [[nodiscard]] virtual Space space(const Workload& workload) const = 0;
  // Why a policy cannot take the place of stock on this version of the library, if that is certain without compiling.
  [[nodiscard]] virtual std::optional<std::string> prune(const Workload& workload, const Policy& policy, int stock_tile,
                                                         int library_series) const = 0;
  // How a policy is known to crash or give wrong output on this version of the library, if it is.
  [[nodiscard]] virtual std::optional<std::string> known_fault(const Policy& /*policy*/, int /*library_series*/) const {
    return std::nullopt;
  }
  // The speed to expect of a policy before it is measured, with a good one near 1. It steers a search and never
  // excludes.
  [[nodiscard]] virtual double prior(const Workload& workload, const Policy& policy) const = 0;
  // The same on inputs that do not fill the GPU, which have a search of their own where a row has size classes.
  [[nodiscard]] virtual double prior_when_small(const Workload& workload, const Policy& policy) const {
    return prior(workload, policy);
  }

  // Policies that suit only a narrow range of calls, so that screening would drop them. Where a row has size classes,
  // they are raced beside the search's best.
  [[nodiscard]] virtual std::vector<Policy> specialists(const Workload& /*workload*/) const { return {}; }

  // The policy that stands for all those which one build serves.
  [[nodiscard]] virtual Policy built_as(const Policy& policy, RuntimeAxes /*runtime*/) const { return policy; }
  // A JIT program is its template and then this for any number of variants. No policy means the library's own.
  [[nodiscard]] virtual std::string variant_source(const std::string& name, const std::optional<Policy>& policy,
                                                   RuntimeAxes runtime) const = 0;
  // The last launch is the kernel whose resources count.
  [[nodiscard]] virtual Program program(const Policy& policy, RuntimeAxes runtime, const std::string& name) const = 0;
  // For a Program that program() began. It is all that the measuring worker asks of an implementation.
  [[nodiscard]] virtual LaunchPlan plan(const Program& program, const Operands& operands) const = 0;

  // Short enough for a table.
  [[nodiscard]] virtual std::string brief(const Workload& workload, const Policy& policy) const = 0;
  // A policy's declarations in a data header, and the template arguments that the headers make of them.
  [[nodiscard]] virtual Strings row_members(const Workload& workload, const Policy& policy) const = 0;
  [[nodiscard]] virtual std::vector<int> row_values(const Policy& policy) const { return policy; }

private:
  Description description_;
};

// The library's own kernel with other policies. It also knows the library's API, and stock is one of its policies.
class LibraryImplementation : public Implementation {
public:
  using Implementation::Implementation;

  // The forms that this version of the library has. The first is the one that is searched.
  [[nodiscard]] virtual std::vector<Form> forms(int library_series) const = 0;
  // Whether a form other than the first can be searched too.
  [[nodiscard]] virtual bool has_jit_build(const Workload& /*workload*/, const Form& /*form*/) const { return false; }
  // Whether its adapters can leave the calls below some size to stock.
  [[nodiscard]] virtual bool takes_a_crossover() const { return false; }
  // The names of a form's tags, as template parameters.
  [[nodiscard]] virtual Strings form_parameters() const = 0;
  // The header that makes rows of its tunings.
  [[nodiscard]] virtual std::string row_lookup() const = 0;
  // Text that a consumer's binary holds exactly when one of its kernels was compiled with this policy.
  [[nodiscard]] virtual std::string row_signature(Arch arch, const Policy& policy) const = 0;
};

using OwnedImplementation = std::unique_ptr<const Implementation>;

// Of every operation and family. An operation has at most one LibraryImplementation in a family, ahead of its others.
std::vector<const Implementation*>& implementations();

// The operations that a family has.
std::vector<const Operation*> operations(Family family = {});

std::vector<const OptIn*> opt_ins();

} // namespace primtune
