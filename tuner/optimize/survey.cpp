#include "optimize/survey.hpp"

#include "compile/device_code.hpp"
#include "optimize/runs.hpp"
#include "record/own_rows.hpp"

#include <ranges>

namespace primtune {
namespace {

constexpr double least_share = 0.01; // of all GPU time for a call, and of a call's time for a size
constexpr std::size_t most_hot_calls = 8;
constexpr std::size_t most_sizes = 6;

using Offers = std::map<std::string, injected::OfferedCall>; // by each of their kernels

bool has_own_rows(const RecordedCall& call) {
  return call.compiled && !call.compiled->signature->operation->widest_own.empty();
}

// Whether any build with the headers would offer it, as far as its kernel's name tells.
bool is_always_offered(const RecordedCall& call) {
  return call.compiled && call.compiled->takes_policies() &&
         !(call.compiled->its_class.workload.empty() && call.compiled->its_class.unknown.empty());
}

Offers offers_of_a_run(const OptimizeSettings& settings, const std::string& stamp) {
  Offers offers;
  bool has_heard = false;
  const auto keep = [&](const injected::OfferedCall& offer) {
    for (const auto& [kernel, blocks] : offer.kernels) {
      // The largest call tells stock's tile best.
      injected::OfferedCall& known = offers[kernel];
      known = offer.items > known.items ? offer : known;
    }
    has_heard = true;
    return std::vector<unsigned>{};
  };
  require_success(settings, trial_run(settings, stamp, {keep, [](const injected::TrialNote& /*note*/) {}}));
  if (has_heard && offers.empty()) {
    throw missing("no call could be captured into a graph, which is how its kernels are named. Build without any macro "
                  "that makes the library wait for its kernels.");
  }
  return offers;
}

// Nothing, if its items are too wide for any class.
std::optional<Workload> class_of_offer(const injected::OfferedCall& offer, Arch arch) {
  const std::vector<const Operation*> all = operations();
  const auto operation = std::ranges::find(all, offer.stem, &Operation::stem);
  if (operation == all.end() || (*operation)->widest_own.empty()) {
    throw bad_input("the program reported a call of '{}', which is no operation", printable(offer.stem.substr(0, 50)));
  }
  const OptIn* opt_in = opt_ins().front();
  Workload workload{.operation = *operation,
                    .opt_in = offer.has_opt_in && arch >= opt_in->oldest ? opt_in : nullptr,
                    .own_name = name_text(offer.name)};
  for (const int widest : (*operation)->widest_own) {
    const std::size_t place = workload.arguments.size();
    const int bytes = widest == 0 ? 0 : offer.widths.at(place);
    if (widest != 0 && (bytes == 0 || bytes > widest)) {
      return std::nullopt;
    }
    const Strings names = class_arguments((*operation)->parameters[place].kind, widest);
    workload.arguments.push_back(
        *std::ranges::find_if(names, [&](const std::string& name) { return bytes == 0 || bytes_of(name) >= bytes; }));
  }
  return workload;
}

std::map<int, Cell> hot_sizes(const RecordedCall& call) {
  std::map<int, Cell> sizes;
  for (const RecordedSize& size : call.sizes) {
    const auto nanoseconds = static_cast<double>(size.nanoseconds);
    if (size.is_counted && size.least > 1 && sizes.size() < most_sizes &&
        nanoseconds >= least_share * call.nanoseconds()) {
      sizes.emplace(injected::size_range(size.least), Cell{.items = size.least, .weight = weight_of_time(nanoseconds)});
    }
  }
  return sizes;
}

// By its items where samples tell those, since few segments may hold many.
bool fills_a_gpu(const RecordedCall& call) {
  const double least_time = least_share * call.nanoseconds();
  return std::ranges::any_of(call.sizes, [&](const RecordedSize& size) {
    return static_cast<double>(size.nanoseconds) >= least_time &&
           size.items.value_or(static_cast<double>(size.least)) >= static_cast<double>(two_to(22));
  });
}

Provenance provenance_of(const OptimizeSettings& settings, const injected::OfferedCall& offer,
                         const Workload& workload) {
  const DeviceInfo& gpu = settings.gpu;
  if (std::ranges::count(split(offer.architectures, ','), std::to_string(gpu.arch.macro_value()), trim) == 0) {
    throw bad_input("the build is not for this GPU's architecture, so no row could apply: add {}{}",
                    gpu.arch.platform->arch_flag, gpu.arch.name());
  }
  const LibraryVersion library = LibraryVersion::from_number(offer.library_version);
  if (std::ranges::count(gpu.arch.platform->known_series, library.series()) == 0) {
    throw bad_input("the program reported {} {}, which the headers do not know", gpu.arch.library_name(),
                    library.name());
  }
  // The program may bring a copy of the library that is not at hand.
  const std::string hash = settings.tools && settings.tools->library == library ? settings.tools->library_hash : "";
  return {gpu.arch,         gpu.card, offer.compiler, library, hash, kernel_hash(workload),
          protocol_version, gpu.uuid, gpu.driver};
}

class Surveyor {
public:
  Surveyor(const OptimizeSettings& settings, Offers offers) : settings_(settings), offers_(std::move(offers)) {}

