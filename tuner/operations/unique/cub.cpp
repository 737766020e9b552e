// cub::DeviceSelect::Unique.
#include "operations/common/cub_selection.hpp"
#include "operations/unique/operation.hpp"

namespace primtune {
namespace {

class Unique final : public CubSelection {
public:
  Unique() : CubSelection(unique_operation()) {}

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    KernelSignature signature = common_signature("cub::DeviceSelect::Unique", {.equality = {equality, "equality"}});
    signature.is_its_call = [](const Strings& arguments) { return !has_flags(arguments) && !has_predicate(arguments); };
    signature.thrust_algorithm = "thrust::unique";
    signature.thrust_agent = "UniqueAgent";
    signature.thrust_parameters = {{ignored},
                                   {elements, "input", 0},
                                   {elements, "output", 0},
                                   {equality, "equality"},
                                   {run_count, "count of selected items"},
                                   {ignored},
                                   {ignored},
                                   {ignored}};
    signature.opt_in_takes_typed_equality = true;
    signature.policy_names = {"key"};
    signature.native_kernels = {{"selection::Compaction<_, selection::None, {input}, {output}, _, _, "
                                 "{count of selected items}, selection::FirstOfRun<{equality}>, {offset}>",
                                 signature.prefix,
                                 {"key"}}};
    return signature;
  }
};

} // namespace

OwnedImplementation cub_unique() { return std::make_unique<Unique>(); }

} // namespace primtune
