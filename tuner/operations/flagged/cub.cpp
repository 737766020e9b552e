// cub::DeviceSelect::Flagged.
#include "operations/common/cub_selection.hpp"
#include "operations/flagged/operation.hpp"

namespace primtune {
namespace {

class Flagged final : public CubSelection {
public:
  Flagged() : CubSelection(flagged_operation()) {}

  [[nodiscard]] KernelSignature signature() const override {
    using enum KernelParameter::Role;
    KernelSignature signature = common_signature(
        "cub::DeviceSelect::Flagged",
        {.items_argument = 1, .flags = {elements, "flags", 0}, .predicate = {flags_predicate, "predicate"}});
    signature.is_its_call = has_flags;
    signature.takes_user_types = false;
    signature.takes_other_spellings = true;
    signature.policy_names = {"item", "flag"};
    signature.native_kernels = {{"selection::Compaction<_, _, {flags}, selection::None, {input}, {output}, "
                                 "{count of selected items}, selection::Where<{predicate}>, {offset}>",
                                 signature.prefix,
                                 {"flag", "item"}}};
    return signature;
  }
};

} // namespace

OwnedImplementation cub_flagged() { return std::make_unique<Flagged>(); }

} // namespace primtune
