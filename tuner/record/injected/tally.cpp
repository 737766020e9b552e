#include "record/injected/tally.hpp"

#include <utility>

namespace primtune::injected {
namespace {

void count(const Launch& launch, std::uint64_t nanoseconds) {
  Call& call = *launch.call;
  call.early_nanoseconds += nanoseconds;
  if (call.kernel == nullptr) {
    return;
  }
  SizeTally& tally = call.tally();
  tally.nanoseconds += std::exchange(call.early_nanoseconds, 0);
  if (!launch.starts_the_call) {
    return;
  }
  if (call.count) {
    tally.least = tally.is_counted ? std::min(tally.least, *call.count) : *call.count;
    tally.most = std::max(tally.most, *call.count);
    tally.total += static_cast<double>(*call.count);
    tally.is_counted = true;
  }
  ++tally.calls;
}

} // namespace

Kernel* Tally::kernel_named(std::string_view name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) {
    return known->second;
  }
  if (kernels_.size() == most_kernels) {
    return nullptr;
  }
  kernels_.push_back({std::string(name), kernels_.size()});
  return by_name_[kernels_.back().name] = &kernels_.back();
}

void Tally::expect(std::uint32_t id, Launches launches, std::function<void()> then) {
  // No report comes for a launch that failed or was captured, or for a node that is switched off.
  constexpr std::size_t most_expected = 1 << 16;
  if (expected_.size() >= most_expected) {
    std::erase_if(expected_, [&](const auto& each) { return each.second.serial + (most_expected / 2) < serial_; });
  }
  std::vector<bool> have_come(launches->size());
  expected_[id] = {std::move(launches), std::move(have_come), 0, ++serial_, std::move(then)};
}

// The nodes of a graph all bear its launch's id. Of those that look alike, the first to run is taken for the first.
void Tally::add_time(std::uint32_t id, Kernel& kernel, std::uint64_t blocks, std::uint64_t nanoseconds) {
  if (const auto found = expected_.find(id); found != expected_.end()) {
    auto& [launches, have_come, first_to_come, serial, then] = found->second;
    for (std::size_t i = first_to_come; i < have_come.size(); ++i) {
      const Launch& launch = (*launches)[i];
      if (have_come[i] || launch.kernel != &kernel || launch.blocks != blocks) {
        continue;
      }
      count(launch, nanoseconds);
      have_come[i] = true;
      while (first_to_come < have_come.size() && have_come[first_to_come]) {
        ++first_to_come;
      }
      if (first_to_come == have_come.size()) {
        if (then) {
          then();
        }
        expected_.erase(found);
      }
      return;
    }
  }
  count({&kernel, blocks, std::make_shared<Call>(Call{&kernel}), true}, nanoseconds);
}

nlohmann::json Tally::report(bool is_final) const {
  nlohmann::json kernels = nlohmann::json::array();
  for (const Kernel& kernel : kernels_) {
    nlohmann::json sizes = nlohmann::json::array();
    for (const auto& [range, tally] : kernel.sizes) {
      if (tally.calls != 0) {
        sizes.push_back(tally);
      }
    }
    kernels.push_back({{"name", kernel.name}, {"sizes", std::move(sizes)}});
  }
  return {{"version", report_version}, {"is_final", is_final}, {"totals", totals}, {"kernels", std::move(kernels)}};
}

} // namespace primtune::injected
