// cub::DeviceSelect::If.
#include "operations/common/cub_selection.hpp"
#include "operations/select/operation.hpp"

namespace primtune {
namespace {

class SelectIf final : public CubSelection {
public:
  SelectIf() : CubSelection(select_operation()) {}

  [[nodiscard]] KernelSignature signature() const override {
    KernelSignature signature =
        common_signature("cub::DeviceSelect::If", {.predicate = {KernelParameter::Role::predicate, "predicate"}});
    signature.is_its_call = [](const Strings& arguments) { return !has_flags(arguments) && has_predicate(arguments); };
    signature.takes_user_types = false;
    signature.policy_names = {"item"};
    signature.native_kernels = {{"selection::Compaction<_, selection::None, {input}, {output}, _, _, "
                                 "{count of selected items}, selection::Where<{predicate}>, {offset}>",
                                 signature.prefix,
                                 {"item"}}};
    return signature;
  }
};

} // namespace

OwnedImplementation cub_select() { return std::make_unique<SelectIf>(); }

} // namespace primtune
