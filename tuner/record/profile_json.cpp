#include "inspect/listing.hpp"
#include "record/presentation.hpp"
#include "record/shapes.hpp"

#include <cmath>

namespace primtune {
namespace {

using Object = nlohmann::ordered_json;

Object or_null(const std::optional<double>& number) { return number ? Object(*number) : Object(); }

Object or_null(const std::string& text) { return text.empty() ? Object() : Object(text); }

Object size_object(const RecordedSize& size, const ShapeNotation* notation) {
  Object object{{"items", or_null(size.items)}};
  if (size.segments) {
    object["segments"] = *size.segments;
  }
  if (size.is_counted) {
    object["least"] = size.least;
    object["most"] = size.most;
  }
  object["calls"] = size.calls;
  object["time_ns"] = size.nanoseconds;
  object["took"] = name_of(size.took);
  if (size.lengths.samples != 0) {
    object.update(notation == nullptr ? profiled_lengths(size.lengths) : notation->profiled(size.lengths));
  }
  return object;
}

Object saving_object(const std::optional<Saving>& saving) {
  if (!saving) {
    return {};
  }
  Object object = prospect_entry(saving->prospect);
  object["estimated_saving_ns"] = std::llround(saving->nanoseconds);
  object["unjudged_ns"] = std::llround(saving->unjudged_nanoseconds);
  return object;
}

// Under "default", and under each opt-in's name.
void add_for_each_build(Object& into, const std::function<Object(const OptIn*)>& describe) {
  into["default"] = describe(nullptr);
  for (const OptIn* opt_in : opt_ins()) {
    into[opt_in->name] = describe(opt_in);
  }
}

Object call_object(const RecordedCall& call, const Profile& profile, const KnownRows& rows) {
  Object object{
      {"call", call.title()},
      {"api", call.api},
      {"is_tuned", call.compiled.has_value()},
      {"workload", or_null(call.workload)},
      {"forms", call.forms},
      {"share", profile.share_of(call.nanoseconds())},
      {"time_ns", std::llround(call.nanoseconds())},
      {"calls", call.calls()},
      {"of_copy", or_null(share_of_copy(call, profile.gpu))},
      {"sizes", mapped(call.sizes, [&](const RecordedSize& size) { return size_object(size, call.notation()); })}};
  add_for_each_build(object, [&](const OptIn* opt_in) { return saving_object(estimate_saving(call, rows, opt_in)); });
  if (call.workload.empty()) {
    object["reason"] = call.obstacle.reason;
    object["remedy"] = or_null(call.obstacle.remedy);
  }
  object["kernels"] = mapped(call.kernels, [](const auto& kernel) { return kernel.first; });
  return object;
}

} // namespace

std::string profile_json(const Profile& profile, const KnownRows& rows, const std::string& workload_file) {
  Object estimate;
  add_for_each_build(estimate, [&](const OptIn* opt_in) -> Object {
    const TotalSaving total = total_saving(profile, rows, opt_in);
    return {{"share", profile.share_of(total.reached)},
            {"share_on_other_versions", profile.share_of(total.on_other_versions)},
            {"unjudged_share", profile.share_of(total.unjudged)}};
  });
  const Object document{
      {"version", 1},
      {"card", profile.gpu.card},
      {"arch", profile.gpu.arch.name()},
      {"copy_rate", profile.gpu.copy_rate},
      {"program", {{"status", profile.end.status}, {"signal", profile.end.signal}}},
      {"processes", profile.processes},
      {"processes_cut_short", profile.cut_short},
      {"faults", mapped(profile.faults, [](const Error& fault) { return std::string(fault.what()); })},
      {"kernel_ns", profile.totals.kernel_nanoseconds},
      {"transfer_ns", profile.totals.transfer_nanoseconds},
      {"untimed", profile.totals.untimed},
      {"calls", mapped(profile.calls, [&](const RecordedCall& call) { return call_object(call, profile, rows); })},
      {"estimated_saving", estimate},
      {"workload_file", or_null(workload_file)}};
  return document.dump(2, ' ', true, Object::error_handler_t::replace) + "\n";
}

} // namespace primtune
