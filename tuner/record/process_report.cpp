#include "record/process_report.hpp"

#include "workloads/loose_json.hpp"

namespace primtune {
namespace {

// Years of time, and far more items than fit in memory. Thousands of them can still be added.
constexpr std::uint64_t largest_figure = std::uint64_t{1} << 58U;

// An object that has exactly these keys.
class Figures {
public:
  Figures(const Node& node, const Strings& keys) : members_(node.members(keys, keys)) {}

  const Node& operator[](const std::string& key) const { return members_.at(key); }

  [[nodiscard]] std::uint64_t whole(const std::string& key, std::uint64_t least = 0,
                                    std::uint64_t most = largest_figure) const {
    const nlohmann::json& value = members_.at(key).value();
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() < least || value.get<std::uint64_t>() > most) {
      throw members_.at(key).error(fmt::format("a whole number from {} to {} is wanted", least, most));
    }
    return value.get<std::uint64_t>();
  }

private:
  std::map<std::string, Node> members_;
};

injected::Lengths lengths_in(const Node& node) {
  const Figures figures(
      node, {"samples", "call_items", "items", "ends", "whole", "whole_items", "empty", "longest", "squares"});
  injected::Lengths lengths{figures.whole("samples"), figures.whole("call_items"), figures.whole("items"),
                            figures.whole("ends")};
  lengths.whole = figures.whole("whole", 0, lengths.ends);
  lengths.whole_items = figures.whole("whole_items", 0, lengths.items);
  lengths.empty = figures.whole("empty", 0, lengths.whole);
  lengths.longest = figures.whole("longest", 0, lengths.whole_items);
  lengths.squares = figures["squares"].number(0, 1e36);
  return lengths;
}

injected::SizeTally size_in(const Node& node) {
  const Figures figures(node, {"calls", "nanoseconds", "is_counted", "least", "most", "total", "lengths"});
  injected::SizeTally size{figures.whole("calls", 1), figures.whole("nanoseconds"), figures["is_counted"].flag()};
  size.least = figures.whole("least", 0, injected::most_count);
  size.most = figures.whole("most", size.least, injected::most_count);
  // The sum was rounded many times over.
  const auto calls = static_cast<double>(size.calls);
  size.total = figures["total"].number(0.99 * calls * static_cast<double>(size.least),
                                       1.01 * calls * static_cast<double>(size.most));
  size.lengths = lengths_in(figures["lengths"]);
  return size;
}

KernelReport kernel_in(const Node& node) {
  const Figures figures(node, {"name", "sizes"});
  if (!figures["name"].value().is_string()) {
    throw figures["name"].error("text is wanted");
  }
  return {figures["name"].value().get<std::string>(),
          mapped(figures["sizes"].list(injected::most_size_ranges), size_in)};
}

} // namespace

ProcessReport parse_process_report(std::string_view text) {
  const nlohmann::json document = parse_loose_json(text);
  const Node top(document);
  if (const auto any = top.members();
      any.contains("version") && any.at("version").value() != injected::report_version) {
    throw bad_input("it is from the library of another primtune; install the program and the library together");
  }
  const Figures figures(top, {"version", "is_final", "totals", "kernels"});
  const Figures totals(figures["totals"],
                       {"kernel_nanoseconds", "transfer_nanoseconds", "launches", "reported_launches", "untimed"});
  ProcessReport report{figures["is_final"].flag(),
                       {totals.whole("kernel_nanoseconds"), totals.whole("transfer_nanoseconds"),
                        totals.whole("launches"), totals.whole("reported_launches"), totals.whole("untimed")},
                       mapped(figures["kernels"].list(injected::most_kernels), kernel_in)};
  std::uint64_t left = report.totals.kernel_nanoseconds;
  for (const KernelReport& kernel : report.kernels) {
    for (const injected::SizeTally& size : kernel.sizes) {
      if (size.nanoseconds > left) {
        throw figures["kernels"].error("they take longer than all kernels together");
      }
      left -= size.nanoseconds;
    }
  }
  return report;
}

std::string read_left_file(const fs::path& path, std::uintmax_t limit_mib) {
  if (!fs::is_regular_file(fs::symlink_status(path))) {
    throw bad_input("it is not a regular file");
  }
  return read_file(path, limit_mib);
}

} // namespace primtune