  Survey survey;

  // Returns why the call is left out, if it is.
  std::optional<std::string> add(const RecordedCall& call, double share) {
    const auto kernels = std::views::keys(call.kernels);
    const auto kernel = std::ranges::find_if(kernels, [&](const std::string& each) { return offers_.contains(each); });
    if (!has_own_rows(call)) {
      return call.workload.empty()
                 ? "optimize does not tune this operation"
                 : "optimize does not tune this operation; try `primtune --only " + call.workload + "`";
    }
    if (kernel == kernels.end()) {
      return why_not_offered(call);
    }
    const injected::OfferedCall& offer = offers_.at(*kernel);
    std::optional<Workload> workload = class_of_offer(offer, settings_.gpu.arch);
    if (!workload) {
      return "its items are too wide, or cannot be copied as bytes";
    }
    if (!offer.takes_policies && workload->opt_in == nullptr) {
      return offer.has_opt_in ? "only primtune's own kernels can replace its kernel, and this GPU is too old for them"
                              : needs_the_opt_in();
    }
    const auto is_the_same = [&](const HotCall& each) { return each.workload().own_name == workload->own_name; };
    if (std::ranges::any_of(survey.hot, is_the_same) || survey.hot.size() == most_hot_calls) {
      return survey.hot.size() == most_hot_calls ? "other calls take longer" : "it shares the row of another call";
    }
    const std::map<int, Cell> sizes = hot_sizes(call);
    if (sizes.empty()) {
      return "its sizes are unknown, or none of them takes much of its time";
    }
    workload->custom = definition(call, offer);
    const auto tile =
        std::min<std::uint64_t>(offer.items / std::max<std::uint64_t>(1, offer.kernels.at(*kernel)), 1 << 20);
    survey.hot.push_back({Call::first_of(*workload), provenance_of(settings_, offer, *workload), share, *kernel, sizes,
                          fills_a_gpu(call), offer.rounds ? static_cast<int>(tile) : 0, offer.takes_policies,
                          offer.has_other_rows, offer.borrows_storage});
    if (offer.borrows_storage) {
      settings_.note(fmt::format("{}: the program does not ask this call for the size of its temporary storage, so "
                                 "candidates must fit what it gives. To try all, ask with arguments of the same types.",
                                 survey.hot.back().name()));
    }
    return std::nullopt;
  }

private:
  static std::string needs_the_opt_in() {
    return fmt::format("it takes a row only in a build with -D{}", opt_ins().front()->macro);
  }

  static std::string why_not_offered(const RecordedCall& call) {
    if (call.compiled && !call.compiled->takes_policies()) {
      return needs_the_opt_in();
    }
    return "its source was built without the headers, or they do not reach such a call";
  }

  CustomPointer definition(const RecordedCall& call, const injected::OfferedCall& offer) {
    const std::string kernel = digest_of_types(call);
    if (!code_.contains(offer.file)) {
      code_[offer.file] = stock_code_in({offer.file}, settings_.gpu.arch);
    }
    const std::set<std::string>& digests = code_[offer.file][kernel];
    return std::make_shared<const Custom>(Custom{.digest = digests.empty() ? OwnCall::unknown_code : *digests.begin(),
                                                 .own_call = OwnCall{key_text(offer.key), own_title(call), kernel}});
  }

  const OptimizeSettings& settings_;
  Offers offers_;
  std::map<std::string, StockCode> code_; // by file
};

} // namespace

Survey survey_program(const OptimizeSettings& settings, ProgramBuilds& builds) {
  const std::string stamp = builds.build_for_trials({});
  settings.note("recording the program");
  const Profile profile = record_run(settings);
  const auto is_hot = [&](const RecordedCall& call) { return profile.share_of(call.nanoseconds()) >= least_share; };
  const auto may_be_tuned = [&](const RecordedCall& call) { return is_hot(call) && has_own_rows(call); };
  const Offers offers = std::ranges::any_of(profile.calls, may_be_tuned) ? offers_of_a_run(settings, stamp) : Offers{};
  if (offers.empty() && std::ranges::any_of(profile.calls, [&](const RecordedCall& call) {
        return may_be_tuned(call) && is_always_offered(call);
      })) {
    throw not_built_with_headers(settings, "none of the program's calls went through primtune's headers");
  }
  Surveyor surveyor(settings, offers);
  for (const RecordedCall& call : profile.calls | std::views::filter(is_hot)) {
    const double share = profile.share_of(call.nanoseconds());
    if (const std::optional<std::string> reason = surveyor.add(call, share)) {
      surveyor.survey.left.push_back({own_title(call), share, *reason});
    }
  }
  return surveyor.survey;
}

} // namespace primtune
