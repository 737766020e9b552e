// Takes each call that a trial build offers: describes it to primtune, and runs the candidates that primtune names.
#include "platforms/cuda/injected/process.hpp"
#include "platforms/cuda/injected/trial_bench.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <set>

namespace primtune::injected {
namespace {

std::string file_with(const void* code) {
  Dl_info symbol{};
  link_map* loaded = nullptr;
  dladdr1(code, &symbol, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP);
  std::error_code ignored;
  const std::string library = loaded == nullptr ? "" : loaded->l_name;
  return std::filesystem::canonical(library.empty() ? "/proc/self/exe" : library, ignored);
}

class Offers {
public:
  explicit Offers(const char* directory) : link_(directory) {}

  void take(const trial::Offer& offer) {
    const std::scoped_lock lock(mutex_);
    if (!seen_.emplace(offer.name, offer.key, size_range(offer.items), offer.is_captured).second) {
      return;
    }
    // Otherwise an allocation here would spoil a capture that some thread has begun.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver_.exchange_capture_mode(&mode);
    const std::shared_ptr<void> restorer(&mode, driver_.exchange_capture_mode);
    const nlohmann::json reply = nlohmann::json::parse(link_.ask({{"offer", describe(offer)}}), nullptr, false);
    if (reply.is_object()) {
      run_trials(offer, reply.get<TrialOrder>());
    }
  }

private:
  // Stock is captured into a graph that is never launched, which names its kernels on any version of CUB.
  [[nodiscard]] std::map<std::string, std::uint64_t> stock_kernels(const trial::Offer& offer) const {
    CUstream stream = nullptr;
    if (trial_driver_.create_stream(&stream, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS) {
      return {};
    }
    const std::shared_ptr<void> stream_owner(stream, trial_driver_.destroy_stream);
    std::size_t bytes = 0;
    CUgraph graph = nullptr;
    if (offer.run(offer.call, trial::stock, nullptr, nullptr, &bytes, stream) != 0 ||
        trial_driver_.begin_capture(stream, CU_STREAM_CAPTURE_MODE_RELAXED) != CUDA_SUCCESS) {
      return {};
    }
    alignas(256) static std::byte never_used;
    offer.run(offer.call, trial::stock, nullptr, &never_used, &bytes, stream);
    if (trial_driver_.end_capture(stream, &graph) != CUDA_SUCCESS) {
      return {};
    }
    const std::shared_ptr<void> graph_owner(graph, trial_driver_.destroy_graph);
    std::size_t count = 0;
    driver_.graph_nodes(graph, nullptr, &count);
    std::vector<CUgraphNode> nodes(count);
    driver_.graph_nodes(graph, nodes.data(), &count);
    std::map<std::string, std::uint64_t> kernels;
    for (CUgraphNode node : nodes) {
      CUDA_KERNEL_NODE_PARAMS kernel{};
      if (driver_.kernel_of_node(node, &kernel) == CUDA_SUCCESS) {
        if (const char* name =
                name_of(driver_, kernel.func != nullptr ? kernel.func : reinterpret_cast<CUfunction>(kernel.kern))) {
          kernels[name] += kernel.gridDimX;
        }
      }
    }
    return kernels;
  }

  [[nodiscard]] OfferedCall describe(const trial::Offer& offer) const {
    return {offer.stamp,
            offer.compiler,
            offer.library_version,
            offer.architectures,
            offer.has_opt_in,
            offer.stem,
            {offer.widths[0], offer.widths[1]},
            offer.key,
            offer.name,
            offer.rounds,
            offer.takes_policies,
            offer.has_other_rows,
            offer.borrows_storage,
            file_with(reinterpret_cast<const void*>(offer.run)),
            stock_kernels(offer),
            offer.items};
  }

  // Runs `step` between two notes, and says whether it went well.
  template <class Step> bool attempt(const trial::Offer& offer, unsigned candidate, Step step) const {
    TrialNote note{getpid(), offer.name, offer.items, candidate, TrialNote::started};
    static_cast<void>(link_.ask({{"note", note}}));
    note.state = "measured";
    try {
      step(note);
    } catch (const TrialFailure& failure) {
      note.state = failure.state;
      note.detail = failure.detail;
    }
    static_cast<void>(link_.ask({{"note", note}}));
    // The context is lost. A program that went on might save results that were never computed.
    if (note.state == "crash" || note.state == "timeout") {
      _exit(EXIT_FAILURE);
    }
    return note.state == "measured";
  }

  void run_trials(const trial::Offer& offer, const TrialOrder& order) const {
    std::optional<TrialBench> bench;
    // Stock is checked against itself, since a call whose result varies cannot tell a wrong candidate.
    attempt(offer, trial::stock, [&](TrialNote& /*note*/) {
      TrialBench made(trial_driver_, offer, order);
      made.make_reference();
      made.check(trial::stock);
      bench.emplace(std::move(made));
    });
    for (std::size_t i = 0; bench && i < order.candidates.size(); ++i) {
      attempt(offer, order.candidates[i], [&, &ready = *bench](TrialNote& note) {
        ready.check(note.candidate);
        ready.time(note.candidate, note);
      });
    }
  }

  Link link_;
  Driver driver_;
  TrialDriver trial_driver_;
  std::mutex mutex_;
  std::set<std::tuple<std::uint32_t, std::uint64_t, int, bool>> seen_;
};

} // namespace
} // namespace primtune::injected

// No exception may pass from here into the program, whose call is then made as stock all the same.
extern "C" __attribute__((visibility("default"))) void primtune_take_offer(const primtune::trial::Offer* offer) {
  namespace injected = primtune::injected;
  static const char* const directory = std::getenv(injected::trial_directory_variable);
  static std::atomic<bool> has_failed = false;
  if (directory == nullptr || has_failed) {
    return;
  }
  try {
    // It is never destroyed, since other threads may go on making calls while the process exits.
    static auto* const offers = new injected::Offers(directory);
    offers->take(*offer);
  } catch (const std::exception& error) {
    has_failed = true;
    injected::Link(directory).give_up(error.what());
  }
}
